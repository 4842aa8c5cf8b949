#include "explain/tuning.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "explain/figures.hpp"
#include "explain/output_status.hpp"
#include "stats/interval.hpp"
#include "text/strings.hpp"

namespace warpmeter::explain {
namespace {

Side side_at(const Result& round, std::size_t variant, std::size_t point) {
  return {&round.variants[variant], &round.variants[variant].points[point]};
}

/// The verdicts on the standard and on the other, with no third party to vote.
std::vector<OutputVerdict> judge_pair(const Result& round, std::size_t standard, std::size_t other, std::size_t point) {
  return judge_outputs(round, std::array{side_at(round, standard, point), side_at(round, other, point)}, 0);
}

class Elector {
 public:
  explicit Elector(const Result& round) : round_(&round), faults_(round.variants.size()) {
    for (std::size_t point = 0; point < point_count(round.axes); ++point) {
      std::vector<Side> sides;
      sides.reserve(round.variants.size());
      for (std::size_t i = 0; i < round.variants.size(); ++i) sides.push_back(side_at(round, i, point));
      const std::vector<OutputVerdict> verdicts = judge_outputs(round, sides, 0);
      for (std::size_t i = 0; i < sides.size(); ++i) {
        const OutputVerdict& verdict = verdicts[i];
        // Configurations of one kernel may share a mistake, so their number accuses nobody.
        const bool has_evidence =
            verdict.is_wrong() &&
            (verdict.fault != OutputFault::values ||
             (verdict.check && (verdict.check->leaves_unwritten() || verdict.check->has_more_nans())));
        if (!sides[i].point->timing) faults_[i] = sides[i].point->error.value_or("It did not run.");
        if (has_evidence || verdict.yardstick) faults_[i] = verdict.reason + ".";
      }
    }
  }

  [[nodiscard]] Election elect(std::size_t witnesses) const {
    const std::vector<Variant>& variants = round_->variants;
    if (const auto found = std::ranges::find(variants, true, &Variant::reference); found != variants.end()) {
      const auto index = static_cast<std::size_t>(found - variants.begin());
      if (faults_[index].empty()) return {index};
      return {.doubt = fmt::format("The reference, {}, cannot be trusted: {} Mend it first.", in_quotes(found->name),
                                   faults_[index])};
    }
    std::vector<std::size_t> order;
    for (std::size_t i = 1; i < variants.size(); ++i) order.push_back(i);
    order.insert(order.begin() + static_cast<std::ptrdiff_t>(witnesses), 0);
    std::erase_if(order, [&](std::size_t i) { return !faults_[i].empty(); });
    const auto is_witness = [&](std::size_t i) { return i >= 1 && i <= witnesses; };
    for (const std::size_t candidate : order) {
      const auto confirms = [&](std::size_t other) {
        return other != candidate && status(candidate, other) == OutputStatus::agrees;
      };
      if (std::ranges::none_of(order, confirms)) continue;
      const auto objector = std::ranges::find_if(order, [&](std::size_t other) {
        return is_witness(other) && status(candidate, other) == OutputStatus::differs;
      });
      if (is_witness(candidate) || objector == order.end()) return {candidate};
      return {.doubt = fmt::format("The outputs of {} and {} disagree, and nothing shows which is right. Mend one, or "
                                   "mark the right one with reference = true.",
                                   in_quotes(variants[candidate].name), in_quotes(variants[*objector].name))};
    }
    return {};
  }

 private:
  /// The worst over all sizes.
  [[nodiscard]] OutputStatus status(std::size_t standard, std::size_t other) const {
    OutputStatus worst = OutputStatus::agrees;
    for (std::size_t point = 0; point < point_count(round_->axes); ++point) {
      const OutputStatus own = judge_pair(*round_, standard, other, point).back().status;
      if (worst != OutputStatus::differs && own != OutputStatus::agrees) worst = own;
    }
    return worst;
  }

  const Result* round_;
  std::vector<std::string> faults_;  ///< By variant, why it cannot be the standard.
};

stats::Interval interval_of(const Score& score) { return {score.time_ns, score.low_ns, score.high_ns}; }

bool is_finalist(const Tried& tried) { return std::ranges::all_of(tried.scores, &Score::finalist); }

}  // namespace

Election elect_standard(const Result& round, std::size_t witnesses) { return Elector(round).elect(witnesses); }

std::optional<Score> score_of(const Result& round, std::size_t variant, std::size_t point,
                              std::optional<std::size_t> standard) {
  const Side side = side_at(round, variant, point);
  const Point& facts = *side.point;
  if (const auto& error = facts.error ? facts.error : side.variant->error)
    return Score{.reason = *error, .digest = facts.digest};
  if (!facts.timing || !facts.check) return std::nullopt;
  const stats::Interval time = time_interval(*facts.timing, round.method);
  Score score{Standing::agrees, {}, time.value, std::max(time.low, time.value / 2), time.high, false, facts.digest};
  if (standard == variant) {
    const OutputVerdict alone = judge_outputs(round, std::array{side}, 0).front();
    if (alone.is_wrong())
      score = {Standing::differs, alone.reason, score.time_ns, score.low_ns, score.high_ns, false, score.digest};
    return score;
  }
  const OutputVerdict verdict = standard ? judge_pair(round, *standard, variant, point).back()
                                         : judge_outputs(round, std::array{side}, 0).front();
  if (verdict.status == OutputStatus::agrees) return score;
  score.standing = verdict.is_wrong() ? Standing::differs : Standing::unchecked;
  score.reason = standard || verdict.is_wrong() ? verdict.reason : "no other configuration confirms it";
  return score;
}

std::vector<const Tried*> ranking(const Tuning& tuning, std::size_t point) {
  std::vector<const Tried*> ranked;
  for (const Tried& tried : tuning.tried) {
    if (tried.scores[point].standing == Standing::agrees) ranked.push_back(&tried);
  }
  std::ranges::stable_sort(ranked, {}, [&](const Tried* each) {
    return std::pair(!each->scores[point].finalist, each->scores[point].time_ns);
  });
  return ranked;
}

std::vector<const Tried*> ties(const Tuning& tuning, std::size_t point) {
  std::vector<const Tried*> tied = ranking(tuning, point);
  if (tied.empty()) return tied;
  const stats::Interval best = interval_of(tied.front()->scores[point]);
  tied.erase(tied.begin());
  std::erase_if(tied, [&](const Tried* each) {
    const Score& score = each->scores[point];
    return !score.finalist || stats::judge(stats::ratio_interval(interval_of(score), best), stats::default_tolerance) ==
                                  stats::Verdict::slower;
  });
  return tied;
}

std::vector<SingleChoice> single_choices(const Tuning& tuning) {
  std::vector<SingleChoice> choices;
  for (const Tried& tried : tuning.tried) {
    if (std::ranges::count(tried.scores, Standing::agrees, &Score::standing) == std::ssize(tried.scores))
      choices.push_back({&tried});
  }
  const std::size_t points = choices.empty() ? 0 : choices.front().tried->scores.size();
  for (std::size_t point = 0; point < points; ++point) {
    const double best = ranking(tuning, point).front()->scores[point].time_ns;
    for (SingleChoice& choice : choices) {
      const double loss = choice.tried->scores[point].time_ns / best;
      choice.mean_loss *= std::pow(loss, 1 / static_cast<double>(points));
      choice.worst_loss = std::max(choice.worst_loss, loss);
    }
  }
  std::ranges::stable_sort(
      choices, {}, [](const SingleChoice& each) { return std::pair(!is_finalist(*each.tried), each.mean_loss); });
  return choices;
}

std::vector<Influence> influences(const Tuning& tuning) {
  const std::vector<SingleChoice> choices = single_choices(tuning);
  std::vector<Influence> all;
  for (const Axis& axis : tuning.axes) {
    std::map<Expression, double> least;
    for (const SingleChoice& each : choices) {
      const Configuration& own = each.tried->configuration;
      if (own.of != choices.front().tried->configuration.of || !own.choice.contains(axis.name)) continue;
      double& known = least.try_emplace(own.choice.at(axis.name), each.mean_loss).first->second;
      known = std::min(known, each.mean_loss);
    }
    if (least.size() < 2) continue;
    const auto [best, worst] = std::ranges::minmax_element(least, {}, [](const auto& entry) { return entry.second; });
    all.push_back({axis.name, worst->second / best->second, worst->first});
  }
  std::ranges::stable_sort(all, std::greater(), &Influence::ratio);
  return all;
}

std::size_t tried_count(const Tuning& tuning) {
  return static_cast<std::size_t>(
      std::ranges::count_if(tuning.tried, [](const Tried& each) { return !each.configuration.choice.empty(); }));
}

}  // namespace warpmeter::explain
