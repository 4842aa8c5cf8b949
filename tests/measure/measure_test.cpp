#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <numeric>

#include "compile/toolkit.hpp"
#include "measure/counter_config.hpp"
#include "measure/failure.hpp"
#include "measure/fill.hpp"
#include "measure/sampling.hpp"
#include "model/metrics.hpp"
#include "support/errors.hpp"

namespace warpmeter::measure {
namespace {

using test::says;

Layout layout(Scalar scalar) { return {std::string(name_of(scalar)), size_of(scalar), {{.scalar = scalar}}}; }

template <class T>
std::vector<T> filled(const BufferPlan& plan, std::uint64_t first = 0) {
  std::vector<T> values(plan.count - first);
  fill_elements(plan, first, std::as_writable_bytes(std::span(values)));
  return values;
}

TEST(Fill, RampsCountUpOrSpanTheirBounds) {
  EXPECT_EQ(filled<int>({.element = layout(Scalar::i32), .count = 3, .fill = Fill::ramp, .min = 5}),
            (std::vector{5, 6, 7}));
  EXPECT_EQ(filled<float>({.element = layout(Scalar::f32), .count = 3, .fill = Fill::ramp, .min = 0, .max = 1}),
            (std::vector{0.F, .5F, 1.F}));
}

TEST(Fill, UniformIntegersReachBothBoundsAndNoFurther) {
  const auto values =
      filled<int>({.element = layout(Scalar::i32), .count = 500, .fill = Fill::uniform, .min = -2, .max = 3});
  EXPECT_EQ(std::set(values.begin(), values.end()), (std::set{-2, -1, 0, 1, 2, 3}));
}

TEST(Fill, APieceEqualsThatPartOfTheWhole) {
  const BufferPlan plan{.element = layout(Scalar::f64), .count = 1000, .fill = Fill::uniform, .seed = 7};
  const auto whole = filled<double>(plan);
  EXPECT_EQ(filled<double>(plan, 600), std::vector(whole.begin() + 600, whole.end()));
  EXPECT_NEAR(std::accumulate(whole.begin(), whole.end(), 0.0) / 1000, 0.5, 0.05);
}

TEST(Refusal, NamesTheLimitAndTheRemedy) {
  const Device device{.threads_per_block = 1024,
                      .shared_bytes_per_block = 49152,
                      .largest_block = {1024, 1024, 64},
                      .largest_grid = {1U << 31, 65535, 65535}};
  const KernelLimits kernel{.threads_per_block = 512, .registers = 128, .static_shared_bytes = 152};
  const auto reason = [&](const Shape& shape) { return refusal(device, kernel, shape).value_or("none"); };
  EXPECT_EQ(reason({.block = {512, 1, 1}, .shared_bytes = 49000}), "none");
  EXPECT_TRUE(says(reason({.block = {64, 32, 1}}), {"2048 threads", "1024", "smaller block"}));
  EXPECT_TRUE(says(reason({.block = {1, 1, 128}}), {"in z", "64"}));
  EXPECT_TRUE(says(reason({.grid = {1, 70000, 1}}), {"grid", "65,535"}));
  EXPECT_TRUE(says(reason({.block = {1024, 1, 1}}), {"512", "128 registers"}));
  EXPECT_TRUE(says(reason({.shared_bytes = 49001}), {"49,153", "Lower shared_bytes"}));
}

TEST(Sampling, StopsWhenTightOrOutOfBudget) {
  const SamplingPlan plan{.timer_step_ns = 32, .budget_seconds = 0.3};
  const Timing steady{std::vector<double>(12, 1e5)};
  Timing noisy = steady;
  std::iota(noisy.samples_ns.begin(), noisy.samples_ns.end(), 100);
  EXPECT_TRUE(enough_samples(std::vector{steady}, plan, 0));
  EXPECT_FALSE(enough_samples(std::vector{steady, noisy}, plan, 0.2));
  EXPECT_TRUE(enough_samples(std::vector{steady, noisy}, plan, 0.4));
  EXPECT_FALSE(enough_samples(std::vector{steady, Timing{{1e5, 1e5}}}, plan, 9));
}

TEST(Sampling, SixSteadySamplesDoForALongKernel) {
  const std::vector steady{Timing{std::vector<double>(6, 1e7)}};
  EXPECT_FALSE(enough_samples(steady, {.budget_seconds = 0.3}, 0.01));
  EXPECT_TRUE(enough_samples(steady, {.budget_seconds = 0.3}, 0.06));
}

TEST(Sampling, AnUnclearVerdictDoublesTheBudget) {
  Timing noisy{std::vector<double>(12)};
  std::iota(noisy.samples_ns.begin(), noisy.samples_ns.end(), 100);
  EXPECT_FALSE(enough_samples(std::vector{noisy, noisy}, {.budget_seconds = 0.3}, 0.4));
  EXPECT_TRUE(enough_samples(std::vector{noisy, noisy}, {.budget_seconds = 0.3}, 0.7));
}

TEST(Counters, ADenialGivesTheRemedy) {
  const Cupti& cupti = load_cupti(compile::find_toolkit().cupti.value());
  EXPECT_TRUE(says(test::error_of<CuptiError>([&] { cupti.check(CUPTI_ERROR_INSUFFICIENT_PRIVILEGES); }),
                   {"ERR_NVGPUCTRPERM", "NVreg_RestrictProfilingToAdminUsers=0"}));
}

TEST(Counters, TheTableResolvesOnEachGenerationAndSharesPasses) {
  const Cupti& cupti = load_cupti(compile::find_toolkit().cupti.value());
  const std::vector<std::string> extra{"sm__cycles_elapsed.max", "no_such_metric.sum", "sm__cycles_elapsed"};
  for (const char* chip : {"TU104", "GA100", "GA102", "AD102", "GH100", "GB202"}) {
    const CounterConfig config(cupti, chip, {}, {.detailed = true}, extra);
    EXPECT_EQ(config.missing(), (std::vector{extra[1], extra[2]})) << chip;
    EXPECT_LT(config.passes(), metric_table().size() / 2) << chip;
  }
}

}  // namespace
}  // namespace warpmeter::measure
