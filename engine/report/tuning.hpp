#pragma once

#include "model/result.hpp"
#include "report/table.hpp"

/// What a search found. Each needs a result that has a tuning.
namespace warpmeter::report {

/// The winner, or why there is none.
std::string tuning_headline(const Result& result, std::size_t point);

/// "Tried 40 of 72 configurations (56%)."
std::string tuning_progress(const Tuning& tuning);

/// Sentences on how much was tried, what was wrong, the best single choice and the parameters that matter.
std::vector<std::string> tuning_notes(const Result& result);

struct RankedTable {
  Table table;
  std::vector<const Tried*> tried;  ///< Beside its rows.
};

/// The right ones from the fastest, then the wrong, the unchecked and the failed: at most `most` of each,
/// and the starting point.
RankedTable configurations_table(const Result& result, std::size_t point, std::size_t most);
/// The best configuration for each problem size.
Table sizes_table(const Result& result);

/// The flags with which `run` measures the best single choice. Empty where there is none, or it has the experiment's
/// values.
std::string winner_flags(const Result& result);
/// The same in a sentence.
std::string flags_note(const Result& result);

/// All of that for a terminal.
std::string tuning_text(const Result& result);

}  // namespace warpmeter::report
