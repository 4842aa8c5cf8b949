#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "capture/inject/driver.hpp"
#include "capture/recording.hpp"

namespace warpmeter::capture {

/// Where the program has ever been given memory, so that a pointer can be told from a number without asking the
/// driver, and the textures that lead to memory.
class Allocations {
 public:
  /// Takes note of a driver call that has succeeded.
  void observe(std::string_view function, const void* parameters);

  [[nodiscard]] bool may_hold(std::uint64_t word) const { return entry_for(word) != known_.end(); }
  /// One of the bytes' words for each allocation that they point into.
  [[nodiscard]] std::vector<std::uint64_t> pointers_in(std::string_view bytes) const;
  /// The live allocation at an address, with no contents yet.
  [[nodiscard]] std::optional<CapturedMemory> at(std::uint64_t address) const;

  /// The textures whose handles are among the launch's arguments. Throws InputError for one that cannot be replayed.
  [[nodiscard]] std::vector<Texture> textures_of(const CapturedLaunch& launch) const;

 private:
  struct Known {
    std::uint64_t end = 0;
    bool mapped = false;  ///< By cuMemMap, whose pieces side by side are one memory to the program.
  };
  using Table = std::map<std::uint64_t, Known>;

  void add(std::uint64_t address, std::uint64_t bytes, bool mapped = false);
  void observe_textures(std::string_view function, const void* parameters);
  [[nodiscard]] Table::const_iterator entry_for(std::uint64_t word) const;

  Table known_;
  std::map<std::uint64_t, std::optional<Texture>> textures_;  ///< Nothing for a surface, or a view in another format.
};

}  // namespace warpmeter::capture
