#pragma once

#include "model/trace.hpp"
#include "ptx/program.hpp"

namespace warpmeter::ptx {

/// Makes the first, a middle and the last warp of a grid write down their first accesses on each source line, and the
/// first basic blocks that they enter, within a fixed size. It adds one device variable, which must start as zeros.
class WarpLog {
 public:
  static constexpr std::string_view variable = "warpmeter_warp_log";

  /// The program must outlive it.
  explicit WarpLog(const Program& program);

  [[nodiscard]] Statements logging() const;
  [[nodiscard]] std::size_t words() const;

  struct Buffer {
    std::string name;
    std::uint64_t address = 0;
    std::uint64_t bytes = 0;
  };

  /// Global accesses outside `buffers`, as to the heap or through a generic pointer to the stack, are left out.
  [[nodiscard]] std::vector<TracedWarp> read(std::span<const std::uint64_t> words,
                                             std::span<const Buffer> buffers) const;

 private:
  [[nodiscard]] std::size_t warp_words() const;
  void read_path(std::span<const std::uint64_t> words, TracedWarp& warp) const;
  void read_accesses(std::span<const std::uint64_t> words, std::span<const Buffer> buffers, TracedWarp& warp) const;

  const Program* program_;
  std::vector<std::size_t> watched_;         ///< Sites.
  std::map<std::size_t, SourceLine> lines_;  ///< By the first site of each block: its commonest line.
};

}  // namespace warpmeter::ptx
