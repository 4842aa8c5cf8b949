#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "explain/figures.hpp"
#include "explain/output_status.hpp"
#include "stats/interval.hpp"

namespace warpmeter::explain {

/// How a person looks at a result. None of it needs another run.
struct Choices {
  std::map<std::string, std::string>
      baselines;  ///< By group. Otherwise the first variant that ran, and is neither wrong nor a yardstick.
  std::set<VariantKey> hidden;
  double tolerance = stats::default_tolerance;

  bool operator==(const Choices&) const = default;
};

/// One variant in a comparison. It points into the Result.
struct Row {
  std::size_t index = 0;  ///< In Result::variants.
  const Variant* variant = nullptr;
  const Point* point = nullptr;  ///< Never null: an empty one stands in where nothing was planned.
  Figures figures;
  std::optional<stats::Interval> ratio;   ///< Its time over the baseline's.
  std::optional<stats::Verdict> verdict;  ///< None for a wrong variant or a yardstick, or against a wrong baseline.
  std::optional<stats::Verdict> by_time;  ///< What it would be if the outputs did not matter.
  OutputVerdict output;
  std::vector<OutputCheck> outputs;   ///< Against the baseline.
  std::vector<OutputCheck> accuracy;  ///< Against the reference variant.

  [[nodiscard]] Side side() const { return {variant, point}; }
  /// Of one of its launches, or of the longest. Null where it did not compile.
  [[nodiscard]] const CodePtr& code(std::size_t launch) const { return variant->code_at(*point, launch); }
  [[nodiscard]] const CodePtr& code() const { return code(variant->main_launch()); }
  [[nodiscard]] const std::optional<std::string>& error() const { return point->error ? point->error : variant->error; }
};

/// The variants of one group at one point.
struct Comparison {
  std::string group;
  std::size_t point = 0;
  std::vector<Row> rows;
  std::optional<std::size_t> baseline;   ///< In `rows`.
  std::optional<std::size_t> reference;  ///< In `rows`.
  bool slowed = false;                   ///< Whether the SM clock was low or unsteady.
  /// Steps have no ratios, verdicts or checks against each other. Their `baseline` is only the first that ran.
  GroupKind kind = GroupKind::rivals;
  std::string reason;    ///< Why these stand together, where the experiment says.
  bool guessed = false;  ///< Whether the launch and the arguments are still as Warpmeter guessed them.

  /// Of the rows that have a time.
  [[nodiscard]] double total_ns() const;
};

/// Whether the .toml still has a guess as it was proposed.
bool holds_guesses(const Bundle& bundle);

Comparison compare(const Result& result, const std::string& group, std::size_t point, const Choices& choices = {});

/// Every group at every point.
std::vector<Comparison> compare_all(const Result& result, const Choices& choices = {});

}  // namespace warpmeter::explain
