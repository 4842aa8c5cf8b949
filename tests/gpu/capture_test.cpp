// A program's run: how it starts and ends, and what stays of it.
#include <filesystem>

#include "gpu/fixture.hpp"
#include "os/files.hpp"
#include "os/process.hpp"

namespace warpmeter::test {
namespace {

namespace fs = std::filesystem;

class GpuCapture : public Gpu {
 protected:
  /// The path of a program with that main(), in which `out` is a buffer.
  [[nodiscard]] std::string built(const std::string& body) const {
    const auto source = folder_.put("p.cu", R"(#include <unistd.h>
#include <cstdio>
#include <cstdlib>
__global__ void once(int* out) { out[threadIdx.x] = 2 * threadIdx.x; }
__global__ void twice(int* out) { out[threadIdx.x] = threadIdx.x + threadIdx.x; }
__global__ void tick(int* out, int step) { out[threadIdx.x] += step; }
int main(int argc, char** argv) {
  int* out;
  cudaMalloc(&out, 4096);
  )" + body + "\n  return cudaDeviceSynchronize();\n}\n");
    std::string program = path("p");
    const os::Finished build =
        os::run({{"nvcc", "-arch=native", source.string(), "-o", program}}, std::chrono::minutes(1));
    EXPECT_TRUE(build.exit.ok()) << build.output;
    return program;
  }

  [[nodiscard]] std::string path(const std::string& name) const { return (folder_.path() / name).string(); }

  [[nodiscard]] Printed cached_in(const std::string& cache, std::vector<std::string> arguments) const {
    return cli(std::move(arguments), {"XDG_CACHE_HOME=" + path(cache)});
  }

  os::ScratchFolder folder_;
};

TEST_F(GpuCapture, AKeptCaptureRunsAnEditedKernelOnTheSameInputsUntilItIsForgotten) {
  const auto program = [](const std::string& body) {
    return "#include <cstdio>\n#include <cstdlib>\n__global__ void k(const int* in) { " + body + R"( }
int main() {
  int host[SIZE], *in;
  for (int i = 0; i < SIZE; ++i) host[i] = i * i;
  cudaMalloc(&in, sizeof host);
  cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
  k<<<1, 1>>>(in + 2);
  cudaDeviceSynchronize();
  abort();
})";
  };
  folder_.put("k.cu", program(R"(printf("first %d\n", in[1]);)"));
  EXPECT_TRUE(says(cached_in("one", {"init", "--capture", path("k.cu"), "-D", "SIZE=50"}).text,
                   {"first 9", "signal 6", "Wrote"}));
  fs::path capture;
  for (const auto& entry : fs::directory_iterator(folder_.path())) {
    if (entry.path().extension() == ".capture") capture = entry.path();
  }
  EXPECT_TRUE(fs::exists(capture / ".gitignore"));
  EXPECT_EQ(fs::status(capture).permissions(), fs::perms::owner_all);

  folder_.put("k.cu", program(R"(printf("second %d\n", in[10]);)"));
  const std::vector<std::string> again{"run", path("k.toml"), "--no-counters"};
  EXPECT_TRUE(says(cached_in("two", again).text, {"“k” printed:\n  second 144\n"}));

  EXPECT_EQ(cached_in("two", {"forget", path("k.toml")}).status, 0);
  EXPECT_FALSE(fs::exists(capture));
  const Printed gone = cached_in("two", again);
  EXPECT_EQ(gone.status, 2);
  EXPECT_TRUE(says(gone.text, {"k.toml:", "--capture"}));
}

TEST_F(GpuCapture, AnEndlessProgramIsStoppedAndItsLaunchesKept) {
  const std::string program = built("once<<<1, 32>>>(out); sleep(20);");
  const Printed printed = cli({"run", "--timeout", "0.05", "--no-counters", "--", program});
  EXPECT_EQ(printed.status, 0);
  EXPECT_TRUE(says(printed.text, {"was stopped after", "“once” takes"}));
}

TEST_F(GpuCapture, TwoCommandsAreRivalsEvenAsChildrenOfAShell) {
  const std::string program = built("(argc > 1 ? twice : once)<<<1, 1024>>>(out);");
  const Printed printed =
      cli({"run", "--no-counters", "--command", program, "--command", "sh -c '" + program + " 2; true'"});
  EXPECT_EQ(printed.status, 0);
  EXPECT_TRUE(says(printed.text, {"once", "twice", "agrees: identical"}));
}

TEST_F(GpuCapture, AFilterKeepsTheKernelsThatMatch) {
  const std::string program = built("once<<<1, 32>>>(out); twice<<<1, 32>>>(out);");
  EXPECT_TRUE(says(cli({"run", "--no-counters", "--kernel", "tw", "--", program}).text, {"“twice” takes"}));
}

TEST_F(GpuCapture, AMillionLaunchesLeaveASmallCapture) {
  const std::string program = built("for (int step = 0; step < 1000000; ++step) tick<<<1, 32>>>(out, step);");
  const Printed printed = cached_in("cache", {"run", "--no-counters", "--", program});
  EXPECT_TRUE(says(printed.text, {"“tick” takes"}));
  std::uintmax_t bytes = 0;
  for (const auto& entry : fs::recursive_directory_iterator(path("cache")))
    bytes += entry.is_regular_file() ? entry.file_size() : 0;
  EXPECT_LT(bytes, 16U << 20);
}

TEST_F(GpuCapture, OnAnotherMachineTheProgramRunsInTheStatedFolder) {
  const fs::path program = built("once<<<1, 64>>>(out); twice<<<1, 64>>>(out);");
  const Printed printed = cached_in("there", {"run", "--via", "env", "--worker", client::local_worker().front(),
                                              "--cwd", program.parent_path().string(), "--no-counters", "--", "./p"});
  EXPECT_EQ(printed.status, 0);
  EXPECT_TRUE(says(printed.text, {"once", "twice", "agrees"}));
}

TEST_F(GpuCapture, AFullDiskKeepsWhatWasCaptured) {
  const std::string program = built(R"(once<<<1, 64>>>(out);
  const int bytes = 32 << 20;
  int *large, *noise = (int*)malloc(bytes);
  for (int i = 0; i < bytes / 4; ++i) noise[i] = rand();
  cudaMalloc(&large, bytes);
  cudaMemcpy(large, noise, bytes, cudaMemcpyHostToDevice);
  tick<<<1, 64>>>(large, 1);)");
  const Printed printed = cached_in(
      "small", {"run", "--no-counters", "--", "bash", "-c", "trap '' XFSZ; ulimit -f 4000; exec $0", program});
  EXPECT_TRUE(says(printed.text, {"is full. Make room", "“once” takes"}));
}

}  // namespace
}  // namespace warpmeter::test
