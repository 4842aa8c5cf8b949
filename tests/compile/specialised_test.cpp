#include <gmock/gmock.h>

#include "os/files.hpp"
#include "source/placeholders.hpp"
#include "support/programs.hpp"

namespace warpmeter {
namespace {

using testing::HasSubstr;

TEST(Placeholders, OnlyADeclaredParameterIsOne) {
  const Experiment experiment{.setup = {.params = {{"n", {"4"}}, {"m", {"5"}}}}};
  const VariantSpec variant{.kernel = "k<{n}>", .flags = {"-DA=1,TILE={n}", "-DLIST={x}", "-maxrregcount={n}"}};
  EXPECT_THAT(placeholders_of(experiment, variant), testing::ElementsAre("n"));
  const VariantSpec filled = with_placeholders_filled(experiment, variant, [](const std::string&) { return "32"; });
  EXPECT_EQ(filled.kernel, "k<32>");
  EXPECT_THAT(filled.flags, testing::ElementsAre("-DA=1,TILE=32", "-DLIST={x}", "-maxrregcount=32"));
  EXPECT_THAT(filled.specialised.value(), testing::ElementsAre("TILE"));
}

TEST(Placeholders, ASourcesOwnDefinitionGivesWayAndItsLinesStay) {
  EXPECT_EQ(with_macro_value(
                "#define T (1 + \\\n 2)\n # define  T 16 /* a\nb */\n#define TT 3\n// #define T 5\n#define T(x) x\n",
                "T", "8"),
            "#define T 8\n\n # define  T 8 /* a\nb */\n#define TT 3\n// #define T 5\n#define T(x) x\n");
}

class SpecialisedCode : public testing::Test {
 protected:
  /// Each call is a new process, so only the disk can remember.
  nlohmann::json inspect(int tile) {
    folder_.put("k.cu", "#include \"" + header_.string() +
                            "\"\n#define TILE 16\n"
                            R"(
__global__ void k(float* out) {
  static_assert(TILE % 2 == 0, "TILE must be even");
  __shared__ float cells[TILE * SCALE];
  cells[threadIdx.x] = out[0];
  __syncthreads();
  out[1] = cells[1];
})");
    const std::string toml =
        folder_.put("k.toml", "format = 1\nsource = 'k.cu'\n[params]\nT = " + std::to_string(tile) +
                                  "\n[[variant]]\nname = 'k'\nkernel = 'k'\nflags = ['-DTILE={T}']\n");
    const std::filesystem::path trace = folder_.put("trace", "");
    const std::string json = folder_.path() / "r.json";
    test::cli({"inspect", toml, "--json", json},
              {"XDG_CACHE_HOME=" + folder_.path().string(), "WARPMETER_TRACE=" + trace.string()});
    compiled_ = os::read_file(trace).find("NVRTC with -G") != std::string::npos;
    return nlohmann::json::parse(os::read_file(json))["variants"][0];
  }

  os::ScratchFolder folder_;
  os::ScratchFolder elsewhere_;
  std::filesystem::path header_ = elsewhere_.put("scale.h", "#define SCALE 1\n");
  bool compiled_ = false;
};

TEST_F(SpecialisedCode, IsKeptOnDiskUntilAnythingThatTheCompilerReadChanges) {
  const nlohmann::json first = inspect(64);
  EXPECT_EQ(first["code"]["shared_bytes"], 256);
  EXPECT_EQ(first["build_log"].get<std::string>().find("redefinition"), std::string::npos);
  EXPECT_TRUE(compiled_);
  EXPECT_EQ(inspect(64), first);
  EXPECT_FALSE(compiled_);
  elsewhere_.put("scale.h", "#define SCALE 2\n");
  EXPECT_EQ(inspect(64)["code"]["shared_bytes"], 512);
  for (const auto& entry : std::filesystem::directory_iterator(folder_.path() / "warpmeter/compiled"))
    std::filesystem::resize_file(entry, 500);
  EXPECT_EQ(inspect(64)["code"]["shared_bytes"], 512);
  EXPECT_THAT(inspect(7)["error"].get<std::string>(), HasSubstr("TILE must be even"));
}

}  // namespace
}  // namespace warpmeter
