#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

namespace warpmeter::capture {

/// Chooses the launches that are worth saving memory for: those that may find other data than the ones before. Its
/// memory is bounded, however long the program runs.
class RepeatFilter {
 public:
  /// With the same arguments, and after the same other work.
  static constexpr std::uint32_t most_alike = 6;
  /// Of one kernel in one shape. After these, one is saved each time that their number has doubled.
  static constexpr std::uint32_t most_of_a_family = 48;
  static constexpr std::uint32_t most_shapes = 32;
  /// Past half of these, only a family's first two are saved.
  static constexpr std::uint32_t most_in_all = 1024;

  enum class Choice : std::uint8_t { repeat, save, save_as_new };

  /// A copy or a fill, of whatever kind `key` stands for.
  void note_other_work(std::uint64_t key) { work_since(key); }
  /// `kernel`, `family` and `arguments` are keys, of which the last two are CapturedLaunch's.
  Choice consider(std::uint64_t kernel, std::uint64_t family, std::uint64_t arguments);
  /// Whether to save all launches in a range of this name that has just begun.
  bool wants_range(const std::string& name);

  void note_saved() { ++saved_; }
  [[nodiscard]] bool is_full() const { return saved_ >= most_in_all; }

 private:
  struct Family {
    std::uint64_t last_arguments = 0;
    std::uint64_t occasions = 0;  ///< Launches that were more than a plain repeat.
    std::uint32_t saved = 0;
    std::map<std::uint64_t, std::uint32_t> alike;
  };

  /// A key for the set of what ran since this last did, which it now does again; 0 if nothing ran.
  std::uint64_t work_since(std::uint64_t key);

  std::vector<std::uint64_t> recent_;  ///< Distinct kinds of work, the latest first.
  std::unordered_map<std::uint64_t, Family> families_;
  std::unordered_map<std::uint64_t, std::uint32_t> shapes_;  ///< By kernel.
  std::map<std::string, std::uint64_t> ranges_;
  std::uint32_t saved_ = 0;
};

}  // namespace warpmeter::capture
