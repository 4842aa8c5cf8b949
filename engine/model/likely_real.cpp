#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "model/types.hpp"

namespace warpmeter {
namespace {

/// In an array of numbers of `size` bytes, odd and even elements look alike. In one of wider numbers, one of the two is
/// the low end of a mantissa, or the high end of integers that rise slowly.
bool halves_look_alike(std::span<const std::byte> sample, std::size_t size) {
  std::array<std::array<double, 17>, 2> counts{};
  std::array<double, 2> repeats{};
  double total = 0;
  for (std::size_t at = 0; at + (2 * size) <= sample.size(); at += 2 * size) {
    if (std::ranges::all_of(sample.subspan(at, 2 * size), [](std::byte each) { return each == std::byte{}; })) continue;
    ++total;
    for (const std::size_t half : {0U, 1U}) {
      const auto number = sample.subspan(at + (half * size), size);
      const bool zero = std::ranges::all_of(number, [](std::byte each) { return each == std::byte{}; });
      ++counts.at(half).at(zero ? 16 : (std::to_integer<std::size_t>(number.back()) & 0x7fU) / 8);
      if (at > 0 && std::ranges::equal(number, sample.subspan(at + (half * size) - (2 * size), size)))
        ++repeats.at(half);
    }
  }
  const double shared = std::transform_reduce(counts[0].begin(), counts[0].end(), counts[1].begin(), 0.0, std::plus(),
                                              [](double a, double b) { return std::min(a, b); });
  return shared >= 0.6 * total && repeats[1] - repeats[0] <= 0.5 * total;
}

/// Whether they are of an everyday size, and their middle half lies within that many powers of two.
bool is_plausible(std::span<const std::byte> sample, Scalar scalar, double widest_spread) {
  std::vector<double> exponents;
  std::size_t not_finite = 0;
  for (std::size_t at = 0; at + size_of(scalar) <= sample.size(); at += size_of(scalar)) {
    const auto value = static_cast<double>(load(scalar, &sample[at]));
    if (!std::isfinite(value)) {
      ++not_finite;
    } else if (value != 0) {
      exponents.push_back(std::log2(std::abs(value)));
    }
  }
  if (exponents.size() <= not_finite) return false;
  std::ranges::sort(exponents);
  const auto quartile = [&](std::size_t which) { return exponents[exponents.size() * which / 4]; };
  return std::abs(quartile(2)) < (scalar == Scalar::f16 ? 20 : 40) && quartile(3) - quartile(1) <= widest_spread;
}

}  // namespace

std::optional<Scalar> likely_real(std::span<const std::byte> sample) {
  constexpr std::size_t fewest_to_judge = 32;
  const auto fits = [&](std::size_t size) {
    return sample.size() >= fewest_to_judge * size ? halves_look_alike(sample, size) : size == 4;
  };
  // Read as bfloat16, halves spread eight times as wide as they are.
  if (fits(2) && is_plausible(sample, Scalar::bf16, 5)) return Scalar::bf16;
  if (fits(2) && is_plausible(sample, Scalar::f16, 8)) return Scalar::f16;
  if (fits(4) && is_plausible(sample, Scalar::f32, 24)) return Scalar::f32;
  if (is_plausible(sample, Scalar::f64, 24)) return Scalar::f64;
  return std::nullopt;
}

}  // namespace warpmeter
