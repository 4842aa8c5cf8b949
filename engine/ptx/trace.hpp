#pragma once

#include <array>

#include "ptx/program.hpp"

/// Passes that make a program note what it does, with no permission for counters. Each adds one device variable, to be
/// read after one launch.
namespace warpmeter::ptx {

enum class Watched : std::uint8_t { address, divisor, result };

/// A register that a trace follows.
struct Watch {
  std::size_t site = 0;
  Watched what = Watched::address;

  auto operator<=>(const Watch&) const = default;
};

/// One execution by one warp: the value in each lane that took part.
using WarpValues = std::array<std::optional<std::uint64_t>, 32>;
using Traces = std::map<Watch, std::vector<WarpValues>>;

/// Keeps some late executions of each watch, in a few warps from all over the grid, within a fixed size.
class Tracer {
 public:
  static constexpr std::string_view variable = "warpmeter_trace";

  explicit Tracer(std::vector<Watch> watches);

  [[nodiscard]] Statements traced(const Program& program) const;
  [[nodiscard]] std::size_t words() const;
  [[nodiscard]] Traces read(std::span<const std::uint64_t> words) const;

 private:
  std::vector<Watch> watches_;
  std::size_t warps_;
};

struct BlockSpan {
  std::uint64_t start_ns = 0;
  std::uint64_t end_ns = 0;
  std::uint64_t sm = 0;
};

constexpr std::string_view block_spans_variable = "warpmeter_block_spans";

/// Each of that many blocks fills in its BlockSpan.
Statements with_block_spans(const Program& program, std::uint64_t blocks);

}  // namespace warpmeter::ptx
