#include <fmt/core.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>

#include "support/processes.hpp"
#include "support/programs.hpp"
#include "window_fixture.hpp"

namespace warpmeter::gui {
namespace {

using test::says;

constexpr const char* toml = R"(source = 'k.cu'
launch = { grid = 1, block = 32 }
params.n = 32
args.out.count = 32
variant = [{ name = 'first', kernel = 'good' }, { kernel = 'bad', args.out.count = 'n' }, { name = 'last', kernel = 'good' }]
)";

constexpr const char* prelude = R"(
__global__ void good(int* out) { out[threadIdx.x] = threadIdx.x; }
__device__ __noinline__ int deep(volatile int* from, int n) {
  volatile int frame[64];
  frame[n % 64] = *from;
  return n == 0 ? 0 : deep(frame, n - 1) + frame[n % 64];
}
)";

// It gives up after 20 s, so that a broken time limit cannot hold the GPU.
constexpr const char* endless = "for (const long long start = clock64(); clock64() - start < 35'000'000'000;) {}";

enum class Victim : std::uint8_t { none, worker, workers_parent, compiler };

struct Fault {
  const char* body;
  const char* said;
  Victim victim = Victim::none;
  const char* count = "32";
};

constexpr std::array faults{
    Fault{"out[(1ll << 40) + threadIdx.x] = 1;", "illegal address"},
    Fault{"assert(out[0] == 5);", "assert"},
    Fault{endless, "did not finish"},
    Fault{"*out = deep(out, 100000);", "stack"},
    Fault{"*out = 1;", "memory free", Victim::none, "2e11"},
    Fault{endless, "signal 9", Victim::worker},
    Fault{endless, "signal 9", Victim::workers_parent},
    Fault{"*out = 1;", "nvcc was ended by signal 9", Victim::compiler},
};

/// A worker starts helpers for NVRTC as it needs them, and they count only as orphans.
std::size_t processes_below() {
  return static_cast<std::size_t>(std::ranges::count_if(test::descendants(), [](const test::Process& each) {
    return each.name != "warpmeter-nvrtc" || each.parent == ::getpid();
  }));
}

class GpuSoakWindow : public WindowFixture {
 protected:
  void SetUp() override {
    WARPMETER_NEEDS_GPU();
    // Orphans then come to this process, where they are counted.
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
    folder.put("k.cu", std::string(prelude) + "__global__ void bad(int* out) {}\n");
    open(folder.put("k.toml", toml), true);
  }

  void finish() {
    ASSERT_TRUE(eventually([&] { return !session().busy(); }));
  }

  void run_source(const std::string& source, const RunOptions& options) {
    session().draft().set_text("k.cu", source);
    session().set_options(options);
    press("F5");
    ASSERT_TRUE(session().busy());
  }

  void expect_a_run_works(bool counters) {
    run_source(std::string(prelude) + "__global__ void bad(int* out) { *out = 1; }\n", {.counters = counters});
    finish();
    EXPECT_EQ(session().problem(), "");
    EXPECT_GT(std::ranges::min(plotted(0)), 0);
    EXPECT_GT(std::ranges::min(plotted(1)), 0);
  }

  void strike(Victim victim) {
    if (victim == Victim::compiler) {
      ASSERT_TRUE(eventually([&] {
        for (const test::Process& each : test::descendants()) {
          if (each.name == "nvcc") ::kill(each.pid, SIGKILL);
        }
        return !session().busy();
      }));
    } else if (victim != Victim::none) {
      ASSERT_TRUE(eventually([&] { return line("Status").starts_with("Timing"); }));
      for (const test::Process& each : test::serving_workers())
        ::kill(victim == Victim::worker ? each.pid : each.parent, SIGKILL);
    }
  }

  void suffer(const Fault& fault, std::size_t number) {
    // A host header takes the source to nvcc, which is a process that can be killed.
    const std::string source =
        fmt::format("{}\n{}\n__global__ void bad(int* out) {{ {} }}\n// Edit {}\n",
                    fault.victim == Victim::compiler ? "#include <vector>" : "", prelude, fault.body, number);
    const std::weak_ptr<const Result> finished_before = session().state().result;
    // A short limit could come before the driver has reported another kind of fault.
    const bool times_out = fault.body == endless && fault.victim == Victim::none;
    run_source(source, {.set = {{"n", fault.count}}, .timeout_seconds = times_out ? 0.1 : 30, .counters = false});
    strike(fault.victim);
    finish();
    const Result& result = *session().state().result;
    EXPECT_TRUE(says(session().problem() + result.variants.at(1).error.value_or(""), {fault.said}));
    EXPECT_EQ(session().draft().text("k.cu"), source);
    EXPECT_FALSE(finished_before.expired());
    if (fault.victim == Victim::none) {
      EXPECT_GT(plotted(0).at(0), 0);
      EXPECT_GT(plotted(0).at(2), 0);
    } else {
      expect_a_run_works(false);
    }
  }
};

TEST_F(GpuSoakWindow, AHundredFaultsInARowLeaveNothingBehind) {
  expect_a_run_works(true);
  const std::size_t processes = processes_below();
  const std::uint64_t device_bytes = test::device_bytes_below();
  for (std::size_t i = 0; i < 100 && !HasFailure(); ++i) {
    SCOPED_TRACE(i);
    suffer(faults.at(i % faults.size()), i);
  }
  expect_a_run_works(true);
  EXPECT_EQ(processes_below(), processes);
  EXPECT_LE(test::device_bytes_below(), device_bytes);
  fmt::print("Processes: {} before, {} after. GPU memory: {} MiB before, {} after.\n", processes, processes_below(),
             device_bytes >> 20, test::device_bytes_below() >> 20);
}

}  // namespace
}  // namespace warpmeter::gui
