#include "model/types.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace warpmeter {
namespace {

/// A floating-point format of 16 or 8 bits: C++20 has a type for none of CUDA's.
struct SmallFloat {
  int fraction_bits;
  int bias;
  std::uint64_t sign_bit = 0x8000;
  bool has_infinity = true;  ///< E4M3 has numbers in its place, and one NaN above them.

  [[nodiscard]] std::uint64_t infinity() const { return static_cast<std::uint64_t>((2 * bias) + 1) << fraction_bits; }
  [[nodiscard]] std::uint64_t largest() const { return has_infinity ? infinity() - 1 : sign_bit - 2; }

  [[nodiscard]] std::uint64_t encode(double value) const {
    const std::uint64_t sign = std::signbit(value) ? sign_bit : 0;
    const std::uint64_t overflow = has_infinity ? infinity() : largest();
    if (std::isnan(value)) return sign_bit - 1;
    if (std::isinf(value)) return sign | overflow;
    const int exponent = std::max(value == 0 ? 1 - bias : std::ilogb(value), 1 - bias);
    // The significand keeps its leading one, so a carry out of the rounding moves into the exponent by itself.
    const auto significand =
        static_cast<std::uint64_t>(std::nearbyint(std::ldexp(std::abs(value), fraction_bits - exponent)));
    return sign | std::min(overflow, (static_cast<std::uint64_t>(exponent + bias - 1) << fraction_bits) + significand);
  }

  [[nodiscard]] double decode(std::uint64_t bits) const {
    const double sign = (bits & sign_bit) != 0 ? -1 : 1;
    bits &= sign_bit - 1;
    if (has_infinity && bits == infinity()) return sign * std::numeric_limits<double>::infinity();
    if (bits > largest()) return std::numeric_limits<double>::quiet_NaN();
    const int exponent = std::max(1, static_cast<int>(bits >> fraction_bits));
    const auto significand = static_cast<double>(bits - (static_cast<std::uint64_t>(exponent - 1) << fraction_bits));
    return sign * std::ldexp(significand, exponent - bias - fraction_bits);
  }
};

std::optional<SmallFloat> small_float(Scalar scalar) {
  switch (scalar) {
    case Scalar::f16: return SmallFloat{10, 15};
    case Scalar::bf16: return SmallFloat{7, 127};
    case Scalar::e4m3: return SmallFloat{3, 7, 0x80, false};
    case Scalar::e5m2: return SmallFloat{2, 15, 0x80};
    default: return std::nullopt;
  }
}

std::uint64_t bits_of(Scalar scalar, Number value) {
  if (const auto small = small_float(scalar)) return small->encode(static_cast<double>(value));
  switch (scalar) {
    case Scalar::boolean: return value != 0 ? 1 : 0;
    case Scalar::f32: return std::bit_cast<std::uint32_t>(static_cast<float>(value));
    case Scalar::f64: return std::bit_cast<std::uint64_t>(static_cast<double>(value));
    default: break;
  }
  if (std::isnan(value)) return 0;
  value = std::clamp(value, lowest(Scalar::i64), highest(Scalar::u64));
  return value < 0 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(value)) : static_cast<std::uint64_t>(value);
}

template <class T>
std::uint64_t read_as(const std::byte* at) {
  T value{};
  std::memcpy(&value, at, sizeof value);
  return value;
}

}  // namespace

std::size_t size_of(Scalar scalar) {
  constexpr std::array<std::size_t, 15> sizes{1, 1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4, 8, 1, 1};
  return sizes.at(static_cast<std::size_t>(scalar));
}

bool is_real(Scalar scalar) { return scalar >= Scalar::f16; }

bool is_signed(Scalar scalar) {
  return is_real(scalar) || scalar == Scalar::i8 || scalar == Scalar::i16 || scalar == Scalar::i32 ||
         scalar == Scalar::i64;
}

Number highest(Scalar scalar) {
  if (const auto small = small_float(scalar)) return small->decode(small->largest());
  switch (scalar) {
    case Scalar::boolean: return 1;
    case Scalar::f32: return std::numeric_limits<float>::max();
    case Scalar::f64: return std::numeric_limits<double>::max();
    default:
      return static_cast<Number>(~std::uint64_t{0} >> (64 - (8 * size_of(scalar)) + (is_signed(scalar) ? 1 : 0)));
  }
}

Number lowest(Scalar scalar) {
  if (is_real(scalar)) return -highest(scalar);
  return is_signed(scalar) ? -highest(scalar) - 1 : 0;
}

void store(Scalar scalar, Number value, std::byte* at) {
  const std::uint64_t bits = bits_of(scalar, value);
  std::memcpy(at, &bits, size_of(scalar));
}

std::uint64_t load_bits(Scalar scalar, const std::byte* at) {
  switch (size_of(scalar)) {
    case 1: return read_as<std::uint8_t>(at);
    case 2: return read_as<std::uint16_t>(at);
    case 4: return read_as<std::uint32_t>(at);
    default: return read_as<std::uint64_t>(at);
  }
}

Number load(Scalar scalar, const std::byte* at) {
  const std::uint64_t bits = load_bits(scalar, at);
  if (const auto small = small_float(scalar)) return small->decode(bits);
  switch (scalar) {
    case Scalar::f32: return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    case Scalar::f64: return std::bit_cast<double>(bits);
    default: break;
  }
  if (!is_signed(scalar)) return static_cast<Number>(bits);
  const std::size_t unused = 64 - (8 * size_of(scalar));
  return static_cast<Number>(static_cast<std::int64_t>(bits << unused) >> unused);
}

std::uint64_t numbers_in(const Layout& layout) {
  std::uint64_t count = 0;
  for (const Field& field : layout.fields) count += field.count;
  return count;
}

}  // namespace warpmeter
