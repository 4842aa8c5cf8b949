// How two numbers are compared. The check's kernels and the host share this text, and NVRTC has no headers.
#ifndef WARPMETER_MEASURE_NUMBERS_HPP
#define WARPMETER_MEASURE_NUMBERS_HPP

#ifdef __CUDACC__
#define WARPMETER_SHARED __device__ inline
#else
#include <cstring>
#define WARPMETER_SHARED inline
#endif

namespace warpmeter::measure::numbers {

using u64 = unsigned long long;

enum class Kind : unsigned { unsigned_integer, signed_integer, half, bfloat16, e4m3, e5m2, real };

struct Format {
  unsigned size = 1;
  Kind kind = Kind::unsigned_integer;
};

/// Numbers in memory: `run` side by side, then the next `run` a `stride` of bytes on. At address 0 all are 0.
struct View {
  u64 address = 0;
  u64 count = 0;
  u64 run = 1;
  u64 stride = 1;
  Format format;
};

struct Limit {
  double atol = 0;
  double rtol = 0;
  bool of_first = false;  ///< Whether rtol is a share of the first number, and not of the smaller.
};

struct Gap {
  bool differs = false;
  bool beyond = false;
  bool nan_on_one_side = false;
  u64 ulp = 0;  ///< For integers, the plain difference.
  double absolute = 0;
  double relative = 0;
};

// The kernels start from zeros and only ever raise a field, so the least of something is kept as its complement.

struct Survey {
  u64 nans;
  u64 infinities;
  u64 values;    ///< A sum of hashes, to which 0 adds nothing.
  u64 ordinary;  ///< Neither 0 nor so large as to be a marker.
  double ordinary_magnitude;
  u64 changed;
  u64 extent;
  double total;
  double magnitude;
  u64 greatest_key;
  u64 not_least_key;
};

struct Tally {
  u64 differing;
  u64 beyond;
  u64 nan_mismatches;
  u64 poisoned;
  u64 not_first_differing;
  u64 not_first_beyond;
  u64 not_first_poisoned;
  u64 max_ulp;
  u64 max_absolute_key;
  u64 max_relative_key;
  u64 histogram[65];
};

template <class To, class From>
WARPMETER_SHARED To same_bits(From from) {
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

constexpr double largest_finite = 1.7976931348623157e308;

WARPMETER_SHARED double absolute(double value) { return value < 0 ? -value : value; }
WARPMETER_SHARED bool is_finite(double value) { return absolute(value) <= largest_finite; }
WARPMETER_SHARED bool is_nan(double value) { return !(absolute(value) >= 0); }
WARPMETER_SHARED bool is_integer(Format format) { return format.kind <= Kind::signed_integer; }

/// Keys are in the order of their values.
WARPMETER_SHARED u64 key_of(double value) {
  const auto bits = same_bits<u64>(value);
  return bits >> 63 != 0 ? ~bits : bits | (u64{1} << 63);
}

WARPMETER_SHARED double from_key(u64 key) { return same_bits<double>(key >> 63 != 0 ? key << 1 >> 1 : ~key); }

WARPMETER_SHARED long long sign_extended(u64 bits, unsigned size) {
  return static_cast<long long>(bits << (64 - (8 * size))) >> (64 - (8 * size));
}

WARPMETER_SHARED double value_of(u64 bits, Format format) {
  // E5M2 is the upper byte of a half.
  const auto word = static_cast<unsigned>(format.kind == Kind::e5m2 ? bits << 8 : bits);
  switch (format.kind) {
    case Kind::unsigned_integer: return static_cast<double>(bits);
    case Kind::signed_integer: return static_cast<double>(sign_extended(bits, format.size));
    case Kind::bfloat16: return same_bits<float>(word << 16);
    case Kind::e4m3: {
      const unsigned special = (word & 0x7f) == 0x7f ? 0x7f800000 : 0;
      return 0x1p120 * same_bits<float>(((word & 0x80) << 24) | ((word & 0x7f) << 20) | special);
    }
    case Kind::e5m2:
    case Kind::half: {
      const unsigned special = (word & 0x7c00) == 0x7c00 ? 0x7f800000 : 0;
      return 0x1p112 * same_bits<float>(((word & 0x8000) << 16) | ((word & 0x7fff) << 13) | special);
    }
    default: return format.size == 4 ? same_bits<float>(word) : same_bits<double>(bits);
  }
}

/// How many representable values apart two floating-point numbers of `bytes` bytes are, given their bits.
/// The two zeros are 0 apart. Neither may be NaN.
WARPMETER_SHARED u64 ulp_distance(u64 a, u64 b, unsigned bytes) {
  const u64 sign = u64{1} << ((8 * bytes) - 1);
  const u64 size_a = a & (sign - 1);
  const u64 size_b = b & (sign - 1);
  if (((a ^ b) & sign) != 0) return size_a + size_b;
  return size_a > size_b ? size_a - size_b : size_b - size_a;
}

/// Exact, where doubles would round integers of 64 bits.
WARPMETER_SHARED u64 integer_distance(u64 a, Format first, u64 b, Format second) {
  const auto ordered = [](u64 bits, Format format) {
    const bool is_signed = format.kind == Kind::signed_integer;
    return (is_signed ? static_cast<u64>(sign_extended(bits, format.size)) : bits) ^
           (is_signed || format.size < 8 ? u64{1} << 63 : 0);
  };
  const u64 x = ordered(a, first);
  const u64 y = ordered(b, second);
  return x > y ? x - y : y - x;
}

/// Two NaNs are equal, and so are the two zeros. Between two types of real, ULP are float's.
WARPMETER_SHARED Gap gap_between(u64 a, Format first, u64 b, Format second, Limit limit) {
  const bool alike = first.size == second.size && first.kind == second.kind;
  if (alike && a == b) return {};
  const double x = value_of(a, first);
  const double y = value_of(b, second);
  if (is_nan(x) || is_nan(y)) return is_nan(x) && is_nan(y) ? Gap{} : Gap{true, true, true};
  Gap gap;
  gap.absolute = x == y ? 0 : absolute(x - y);
  if (is_integer(first) && is_integer(second)) {
    gap.ulp = integer_distance(a, first, b, second);
    gap.absolute = static_cast<double>(gap.ulp);
  } else if (alike) {
    gap.ulp = ulp_distance(a, b, first.size);
  } else {
    gap.ulp = ulp_distance(same_bits<unsigned>(static_cast<float>(x)), same_bits<unsigned>(static_cast<float>(y)), 4);
  }
  if (gap.absolute == 0) return {};
  const bool first_smaller = absolute(x) < absolute(y);
  gap.differs = true;
  gap.relative = is_finite(gap.absolute) ? gap.absolute / absolute(first_smaller ? y : x) : 1;
  gap.beyond = !is_finite(gap.absolute) ||
               gap.absolute > limit.atol + (limit.rtol * absolute(limit.of_first || first_smaller ? x : y));
  return gap;
}

}  // namespace warpmeter::measure::numbers

#endif
