#include <fmt/ranges.h>

#include <map>

#include "explain/figures.hpp"
#include "gpu/fixture.hpp"
#include "gpu/other_process.hpp"

namespace warpmeter::test {
namespace {

using stats::Verdict;
using namespace std::chrono_literals;

/// Of each of the three kinds, which makes over 200 comparisons with a copy.
constexpr int runs = 67;

constexpr const char* timed_source = R"(
__global__ void compute(float* sums, int n) {
  float x = threadIdx.x;
#pragma unroll 4
  for (int i = 0; i < n; ++i) x = x * 0.5f + 1;
  sums[blockIdx.x * blockDim.x + threadIdx.x] = x;
}
__global__ void memory(const float4* in, float4* out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) out[i] = in[i];
}
__global__ void tiny(float* word, int n) {
  float x = threadIdx.x;
#pragma unroll 1
  for (int i = 0; i < n; ++i) x = x * 0.5f + 1;
  word[threadIdx.x] = x;
}
)";

/// A kernel whose time grows with `n`.
struct Kind {
  std::string kernel;
  std::string setup;
  double n;
  double longer_n = 0;  ///< Makes it 5% slower.
};

/// The kernel, a copy, and a longer form. Each variant has its own copy of the code on the GPU.
std::string variants_of(const Kind& kind) {
  std::string text;
  for (const auto& [suffix, n] : {std::pair{"", kind.n}, {" copy", kind.n}, {" longer", kind.longer_n}}) {
    text += fmt::format("[[variant]]\nname = '{0}{1}'\nkernel = '{0}'\n{2}\nargs.n = {3:.0f}\n", kind.kernel, suffix,
                        kind.setup, n);
  }
  return text;
}

struct Tally {
  std::map<Verdict, int> copy;
  std::map<Verdict, int> longer;
  std::vector<double> times;
  std::vector<double> longer_ratios;
  std::vector<double> spreads;  ///< In each run, the slowest sample over the quickest.
  int warned = 0;
};

class GpuSoakVerdicts : public Gpu {
 protected:
  /// Cancels the run once its times have settled. With `hurry`, that is taken to be when they have an interval, which
  /// holds where the first round is long enough to be the preview.
  static Result time(const std::string& variants, bool hurry = false) {
    const std::stop_source stop;
    const auto watch = [&](const Result& result) {
      const Point& last = result.variants.back().points.front();
      if (!last.outputs.empty() || (hurry && last.timing && !explain::is_preview(last))) stop.request_stop();
    };
    client::Answer answer =
        client().ask({.experiment = bundle_of(variants, timed_source), .options = {.counters = false, .cuts = false}},
                     {.changed = watch}, stop.get_token());
    if (answer.result.variants.empty()) throw std::runtime_error(answer.message);
    return std::move(answer.result);
  }

  /// Finds each kernel's longer form on the quiet GPU, from the slope of its time.
  static const std::vector<Kind>& kinds() {
    static const std::vector<Kind> calibrated = [] {
      std::vector<Kind> all{
          {"compute", "launch = { grid = '8 * sm_count', block = 256 }\nargs.sums.count = '2048 * sm_count'", 4000},
          {"memory", "launch = { grid = '8 * sm_count', block = 256 }\nargs.in.count = 4.5e6\nargs.out.count = 4.5e6",
           4e6},
          {"tiny", "launch = { grid = 1, block = 32 }\nargs.word.count = 32", 10}};
      for (Kind& kind : all) {
        kind.longer_n = kind.kernel == "tiny" ? 2 * kind.n : 1.1 * kind.n;
        std::vector<double> ratios;
        std::generate_n(std::back_inserter(ratios), 5, [&] { return rows(time(variants_of(kind)))[2].ratio->value; });
        kind.longer_n = std::ceil(kind.n + ((kind.longer_n - kind.n) * 0.05 / (stats::median(ratios) - 1)));
      }
      return all;
    }();
    return calibrated;
  }

  /// Expects no wrong verdict.
  void note(const Result& result, const Kind& kind) {
    Tally& tally = tallies[kind.kernel];
    const explain::Comparison comparison = explain::compare(result, "", 0, {.baselines = {{"", kind.kernel}}});
    for (const explain::Row& row : comparison.rows) {
      if (row.variant->kernel != kind.kernel) continue;
      ASSERT_TRUE(row.verdict) << row.error().value_or("");
      const auto samples = [&] {
        return fmt::format("{} took {} ns, against {}", row.variant->name, row.point->timing->samples_ns,
                           comparison.rows[comparison.baseline.value()].point->timing->samples_ns);
      };
      if (row.variant->name.ends_with("copy")) {
        EXPECT_THAT(*row.verdict, testing::AnyOf(Verdict::same, Verdict::unclear)) << samples();
        ++tally.copy[*row.verdict];
      } else if (row.variant->name.ends_with("longer")) {
        EXPECT_THAT(*row.verdict, testing::AnyOf(Verdict::slower, Verdict::unclear)) << samples();
        ++tally.longer[*row.verdict];
        tally.longer_ratios.push_back(row.ratio->value);
      } else {
        const auto [least, most] = std::ranges::minmax(row.point->timing->samples_ns);
        tally.times.push_back(row.figures.time_ns->value);
        tally.spreads.push_back(most / least);
      }
    }
    tally.warned += result.method.other_load ? 1 : 0;
  }

  /// All the kinds in one group.
  void run_together() {
    std::string variants;
    for (const Kind& kind : kinds()) variants += variants_of(kind);
    for (int i = 0; i < runs; ++i) {
      const Result result = time(variants, true);
      for (const Kind& kind : kinds()) note(result, kind);
    }
  }

  void print_tallies() {
    for (auto& [kernel, tally] : tallies) {
      auto& [copy, longer, times, ratios, spreads, warned] = tally;
      fmt::print(
          "{:8} {:7.2f} µs, spread {:5.1f}%, {} warned | copy: {} same, {} unclear, {} wrong | {:+.1f}%: {} slower, {} "
          "unclear, {} wrong\n",
          kernel, stats::median(times) / 1e3, 100 * (stats::median(spreads) - 1), warned, copy[Verdict::same],
          copy[Verdict::unclear], copy[Verdict::faster] + copy[Verdict::slower], 100 * (stats::median(ratios) - 1),
          longer[Verdict::slower], longer[Verdict::unclear], longer[Verdict::same] + longer[Verdict::faster]);
    }
  }

  std::map<std::string, Tally> tallies;
};

TEST_F(GpuSoakVerdicts, ACopyIsTheSameAndFivePercentIsCalled) {
  for (const Kind& kind : kinds()) {
    for (int i = 0; i < runs; ++i) note(time(variants_of(kind)), kind);
    Tally& tally = tallies[kind.kernel];
    EXPECT_NEAR(stats::median(tally.longer_ratios), 1.05, 0.007) << kind.kernel;
    EXPECT_GE(tally.copy[Verdict::same], 0.95 * runs) << kind.kernel;
    EXPECT_EQ(tally.longer[Verdict::slower], runs) << kind.kernel;
  }
  print_tallies();
}

TEST_F(GpuSoakVerdicts, NoneIsWrongWhileAnotherProcessLoadsTheGpu) {
  kinds();
  const OtherProcess other(100ms, 0ms);
  if (!other.problem().empty()) GTEST_SKIP() << other.problem();
  run_together();
  print_tallies();
  EXPECT_EQ(tallies["tiny"].warned, runs);
}

TEST_F(GpuSoakVerdicts, NoneIsWrongWhileTheClockMoves) {
  kinds();
  const OtherProcess other(200ms, 100ms);
  if (!other.problem().empty()) GTEST_SKIP() << other.problem();
  run_together();
  print_tallies();
  // The compute-bound kernel always takes the same number of cycles.
  if (stats::median(tallies["compute"].spreads) < 1.02) GTEST_SKIP() << "This GPU's clock did not move.";
}

}  // namespace
}  // namespace warpmeter::test
