#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/named_enum.hpp"

namespace warpmeter {

enum class Scalar : std::uint8_t { boolean, i8, u8, i16, u16, i32, u32, i64, u64, f16, bf16, f32, f64, e4m3, e5m2 };
constexpr auto enum_names(Scalar) {
  return spelled("bool", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64", "half", "bfloat16",
                 "float", "double", "fp8-e4m3", "fp8-e5m2");
}

/// Holds every 64-bit integer and every double exactly.
using Number = long double;

std::size_t size_of(Scalar scalar);
bool is_real(Scalar scalar);
bool is_signed(Scalar scalar);
Number lowest(Scalar scalar);
Number highest(Scalar scalar);

/// Reals round to nearest; integers drop the fraction and wrap.
void store(Scalar scalar, Number value, std::byte* at);
Number load(Scalar scalar, const std::byte* at);
/// The value's bits, zero-extended.
std::uint64_t load_bits(Scalar scalar, const std::byte* at);

/// The type of real that some bytes of unknown type look like an array of; nothing where they look like integers.
std::optional<Scalar> likely_real(std::span<const std::byte> sample);

/// A run of numbers inside a value.
struct Field {
  std::string path;  ///< ".x", ".inner.n", or empty for a plain scalar.
  std::uint64_t offset = 0;
  Scalar scalar = Scalar::u8;
  std::uint64_t count = 1;

  bool operator==(const Field&) const = default;
};

/// A C++ type, flattened to the numbers in it.
struct Layout {
  std::string name;
  std::uint64_t size = 0;
  std::vector<Field> fields;
  bool holds_pointers = false;

  bool operator==(const Layout&) const = default;
};

/// How many numbers one value holds.
std::uint64_t numbers_in(const Layout& layout);

/// A pointer that is a parameter, or a member of one.
struct PointerField {
  std::string path;
  std::uint64_t offset = 0;
  Layout pointee;

  bool operator==(const PointerField&) const = default;
};

struct Parameter {
  std::string name;  ///< Its position, where the source gives none.
  Layout type;
  std::vector<PointerField> pointers;

  bool operator==(const Parameter&) const = default;
};

/// A __device__ or __constant__ variable, as an array of `count` elements.
struct Symbol {
  std::string name;
  std::string linkage_name;
  Layout element;
  std::uint64_t count = 1;

  bool operator==(const Symbol&) const = default;
};

}  // namespace warpmeter
