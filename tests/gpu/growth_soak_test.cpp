#include <fmt/core.h>

#include "gpu/fixture.hpp"
#include "os/files.hpp"
#include "support/processes.hpp"

namespace warpmeter::test {
namespace {

class GpuSoakWorker : public Gpu {
 protected:
  struct Usage {
    Process worker;
    std::uint64_t device_bytes = 0;
    std::uint64_t helper_bytes = 0;  ///< Resident in the processes that compile for it.
  };

  /// Every run has another launch and buffer, and every tenth another source and counters. The others count PTX.
  static void run_number(int number) {
    const std::string source = fmt::format(
        "__global__ void k(volatile int* out) {{ _Pragma(\"unroll 1\") for (int i = 0; i < 400; ++i) out[threadIdx.x] "
        "= out[threadIdx.x] * "
        "{} + i; }}",
        1 + (number / 10));
    const RunOptions options{.block = std::to_string(1 + (number % 1000)),
                             .cache = number % 3 == 0 ? Cache::cold : Cache::warm,
                             .counters = number % 10 == 0,
                             .stalls = number % 50 == 0,
                             .cuts = number % 10 == 5};
    const Result result = run(bundle_of("launch.grid = 1\nargs.out.count = 'block_size'", source), options);
    const Point& point = result.variants.at(0).points.at(0);
    ASSERT_TRUE(point.timing && (options.counters ? point.executed : point.ptx_executed)) << number;
  }

  static Usage usage(int runs) {
    Usage now{serving_workers().at(0), device_bytes_below()};
    for (const Process& each : descendants()) {
      if (each.parent == now.worker.pid) now.helper_bytes += each.resident_bytes;
    }
    fmt::print("After {:4} runs: {:.2f} MiB, {:.2f} MiB in helpers, {} threads, {} open files, {} MiB on the GPU\n",
               runs, static_cast<double>(now.worker.resident_bytes) / os::mebibyte,
               static_cast<double>(now.helper_bytes) / os::mebibyte, now.worker.threads, now.worker.open_files,
               now.device_bytes / os::mebibyte);
    static_cast<void>(std::fflush(stdout));
    return now;
  }
};

TEST_F(GpuSoakWorker, AThousandRunsShowNoGrowth) {
  std::vector<Usage> usages;
  for (int number = 1; number <= 1000 && !HasFailure(); ++number) {
    run_number(number);
    if (number % 100 == 0) usages.push_back(usage(number));
  }
  // By then the cache of compiled sources is full.
  const Usage& settled = usages.at(2);
  const Usage& last = usages.back();
  EXPECT_EQ(last.worker.pid, usages.front().worker.pid);
  EXPECT_LE(last.worker.resident_bytes, settled.worker.resident_bytes + os::mebibyte);
  EXPECT_LE(last.helper_bytes, settled.helper_bytes + os::mebibyte);
  EXPECT_LE(last.worker.threads, settled.worker.threads);
  EXPECT_LE(last.worker.open_files, settled.worker.open_files);
  // CUPTI keeps a little of each patched kernel, which can take the driver to its next 2 MiB page.
  EXPECT_LE(last.device_bytes, settled.device_bytes + (2 * os::mebibyte));
}

TEST_F(GpuSoakWorker, OneThatHasPatchedMuchCodeIsReplacedUnnoticed) {
  std::string toml = "launch = { grid = 1, block = 32 }\nargs.out.count = 32\n";
  for (int i = 0; i < 30; ++i) toml += fmt::format("[[variant]]\nname = '{}'\nkernel = 'k'\n", i);
  const Bundle long_kernels = bundle_of(toml, R"(__global__ void k(volatile int* out) {
#pragma unroll
for (int i = 0; i < 1500; ++i) *out = *out * 3 + i; })");
  run_number(1);
  const pid_t first = serving_workers().at(0).pid;
  for (int i = 0; i < 2; ++i) {
    const Result result = run(long_kernels);
    for (const explain::Row& row : rows(result)) EXPECT_TRUE(row.figures.time_ns && row.point->executed);
  }
  EXPECT_NE(serving_workers().at(0).pid, first);
  run_number(10);
}

}  // namespace
}  // namespace warpmeter::test
