#pragma once

#include <optional>
#include <set>
#include <span>
#include <unordered_map>

#include "ptx/syntax.hpp"

/// What an instruction reads and writes.
namespace warpmeter::ptx {

inline bool is_bracketed(const std::string& operand) { return operand.starts_with('['); }

/// Says which registers may hold a value that was computed from each origin.
class DataFlow {
 public:
  void add(std::string_view from, const std::string& to) { targets_[std::string(from)].push_back(to); }

  [[nodiscard]] bool is_used(const std::string& name) const { return targets_.contains(name); }

  [[nodiscard]] std::set<std::string> reached_from(std::vector<std::string> open) const {
    std::set<std::string> reached(open.begin(), open.end());
    while (!open.empty()) {
      const auto found = targets_.find(open.back());
      open.pop_back();
      if (found == targets_.end()) continue;
      for (const std::string& target : found->second) {
        if (reached.insert(target).second) open.push_back(target);
      }
    }
    return reached;
  }

 private:
  std::unordered_map<std::string, std::vector<std::string>> targets_;
};

/// Its first operands.
std::span<const std::string> results_of(const Statement& instruction);
/// The rest of them.
std::span<const std::string> sources_of(const Statement& instruction);

/// Whether it does nothing but compute its results from its sources.
bool is_pure(const Statement& instruction);
bool is_real_literal(std::string_view operand);
/// Whether it is typical of the math library, whose functions are inlined and have no names left.
bool marks_math_function(const Statement& instruction);
bool is_long_division(const Statement& instruction);

enum class Space : std::uint8_t { global, shared, local, constant };

struct MemoryAccess {
  enum class Kind : std::uint8_t { load, store, atomic };

  Kind kind = Kind::load;
  Space space = Space::global;  ///< Also where it names none.
  std::uint32_t bytes = 0;      ///< For a thread; of a matrix, for a row.
  std::size_t operand = 0;      ///< Of its address. An asynchronous copy counts as its load.
};

/// Nothing for parameters, textures, bulk copies and all that is no access.
std::optional<MemoryAccess> access_of(const Statement& instruction);

/// As in [%rd1+8].
struct Address {
  std::string base;
  std::int64_t offset = 0;
  unsigned bits = 64;  ///< Of the base; 0 where that is no register.
};

}  // namespace warpmeter::ptx
