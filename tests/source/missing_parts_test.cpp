#include "source/missing_parts.hpp"
#include "formats/bundle_file.hpp"
#include "os/files.hpp"
#include "support/errors.hpp"

namespace warpmeter::test {
namespace {

class MissingParts : public testing::Test {
 protected:
  std::string where(const std::string& source, std::string_view log) {
    const std::filesystem::path path = folder_.put("project/bench/k.cu", source);
    return where_missing_parts_are(log, load_bundle(path), path.parent_path());
  }

  os::ScratchFolder folder_;
};

TEST_F(MissingParts, AHeaderIsFoundInASharedFolderAbove) {
  folder_.put("project/common/inc/timer.h", "");
  EXPECT_TRUE(says(where("", "k.cu:1:10: fatal error: timer.h: No such file or directory"),
                   {"timer.h is in the folder", "warpmeter-cli run ", "k.cu -I", "project/common/inc"}));
  EXPECT_EQ(where("", "k.cu:1:10: fatal error: other.h: No such file or directory"), "");
}

TEST_F(MissingParts, AFunctionIsFoundInASourceThatIsNoOtherProgram) {
  folder_.put("project/bench/another.cu", "void launch(int) {}\nint main() {}");
  folder_.put("project/bench/private.cu", "static void launch(int) {}");
  folder_.put("project/src/part.cu", "namespace ns { void launch(int) {} }");
  for (const std::string& said : {where("", "unit.cu:(.text+0x1): undefined reference to `ns::launch(int)'"),
                                  where("void launch(int);", "k.cu defines no kernel.")})
    EXPECT_TRUE(says(said, {"launch() is defined in", "src/part.cu. Add it: warpmeter-cli run "}));
}

}  // namespace
}  // namespace warpmeter::test
