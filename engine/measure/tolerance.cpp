#include "measure/tolerance.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace warpmeter::measure {
namespace {

/// By Precision. Float's lets a dot product of thousands of terms be added in any order; the narrower types' let each
/// input and the result be rounded once.
constexpr std::array usual_rtol{1e-11, 1e-4, 4e-3, 3e-2, 0.25};

}  // namespace

Precision precision_of(Scalar scalar) {
  switch (scalar) {
    case Scalar::f32: return Precision::f32;
    case Scalar::f16: return Precision::f16;
    case Scalar::bf16: return Precision::bf16;
    case Scalar::e4m3:
    case Scalar::e5m2: return Precision::f8;
    default: return Precision::f64;
  }
}

Rounding rounding_of(std::span<const KernelTraits> launches, const Workload& workload) {
  const double terms = workload.inputs / workload.outputs;
  Rounding rounding{.long_sum = workload.is_long_sum(), .chain = std::min(terms, workload.inputs / workload.threads)};
  if (rounding.long_sum) rounding.cancelled = workload.mixed_input * std::sqrt(terms);
  for (const KernelTraits& traits : launches) {
    rounding.precision = std::max({rounding.precision, traits.rounds_to, traits.adds_in});
    rounding.adds_in = std::max(rounding.adds_in, traits.adds_in);
    rounding.takes = std::max(rounding.takes, traits.takes);
    rounding.approximates = rounding.approximates || traits.approximates;
    const double threads_an_atomic = traits.barriers ? workload.block : traits.shuffles ? 32 : 1;
    if (traits.real_atomics)
      rounding.chain = std::max(rounding.chain, workload.threads / threads_an_atomic / workload.outputs);
  }
  return rounding;
}

Tolerance default_tolerance(Precision stored, const Rounding& a, const Rounding& b, double scale) {
  // Narrow inputs that both take are exact for both.
  const Precision inputs = a.takes == b.takes ? Precision::f64 : std::max(a.takes, b.takes);
  const Precision precision = std::max({stored, a.precision, b.precision, inputs});
  double rtol = usual_rtol.at(static_cast<std::size_t>(precision));
  if (std::max(a.adds_in, b.adds_in) > Precision::f32) rtol *= 4;
  if (precision == Precision::f32 && (a.approximates || b.approximates)) {
    rtol *= 3;
  } else if (precision == Precision::f32 && a.long_sum && b.long_sum) {
    // A tree of additions loses little, and a dropped block is a small share of a total.
    rtol /= 16;
  }
  // A chain's error lies between the root of its length, where roundings are random, and its length, where they are
  // not.
  const double step = precision == Precision::f64 ? 0x1p-53 : 0x1p-24;
  rtol = std::max(rtol, std::min(0.01, step * std::pow(std::max(a.chain, b.chain), 0.75)));
  return {(rtol * scale) + (16 * step * std::max(a.cancelled, b.cancelled)), rtol};
}

}  // namespace warpmeter::measure
