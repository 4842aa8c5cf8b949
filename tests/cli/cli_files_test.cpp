#include <sys/stat.h>

#include "os/files.hpp"
#include "support/capped.hpp"
#include "support/errors.hpp"
#include "support/service.hpp"
#include "text/strings.hpp"

namespace warpmeter::test {
namespace {

class CliFiles : public testing::Test {
 protected:
  CliFiles() {
    folder_.put("near.h", "// near\n");
    folder_.put("k.cu", "#include \"near.h\"\n#include <far.h>\n__global__ void k(float* in) {}\n");
    folder_.put("lib/far.h", "// far\n");
    folder_.put("in.bin", "1234");
    folder_.put("k.toml",
                "source = 'k.cu'\nlaunch = { grid = 1, block = 1 }\nargs.in = { fill = 'file', from = 'in.bin' }\n"
                "variant = [{ name = 'k', flags = ['-I" +
                    at("lib") + "'] }]\n");
    ::mkfifo(at("pipe").c_str(), 0600);
  }

  [[nodiscard]] std::string at(const std::string& name) const { return folder_.path() / name; }

  /// In the folder, without a GPU, after a line of shell.
  [[nodiscard]] Printed here(const std::vector<std::string>& arguments, const std::string& before = "true") const {
    return run_after("cd " + at("") + "; " + before, "warpmeter-cli", arguments);
  }

  [[nodiscard]] std::string refused(const std::vector<std::string>& arguments) const {
    const Printed printed = here(arguments);
    return printed.status == 2 ? printed.text : "(not refused)";
  }

  os::ScratchFolder folder_;
};

TEST_F(CliFiles, NoOutputReplacesAnInput) {
  for (const char* input : {"k.toml", "k.cu", "near.h", "lib/far.h", "in.bin"}) {
    const std::string before = os::read_file(at(input));
    std::filesystem::create_symlink(at(input), at("soft"));
    std::filesystem::create_hard_link(at(input), at("hard"));
    for (const char* output : {input, "soft", "lib/../hard"}) {
      for (const auto& [command, flag] : {std::pair{"run", "--json"}, {"run", "--csv"}, {"inspect", "--json"}})
        EXPECT_TRUE(says(refused({command, "k.toml", flag, output}), {output, "another name"})) << command << input;
    }
    EXPECT_EQ(os::read_file(at(input)), before);
    for (const char* link : {"soft", "hard"}) std::filesystem::remove(at(link));
  }
}

TEST_F(CliFiles, ShowReplacesNeitherItsResultNorItsSources) {
  ASSERT_EQ(here({"inspect", "k.toml", "--json", "r.json"}).status, 0);
  for (const char* output : {"./r.json", "near.h"}) {
    for (const char* flag : {"--json", "--csv"})
      EXPECT_TRUE(says(refused({"show", "r.json", flag, output}), {"would replace the input"}));
  }
  EXPECT_TRUE(says(refused({"show", "r.json", "--json", "new", "--csv", "./new"}), {"Two outputs"}));
  EXPECT_EQ(here({"inspect", "k.toml", "--json", "r.json"}).status, 0) << "An older result is no input.";
}

TEST_F(CliFiles, OnlyWhatTheCompilerReadsIsSentAndKept) {
  folder_.put("private.h", "// the secret\n");
  folder_.put("new.h", "#define NEW\n#ifdef NEW\n#include \"inner.h\"\n#endif\n");
  folder_.put("inner.h", "__device__ float two(float x) { return 2.5f * x; }\n");
  const std::string source =
      "#if __CUDA_ARCH__ >= 900\n#include \"new.h\"\n#endif\n#ifndef NEW\n#include \"private.h\"\n#endif\n"
      "__global__ void k(float* p) { *p = two(*p); }\n";
  const std::string spy = put_script(folder_, "spy", "tee " + at("requests") + " | \"$@\"");
  for (const char* start : {"", "#include <vector>\n"}) {
    folder_.put("k.cu", start + source);
    const Printed printed = here({"inspect", "k.cu", "--via", spy, "--json", "-"});
    ASSERT_EQ(printed.status, 0) << printed.text;
    std::vector<std::string> paths;
    const nlohmann::json result = printed.json();
    for (const auto& file : result["experiment"]["sources"]) paths.push_back(file["path"]);
    EXPECT_EQ(joined(paths, " "), "k.cu new.h inner.h");
    EXPECT_TRUE(says(result["variants"][0]["code"]["instructions"].dump(), {R"("file":2)"}));
    EXPECT_TRUE(says(os::read_file(at("requests")), {"2.5f * x"}));
    EXPECT_FALSE(contains(os::read_file(at("requests")) + printed.text, "the secret"));
  }
}

TEST_F(CliFiles, APipeWithNobodyAtItsOtherEndIsRefused) {
  EXPECT_TRUE(says(refused({"show", "pipe"}), {"no program writes"}));
  EXPECT_TRUE(says(refused({"run", "k.toml", "--json", "pipe"}), {"no program reads"}));
}

TEST_F(CliFiles, APipeWithAProgramAtItsOtherEndWorks) {
  const std::string result = WARPMETER_TEST_DATA "/sweep.json";
  EXPECT_TRUE(says(here({"show", "pipe"}, "{ cat " + result + " >pipe & }").text, {"Recorded on"}));
  EXPECT_TRUE(says(here({"show", result, "--csv", "pipe"}, "{ cat pipe & }").text, {"time_ns"}));
}

TEST_F(CliFiles, NoPipeOrDeviceIsReadAsASourceOrAnInput) {
  for (const std::string& special : {at("pipe"), std::string("/dev/zero")}) {
    for (const char* name : {"s.cu", "s.toml", "s.h"}) {
      std::filesystem::remove(at(name));
      std::filesystem::create_symlink(special, at(name));
    }
    for (const char* target : {"s.cu", "s.toml"}) EXPECT_TRUE(says(refused({"inspect", target}), {"not a file"}));
    for (const std::string& header : {std::string("s.h"), special}) {
      folder_.put("i.cu", "#include \"" + header + "\"\n");
      EXPECT_TRUE(says(refused({"inspect", "i.cu"}), {header, "not a file"}));
    }
    folder_.put("i.toml", "source = 'k.cu'\nargs.in = { fill = 'file', from = '" + special + "' }");
    EXPECT_TRUE(says(refused({"run", "i.toml"}), {special, "not a file"}));
  }
  EXPECT_TRUE(says(refused({"show", "/dev/zero"}), {"not a file"}));
}

TEST_F(CliFiles, APipeBehindAComputedIncludeIsRefused) {
  const std::string pipe = at("pipe");
  const std::string kernel = "\n__global__ void k() {}\n";
  for (const std::string& start : {"#define A \"" + pipe + "\"\n#define B A\n#include B",
                                   "#define QUOTE(x) #x\n#define NAME(x) QUOTE(x)\n#define DIR " +
                                       folder_.path().string() + "\n#include NAME(DIR/pipe)"}) {
    folder_.put("i.cu", start + kernel);
    EXPECT_TRUE(says(refused({"inspect", "i.cu"}), {pipe, "is a pipe", "Copy"})) << start;
  }
  folder_.put("i.cu", "#define SINK \"/dev/null\"\n#include H" + kernel);
  EXPECT_TRUE(says(refused({"inspect", "i.cu", "-D", "H=<pipe>", "-I", at("")}), {pipe, "is a pipe"}));
  EXPECT_EQ(here({"inspect", "i.cu", "-D", "H=<cuda_fp16.h>"}).status, 0);
}

TEST_F(CliFiles, RepairKeepsTheBytesThatItDoesNotMend) {
  const std::string comment = "// \xB6\xA8\x81\x40\r\n";
  folder_.put("d.cu", comment + "global void k() {}\r\n");
  ASSERT_EQ(here({"repair", "d.cu", "--output", "new.cu"}).status, 0);
  EXPECT_EQ(os::read_file(at("new.cu")), comment + "__global__ void k() {}\r\n");
}

TEST_F(CliFiles, InspectReportsABrokenExpression) {
  const auto with = [&](const std::string& lines) {
    return folder_.put("e.toml", "source = 'plain.cu'\n" + lines).string();
  };
  folder_.put("plain.cu", "__global__ void k(float x) {}");
  EXPECT_TRUE(says(refused({"inspect", with("launch.grid = '4 +* ('")}), {"grid", "4 +* ("}));
  EXPECT_TRUE(says(refused({"inspect", with("params.n = [1, 2]\nlaunch.block = 'm'")}), {"“m”", "known name"}));
  EXPECT_TRUE(says(refused({"inspect", with("args.x = 'nn'")}), {"“nn”", "known name"}));
  EXPECT_EQ(here({"inspect", with("launch.grid = 'sm_count / 7'\nargs.x = 'inf'")}).status, 0);
}

}  // namespace
}  // namespace warpmeter::test
