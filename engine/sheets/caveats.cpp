#include "sheets/caveats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "explain/output_wording.hpp"
#include "explain/replay.hpp"
#include "explain/wording.hpp"
#include "sheets/mix.hpp"
#include "text/strings.hpp"

namespace warpmeter::sheets {
namespace {

using Remark = std::function<std::string(const explain::Row&)>;

void add_by_remark(const explain::Comparison& comparison, const Remark& remark_on, std::string_view lead,
                   std::vector<std::string>& sentences) {
  std::vector<std::pair<std::string, std::vector<std::string>>> remarks;
  for (const explain::Row& row : comparison.rows) {
    const std::string remark = remark_on(row);
    if (remark.empty()) continue;
    auto found = std::ranges::find_if(remarks, [&](const auto& entry) { return entry.first == remark; });
    if (found == remarks.end()) found = remarks.insert(found, {remark, {}});
    found->second.push_back(in_quotes(row.variant->name));
  }
  for (const auto& [remark, names] : remarks) {
    sentences.push_back(fmt::format(
        "{}{}: {}", lead,
        names.size() > 3 ? fmt::format("{} and {} more", names.front(), names.size() - 1) : joined(names, ", "),
        remark));
  }
}

}  // namespace

std::string counts_caveat(const Result& result) {
  if (!result.method.counters_missing) return {};
  return (counts_ptx(result) ? "Counts are of PTX, which hides spills and the cost of a division. "
                             : "Instruction counts are static: each counts once, however often it ran. ") +
         *result.method.counters_missing;
}

std::string guess_caveat(const Result& result) {
  const auto failed_on_gpu = [](const Variant& variant) {
    return variant.code &&
           std::ranges::any_of(variant.points, [](const Point& point) { return point.error && !point.illegal; });
  };
  if (!explain::holds_guesses(result.experiment) || std::ranges::none_of(result.variants, failed_on_gpu)) return {};
  return "The launch and the arguments are guesses, so a failure need not be the kernel's fault. Check them first.";
}

std::vector<std::string> gaps_in(const Result& result, const explain::Comparison& comparison) {
  std::vector<std::string> sentences;
  if (result.method.other_load) sentences.push_back(*result.method.other_load);
  add_by_remark(
      comparison,
      [](const explain::Row& row) {
        if (explain::is_not_replayed(*row.point)) return "Not replayed. " + *row.error();
        if (row.error()) return *row.error();
        if (row.code() && row.code()->sass_missing) return *row.code()->sass_missing;
        return row.point->counts_missing.value_or("");
      },
      "", sentences);
  if (std::string caveat = guess_caveat(result); !caveat.empty()) sentences.push_back(std::move(caveat));
  if (result.method.counters_missing) sentences.push_back(counts_caveat(result));
  return sentences;
}

std::vector<std::string> output_remarks(const explain::Comparison& comparison) {
  std::vector<std::string> sentences;
  add_by_remark(
      comparison,
      [](const explain::Row& row) {
        if (row.output.is_wrong() || row.output.unlike || row.output.yardstick) return explain::outputs_text(row);
        return explain::match_of(row.outputs) == explain::Match::rounding ? explain::describe(row.outputs) : "";
      },
      "Outputs of ", sentences);
  return sentences;
}

std::vector<Printout> printouts_of(const Result& result) {
  std::vector<Printout> printouts;
  if (!result.program_output.empty())
    printouts.push_back({"The program printed (times that it took itself include the capture)", result.program_output});
  for (const Variant& variant : result.variants) {
    const auto printing =
        std::ranges::find_if(variant.points, [](const Point& point) { return !point.printed.empty(); });
    // A kernel's lines are among the program's, until it is edited.
    if (printing != variant.points.end() && !contains(result.program_output, printing->printed))
      printouts.push_back({in_quotes(variant.name) + " printed", printing->printed});
  }
  return printouts;
}

}  // namespace warpmeter::sheets
