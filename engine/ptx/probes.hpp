#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/counts.hpp"
#include "ptx/functions.hpp"

namespace warpmeter::ptx {

/// A copy of a module's PTX in which some kernels, and all device functions, count their basic blocks.
class ProbedPtx {
 public:
  /// The device variable that the probes add to: 64-bit words, to be zeroed before a launch and read after it.
  static constexpr std::string_view variable = "warpmeter_probe_counts";

  /// Another pass may have rewritten the statements. They are counted as they were before.
  ProbedPtx(Statements module, std::span<const Code> kernels);
  ProbedPtx(std::string_view ptx, std::span<const Code> kernels) : ProbedPtx(parse(ptx), kernels) {}

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const std::vector<std::string>& kernels() const { return kernels_; }
  /// The fewest that any of the original kernels uses.
  [[nodiscard]] std::uint32_t registers() const { return registers_; }
  [[nodiscard]] std::size_t words() const { return rows_ * row_words_; }

  /// Every instruction that is counted, those reached only through a pointer included.
  [[nodiscard]] const Statements& instructions() const { return instructions_; }
  /// Beside instructions(), from the variable's contents.
  [[nodiscard]] std::vector<Executions> executions(std::span<const std::uint64_t> words) const;
  /// Puts those beside one kernel's Code::ptx. A line of several instructions gets the count of its first.
  [[nodiscard]] std::vector<Executions> by_line(const std::string& kernel,
                                                std::span<const Executions> executions) const;

 private:
  /// Where an instruction stands, and which words of a row count it.
  struct Site {
    std::size_t function = 0;
    std::size_t line = 0;
    std::size_t block_word = 0;  ///< The warps that entered. The next word holds their inactive lanes.
    std::optional<std::size_t> disabled_word;
  };

  void probe(std::size_t function, const Block& block, Statements& module);

  std::vector<std::string> kernels_;
  std::uint32_t registers_;
  std::vector<Function> functions_;
  Statements instructions_;
  std::vector<Site> sites_;  ///< Beside `instructions_`.
  std::size_t row_words_ = 0;
  std::size_t rows_ = 0;
  std::string text_;
};

}  // namespace warpmeter::ptx
