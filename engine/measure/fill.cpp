#include "measure/fill.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <numbers>

#include "os/errors.hpp"

namespace warpmeter::measure {
namespace {

/// SplitMix64, which can jump to any index.
std::uint64_t random_bits(std::uint64_t seed, std::uint64_t index) {
  std::uint64_t bits = seed + ((index + 1) * 0x9e3779b97f4a7c15);
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

Number uniform_value(const BufferPlan& plan, Scalar scalar, std::uint64_t index) {
  const Number unit = static_cast<Number>(random_bits(plan.seed, index)) * 0x1p-64L;
  if (is_real(scalar)) {
    const Number low = plan.min.value_or(0);
    return low + (unit * (plan.max.value_or(low + 1) - low));
  }
  const Number low = plan.min.value_or(0);
  return low + static_cast<Number>(static_cast<std::uint64_t>(unit * (plan.max.value_or(highest(scalar)) - low + 1)));
}

/// By Box and Muller. Integers are rounded, and kept within their type.
Number normal_value(const BufferPlan& plan, Scalar scalar, std::uint64_t index) {
  const auto unit = [&](std::uint64_t at) {
    return static_cast<double>((random_bits(plan.seed, at) >> 11) + 1) * 0x1p-53;
  };
  const double standard =
      std::sqrt(-2 * std::log(unit(2 * index))) * std::cos(2 * std::numbers::pi * unit((2 * index) + 1));
  const Number value = plan.mean + (plan.stddev * standard);
  return is_real(scalar) ? value : std::clamp(std::round(value), lowest(scalar), highest(scalar));
}

void read_repeating(const std::string& path, std::uint64_t first_byte, std::span<std::byte> out) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  const auto length = static_cast<std::uint64_t>(std::max<std::streamoff>(file.tellg(), 1));
  for (std::uint64_t at = first_byte % length; !out.empty(); at = 0) {
    const std::uint64_t piece = std::min<std::uint64_t>(out.size(), length - at);
    if (!file.seekg(static_cast<std::streamoff>(at))
             .read(reinterpret_cast<char*>(out.data()), static_cast<std::streamsize>(piece)))
      throw InputError("The stored input " + path + " can no longer be read. Run again.");
    out = out.subspan(piece);
  }
}

Number ramp_value(const BufferPlan& plan, std::uint64_t numbers, std::uint64_t index) {
  const Number low = plan.min.value_or(0);
  if (!plan.max || numbers < 2) return low + static_cast<Number>(index);
  return low + ((*plan.max - low) * static_cast<Number>(index) / static_cast<Number>(numbers - 1));
}

}  // namespace

void fill_elements(const BufferPlan& plan, std::uint64_t first, std::span<std::byte> out) {
  if (!plan.file.empty()) {
    read_repeating(plan.file, first * plan.element.size, out);
    return;
  }
  std::ranges::fill(out, std::byte{0});
  if (plan.fill == Fill::zero) return;
  const std::uint64_t each = numbers_in(plan.element);
  std::uint64_t index = first * each;
  for (std::size_t start = 0; start < out.size(); start += plan.element.size) {
    for (const Field& field : plan.element.fields) {
      for (std::uint64_t i = 0; i < field.count; ++i, ++index) {
        Number value = plan.min.value_or(0);
        if (plan.fill == Fill::uniform) value = uniform_value(plan, field.scalar, index);
        if (plan.fill == Fill::normal) value = normal_value(plan, field.scalar, index);
        if (plan.fill == Fill::ramp) value = ramp_value(plan, plan.count * each, index);
        store(field.scalar, value, &out[start + field.offset + (i * size_of(field.scalar))]);
      }
    }
  }
}

}  // namespace warpmeter::measure
