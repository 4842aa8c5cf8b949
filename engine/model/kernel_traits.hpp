#pragma once

#include <compare>
#include <cstdint>
#include <map>

namespace warpmeter {

/// A pointer among a kernel's parameters. Its variables count as further parameters.
struct PointerSite {
  std::size_t parameter = 0;
  std::uint64_t offset = 0;
  auto operator<=>(const PointerSite&) const = default;
};

/// What the code may do through a pointer. One that it passes on, or stores, may be used for anything.
struct PointerAccess {
  bool loads = false;
  bool stores = false;
  bool updates = false;  ///< By atomics.

  [[nodiscard]] bool reads() const { return loads || updates; }
  [[nodiscard]] bool writes() const { return stores || updates; }
  bool operator==(const PointerAccess&) const = default;
};

/// From the finest. TF32 has the digits of half.
enum class Precision : std::uint8_t { f64, f32, f16, bf16, f8 };

/// What the output check needs to know of a kernel's code.
struct KernelTraits {
  std::map<PointerSite, PointerAccess> memory;
  Precision rounds_to = Precision::f64;
  Precision adds_in = Precision::f64;
  Precision takes = Precision::f64;  ///< The coarsest that it only widens.
  bool approximates = false;         ///< It uses the special-function unit's sine, exponential or logarithm.
  bool real_atomics = false;
  bool shuffles = false;
  bool barriers = false;
  bool uses_atomic_results = false;
  bool stores_atomic_results = false;

  /// Without PTX, anything may happen through any pointer.
  [[nodiscard]] PointerAccess access(PointerSite site) const {
    const auto known = memory.find(site);
    return known == memory.end() ? PointerAccess{.loads = true, .stores = true} : known->second;
  }
};

}  // namespace warpmeter
