#include <gtest/gtest.h>

#include "os/content_store.hpp"
#include "os/files.hpp"
#include "support/capped.hpp"
#include "support/errors.hpp"

namespace warpmeter::test {
namespace {

class NoRoom : public testing::Test {
 protected:
  static std::string refusal(const std::string& shell_line, const std::vector<std::string>& arguments, int status = 2) {
    const Printed printed = run_after(shell_line, "warpmeter-cli", arguments);
    EXPECT_EQ(printed.status, status) << printed.text;
    return printed.text;
  }

  [[nodiscard]] auto file_count() const {
    return std::distance(std::filesystem::directory_iterator(folder_.path()), {});
  }

  os::ScratchFolder folder_;
  std::string source_ = folder_.put("k.cu", "__global__ void k(int* p) { *p = 1; }\n" + std::string(600, '\n'));
};

TEST_F(NoRoom, AResultOrACsvKeepsItsOldContent) {
  const std::string old = folder_.put("old", "old");
  for (const char* flag : {"--json", "--csv"}) {
    EXPECT_TRUE(says(refusal("ulimit -f 1", {"show", "three-loops", flag, old}), {"Cannot write", old, "make room"}));
    EXPECT_TRUE(says(refusal("", {"show", "three-loops", flag, "/dev/full"}), {"No space left", "make room"}));
  }
  EXPECT_EQ(os::read_file(old), "old");
  EXPECT_EQ(file_count(), 2);
}

TEST_F(NoRoom, StandardOutputDoesNotFailSilently) {
  using Words = std::vector<std::string>;
  for (const Words& arguments :
       {Words{"show", "three-loops"}, Words{"list"}, Words{"doctor"}, Words{"repair", source_}})
    EXPECT_TRUE(says(refusal("exec >/dev/full", arguments), {"standard output", "No space left"}));
}

TEST_F(NoRoom, InitAndRepairLeaveNoHalfFile) {
  // The worker alone gets its room back.
  EXPECT_TRUE(says(refusal("ulimit -S -f 0", {"init", source_, "--via", R"(sh -c 'ulimit -f unlimited; exec "$0"')"}),
                   {"Cannot write", "k.toml", "make room"}));
  EXPECT_TRUE(
      says(refusal("ulimit -f 1", {"repair", source_, "--output", folder_.path() / "new.cu"}), {"Cannot write"}));
  EXPECT_EQ(file_count(), 1);
}

TEST_F(NoRoom, TheWorkerNamesItsTemporaryFolderAndEmptiesIt) {
  EXPECT_TRUE(says(refusal("ulimit -f 1; export TMPDIR=" + folder_.path().string(), {"inspect", source_}, 3),
                   {"Cannot write", folder_.path().string(), "TMPDIR"}));
  EXPECT_EQ(file_count(), 1);
}

TEST_F(NoRoom, TheCacheOfInputsKeepsWhatItHadAndNothingElse) {
  const os::ContentStore store(folder_.path());
  const std::string kept = os::digest_of("kept");
  store.receive(kept, 0, "kept", true);
  const std::string bytes(1000, 'x');
  const auto on_a_full_disk = [](const std::function<void()>& action) {
    const FullDisk full;
    return error_of(action);
  };
  EXPECT_TRUE(says(on_a_full_disk([&] { store.receive(os::digest_of(bytes), 0, bytes, true); }),
                   {"cannot be kept", "Make room", "XDG_CACHE_HOME"}));
  EXPECT_EQ(os::read_file(store.find(kept).value()), "kept");
  EXPECT_EQ(file_count(), 2);
}

}  // namespace
}  // namespace warpmeter::test
