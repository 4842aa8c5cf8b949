#include "source/withheld.hpp"
#include "formats/bundle_file.hpp"
#include "os/files.hpp"
#include "support/errors.hpp"
#include "text/strings.hpp"

namespace warpmeter::test {
namespace {

class Withheld : public testing::Test {
 protected:
  Withheld() {
    for (const char* header : {"a.h", "b.h", "one/c.h", "two/c.h"}) folder_.put(header, "// text\n");
  }

  /// The files whose text is sent before the compiler has asked for any.
  std::string sent(const std::string& source, const std::string& variants = "") {
    folder_.put("k.cu", source);
    std::vector<std::string> paths;
    const Bundle bundle = load_bundle(folder_.put("k.toml", "source = 'k.cu'\n" + variants));
    for (const TextFile& file : with_unread_withheld(bundle, {}).sources) {
      if (!is_stand_in(file)) paths.push_back(file.path);
    }
    return joined(paths, " ");
  }

  os::ScratchFolder folder_;
};

TEST_F(Withheld, OnlyWhatIsIncludedUnderNoConditionIsSent) {
  EXPECT_EQ(sent("#ifdef X\n#include \"a.h\"\n#endif\n#include \"b.h\""), "k.cu b.h");
  EXPECT_EQ(sent("#if 0\n#else\n#include \"a.h\"\n#endif\n/*\n#include \"b.h\"\n*/"), "k.cu");
  EXPECT_EQ(sent("#include <a.h>\nauto s = R\"(\n#include \"b.h\"\n)\";"), "k.cu");
}

TEST_F(Withheld, AnIncludeGuardIsNoConditionUnlessItMayBeDefined) {
  folder_.put("a.h", "#ifndef A_H\n#define A_H\n#include \"b.h\"\n#endif  // A_H\n");
  EXPECT_EQ(sent("#include \"a.h\""), "k.cu a.h b.h");
  EXPECT_EQ(sent("#define A_H\n#include \"a.h\""), "k.cu a.h");
  EXPECT_EQ(sent("#include \"a.h\"", "variant = [{ name = 'k', flags = '-DA_H' }]"), "k.cu a.h");
}

TEST_F(Withheld, TheProgramsOtherSourcesAndAFlagsHeaderAreSent) {
  folder_.put("main.cpp", "#include \"a.h\"");
  EXPECT_EQ(sent("", "[program]\nsources = ['main.cpp']"), "k.cu main.cpp a.h");
  EXPECT_EQ(sent("", "variant = [{ name = 'k', flags = '-include b.h' }]"), "k.cu b.h");
}

TEST_F(Withheld, EachVariantHasItsOwnFoldersAndSource) {
  EXPECT_EQ(sent("#include <c.h>", "variant = [{ name = 'k', flags = '-Ione' }, { name = 'l', flags = '-Itwo' }]"),
            "k.cu one/c.h two/c.h");
  EXPECT_EQ(sent("#include \"b.h\"", "variant = [{ name = 'k', source = 'a.h' }]"), "a.h");
}

TEST_F(Withheld, AFileUnderAConditionNeedNotBeText) {
  folder_.put("a.h", std::string(4, '\0'));
  EXPECT_EQ(sent("#ifdef X\n#include \"a.h\"\n#endif"), "k.cu");
  EXPECT_TRUE(says(error_of([&] { sent("#include \"a.h\""); }), {"a.h is not text"}));
}

TEST_F(Withheld, AResultIsCurrentWithoutTheHeadersThatWereNotRead) {
  const Bundle edited{{"k.toml", "x"}, {{"k.cu", "k"}, {"unread.h", "u"}}};
  EXPECT_TRUE(same_texts({edited.toml, {{"k.cu", "k"}}}, edited));
  EXPECT_FALSE(same_texts({edited.toml, {{"k.cu", "older"}}}, edited));
}

}  // namespace
}  // namespace warpmeter::test
