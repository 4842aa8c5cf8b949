#include "ptx/probes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace warpmeter::ptx {
namespace {

constexpr std::size_t word_bytes = sizeof(std::uint64_t);
constexpr std::size_t cache_line_words = 16;
constexpr std::size_t most_rows = 2048;
constexpr std::size_t most_words = 1 << 19;

/// Additions to one address queue up, so the warps are spread over rows of counters by where they run.
std::string row_choice(std::size_t rows, std::size_t row_words) {
  return fmt::format(R"(
.reg .b64 %warpmeter_row;
.reg .b32 %warpmeter_below;
{{ .reg .b32 %warpmeter_sm, %warpmeter_slot;
mov.u32 %warpmeter_below, %lanemask_lt;
mov.u32 %warpmeter_sm, %smid;
mov.u32 %warpmeter_slot, %warpid;
mad.lo.u32 %warpmeter_slot, %warpmeter_sm, 67, %warpmeter_slot;
and.b32 %warpmeter_slot, %warpmeter_slot, {};
mov.u64 %warpmeter_row, {};
mad.wide.u32 %warpmeter_row, %warpmeter_slot, {}, %warpmeter_row; }}
)",
                     rows - 1, ProbedPtx::variable, row_words * word_bytes);
}

constexpr std::string_view leader_choice = R"({ .reg .b32 %warpmeter_mask, %warpmeter_lanes;
.reg .b64 %warpmeter_sum;
.reg .pred %warpmeter_adds;
activemask.b32 %warpmeter_mask;
and.b32 %warpmeter_lanes, %warpmeter_mask, %warpmeter_below;
setp.eq.u32 %warpmeter_adds, %warpmeter_lanes, 0;
)";

/// The lanes that sit out are counted, not those that work: mostly there are none, and nothing is added.
std::string add_idle_lanes(std::size_t word) {
  return fmt::format(R"(popc.b32 %warpmeter_lanes, %warpmeter_lanes;
setp.ne.and.u32 %warpmeter_adds, %warpmeter_lanes, 0, %warpmeter_adds;
cvt.u64.u32 %warpmeter_sum, %warpmeter_lanes;
@%warpmeter_adds red.global.add.u64 [%warpmeter_row+{}], %warpmeter_sum; }}
)",
                     word * word_bytes);
}

std::string block_probe(std::size_t word) {
  return fmt::format(
      "{}@%warpmeter_adds red.global.add.u64 [%warpmeter_row+{}], 1;\nnot.b32 %warpmeter_lanes, %warpmeter_mask;\n{}",
      leader_choice, word * word_bytes, add_idle_lanes(word + 1));
}

std::string guard_probe(std::string_view guard, std::size_t word) {
  const bool negated = guard.starts_with('!');
  return fmt::format("{}vote.sync.ballot.b32 %warpmeter_lanes, {}{}, %warpmeter_mask;\n{}", leader_choice,
                     negated ? "" : "!", guard.substr(negated ? 1 : 0), add_idle_lanes(word));
}

/// A branch's guard shows in the counts of the blocks after it, and nothing may part a call from its arguments.
bool guard_is_counted(const Statement& instruction) {
  return !instruction.guard.empty() && !instruction.is("bra call");
}

}  // namespace

ProbedPtx::ProbedPtx(Statements module, std::span<const Code> kernels)
    : registers_(std::ranges::min_element(kernels, {}, &Code::registers)->registers) {
  functions_ = functions_of(module);
  std::erase_if(functions_, [&](const Function& function) {
    return function.kernel && std::ranges::find(kernels, function.symbol, &Code::symbol) == kernels.end();
  });
  for (std::size_t i = 0; i < functions_.size(); ++i) {
    if (functions_[i].kernel) kernels_.push_back(functions_[i].symbol);
    for (const Block& block : functions_[i].blocks) probe(i, block, module);
  }
  row_words_ = ((row_words_ / cache_line_words) + 1) * cache_line_words;
  rows_ = std::bit_floor(std::clamp<std::size_t>(most_words / row_words_, 1, most_rows));
  for (const Function& function : functions_) module[function.opening].text += row_choice(rows_, row_words_);
  declare_words(module, variable, words());
  text_ = print(module);
}

void ProbedPtx::probe(std::size_t function, const Block& block, Statements& module) {
  const std::size_t block_word = row_words_;
  row_words_ += 2;
  for (const Place& place : block) {
    Statement& instruction = module[place.statement];
    instructions_.push_back(instruction);
    Site& site = sites_.emplace_back(Site{function, place.line, block_word});
    if (!guard_is_counted(instruction)) continue;
    site.disabled_word = row_words_++;
    instruction.text.insert(0, guard_probe(instruction.guard, *site.disabled_word));
  }
  module[block.front().statement].text.insert(0, block_probe(block_word));
}

std::vector<Executions> ProbedPtx::executions(std::span<const std::uint64_t> words) const {
  std::vector<std::uint64_t> sums(row_words_);
  for (std::size_t row = 0; row < rows_; ++row) {
    for (std::size_t i = 0; i < row_words_; ++i) sums[i] += words[(row * row_words_) + i];
  }
  std::vector<Executions> all;
  all.reserve(sites_.size());
  for (const Site& site : sites_) {
    const std::uint64_t warps = sums[site.block_word];
    const std::uint64_t threads = (32 * warps) - sums[site.block_word + 1];
    all.push_back({warps, threads, threads - (site.disabled_word ? sums[*site.disabled_word] : 0)});
  }
  return all;
}

std::vector<Executions> ProbedPtx::by_line(const std::string& kernel, std::span<const Executions> executions) const {
  std::vector<std::optional<std::size_t>> first_lines(functions_.size());
  std::size_t lines = 0;
  for (const Function* function : reached_from(kernel, functions_)) {
    first_lines[static_cast<std::size_t>(function - functions_.data())] = lines;
    lines += function->lines.size();
  }
  std::vector<Executions> each(lines);
  for (std::size_t i = sites_.size(); i-- > 0;) {
    if (const auto first = first_lines[sites_[i].function]) each[*first + sites_[i].line] = executions[i];
  }
  return each;
}

}  // namespace warpmeter::ptx
