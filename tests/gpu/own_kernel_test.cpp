#include "formats/experiment_file.hpp"
#include "formats/proposal_file.hpp"
#include "gpu/fixture.hpp"
#include "guess/proposal.hpp"
#include "os/files.hpp"

namespace warpmeter::test {
namespace {

// None of these checks its bounds, so a wrong guess is a fault.
constexpr const char* own_source = R"(
#define I (blockIdx.x * blockDim.x + threadIdx.x)
struct Image { float* pixels; int width, height; };
__constant__ float weights[256];
__global__ void triples(const float* xyz, float* out) { out[I] = xyz[3 * I] + xyz[3 * I + 2]; }
__global__ void gather(const int* at, float* out) { out[I] = weights[at[I]]; }
__global__ void staged(const float* in, float* out) {
  extern __shared__ float stage[];
  stage[2 * threadIdx.x] = in[I];
  __syncthreads();
  out[I] = stage[2 * (threadIdx.x ^ 1)];
}
__global__ void flip(float* to, const float* from, int n) {
  __shared__ float tile[32][33];
  const int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * 32, top = blockIdx.y * 32;
  for (int k = 0; k < 32; k += 8) tile[y + k][x] = from[(top + y + k) * n + left + x];
  __syncthreads();
  for (int k = 0; k < 32; k += 8) to[(left + y + k) * n + top + x] = tile[x][y + k];
}
__global__ void dim(Image image, float by) {
  image.pixels[(blockIdx.y * blockDim.y + threadIdx.y) * image.width + I] *= by;
}
)";

using GpuOwnKernel = Gpu;

TEST_F(GpuOwnKernel, EveryProposedLaunchRunsAndWrites) {
  const client::Answer compiled =
      client().ask({.task = protocol::Task::inspect, .experiment = bundle_of("", own_source)});
  const Bundle& source = compiled.result.experiment;
  const Result result = run(parse_bundle(proposal_toml(guess::propose(compiled.result), source), source.sources));
  ASSERT_EQ(result.variants.size(), 5);
  for (const Variant& variant : result.variants) {
    const Point& point = variant.points.at(0);
    EXPECT_EQ(point.error.value_or(""), "") << variant.name;
    EXPECT_TRUE(point.timing) << variant.name;
    EXPECT_GE(volume(point.shape.grid) * volume(point.shape.block), 1e6) << variant.name;
    EXPECT_THAT(point.outputs, testing::Contains(testing::Field(&Output::written, true))) << variant.name;
  }
}

TEST_F(GpuOwnKernel, TheCommandLineCorrectsTheGuesses) {
  const os::ScratchFolder folder;
  const auto file = folder.put("k.cu", R"(
__global__ void twice(const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 2 * in[i];
}
int main() { return 1; })");
  const auto output = folder.path() / "result.json";
  const Printed printed =
      cli({"run", file.string(), "--set", "n=65536", "--sweep", "block=64,128", "--json", output.string()});
  ASSERT_EQ(printed.status, 0) << printed.text;
  EXPECT_TRUE(says(printed.text, {"are guesses", "exited with status 1", "launched no kernel"}));
  const auto points = nlohmann::json::parse(os::read_file(output))["variants"][0]["points"];
  EXPECT_EQ(points[0]["grid"][0], 1024);
  EXPECT_EQ(points[1]["grid"][0], 512);
  EXPECT_GT(points[1]["time_ns"]["median"], 0);
}

}  // namespace
}  // namespace warpmeter::test
