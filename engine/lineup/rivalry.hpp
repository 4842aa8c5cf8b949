#pragma once

#include <set>

#include "lineup/series.hpp"

namespace warpmeter::lineup {

/// Tells whether two units that do not feed each other do the same job, on a problem of the same size.
class Rivalry {
 public:
  /// Learns from `all` which arguments are sizes, and which buffers serve for several.
  Rivalry(std::span<const Series> all, const os::PageReader& pages);

  /// A clause that says why they are rivals; empty if they are not.
  [[nodiscard]] std::string_view between(const Unit& a, const Unit& b) const;

 private:
  void note_sizes(const Unit& larger, const Unit& smaller);
  [[nodiscard]] std::optional<std::uint64_t> extent_of(const Touch& output) const;
  [[nodiscard]] bool write_as_much(const Touch& own, const Touch& other) const;
  [[nodiscard]] bool sizes_differ(const Unit& a, const Touch& own, const Unit& b, const Touch& other) const;
  [[nodiscard]] std::string_view by_output(const Unit& a, const Touch& own, const Unit& b, const Touch& other) const;

  const os::PageReader* pages_;
  std::set<std::string> size_names_;
  std::set<std::pair<std::uint64_t, std::uint64_t>> reused_;  ///< Outputs for several sizes, by address and length.
  bool several_sizes_ = false;
};

}  // namespace warpmeter::lineup
