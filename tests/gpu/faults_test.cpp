#include <thread>

#include "explain/output_wording.hpp"
#include "gpu/fixture.hpp"

namespace warpmeter::test {
namespace {

// `endless` gives up after 20 s, so that a broken time limit cannot hold the GPU.
constexpr const char* faulty_source = R"(
__global__ void good(int* out) { out[threadIdx.x] = threadIdx.x; }
__global__ void stray(int* out) { out[(1ll << 40) + threadIdx.x] = 1; }
__global__ void overrun(int* out) { out[threadIdx.x + 100] = 1; }
__global__ void checked(int* out) { assert(out[0] == 5); }
__global__ void endless(int* out) { for (const long long start = clock64(); clock64() - start < 35'000'000'000;) {} }
#ifdef BROKEN
__global__ void broken() { oops; }
#endif
)";

Bundle between_good_variants(const std::string& variant) {
  return bundle_of(
      "launch = { grid = 1, block = 32 }\nargs.out.count = 32\n[[variant]]\nname = 'first'\nkernel = "
      "'good'\n[[variant]]\nname = 'bad'\n" +
          variant + "\n[[variant]]\nname = 'last'\nkernel = 'good'\n",
      faulty_source);
}

struct Fault {
  const char* name;
  const char* variant;
  const char* cause;
  const char* remedy;
};

class GpuFault : public Gpu, public testing::WithParamInterface<Fault> {};

TEST_P(GpuFault, FailsThatVariantAlone) {
  const Result result = run(between_good_variants(GetParam().variant), {.timeout_seconds = 0.5});
  const auto all = rows(result);
  ASSERT_EQ(all.size(), 3);
  EXPECT_TRUE(says(all[1].variant->error.value_or(""), {GetParam().cause, GetParam().remedy}));
  EXPECT_FALSE(all[1].figures.time_ns);
  for (const explain::Row& row : {all[0], all[2]})
    EXPECT_TRUE(row.figures.time_ns && row.figures.warp_instructions && row.point->executed);
  EXPECT_EQ(describe(all[2].outputs), "identical");
}

INSTANTIATE_TEST_SUITE_P(
    Each, GpuFault,
    testing::Values(Fault{"Compile", "kernel = 'good'\nflags = ['-DBROKEN']", "does not compile", "k.cu(8)"},
                    Fault{"Block", "kernel = 'good'\nlaunch.block = 2048", "2048 threads", "smaller block"},
                    Fault{"Shared", "kernel = 'good'\nlaunch.shared_bytes = 1e6", "shared memory",
                          "Lower shared_bytes"},
                    Fault{"Memory", "kernel = 'good'\nargs.out.count = 1e12", "memory free", "Lower its count"},
                    Fault{"Address", "kernel = 'stray'", "illegal address", "Check its indices"},
                    Fault{"Overrun", "kernel = 'overrun'", "past the end of “out”", "count to 132"},
                    Fault{"Assert", "kernel = 'checked'", "assert", "Check the arguments"},
                    Fault{"Arch", "kernel = 'good'\narch = 'sm_75'", "another GPU", "compute_"},
                    Fault{"Endless", "kernel = 'endless'", "within 0.5 s", "--timeout"}),
    [](const auto& fault) { return fault.param.name; });

TEST_F(Gpu, CancelStopsAnEndlessKernelAndTheNextRunWorks) {
  std::stop_source stop;
  std::jthread canceller;
  const auto cancel_once_running = [&](const Result&) {
    if (canceller.joinable()) return;
    canceller = std::jthread([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(500));
      stop.request_stop();
    });
  };
  const client::Answer answer =
      client().ask({.experiment = between_good_variants("kernel = 'endless'"), .options = {.timeout_seconds = 60}},
                   {.changed = cancel_once_running}, stop.get_token());
  EXPECT_EQ(answer.outcome, protocol::Outcome::cancelled);
  EXPECT_EQ(answer.result.variants.size(), 3);
  EXPECT_FALSE(has_failure(run(between_good_variants("kernel = 'good'"))));
}

TEST_F(Gpu, AnIllegalPointOfASweepIsNoFailure) {
  const Result result =
      run(bundle_of("launch.grid = 1\nargs.out.count = 'block_size'\n[[variant]]\nkernel = 'good'", faulty_source),
          {.sweeps = {{"block", {"32", "2048", "0", "64"}}}});
  const auto& points = result.variants.at(0).points;
  EXPECT_FALSE(has_failure(result));
  EXPECT_TRUE(points.at(0).timing && points.at(1).illegal && points.at(2).illegal && points.at(3).timing);
}

}  // namespace
}  // namespace warpmeter::test
