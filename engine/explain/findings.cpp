#include "explain/findings.hpp"

#include <algorithm>
#include <ranges>

#include "explain/rules/causes.hpp"
#include "explain/rules/measured.hpp"
#include "explain/trials.hpp"

namespace warpmeter::explain {
namespace {

bool counts_are_due(const Subject& subject) {
  const Point& point = *subject.row->point;
  return !point.counts_missing && !point.executed && !point.ptx_executed;
}

/// A variant that is known to be wrong has no speed worth explaining. One that only disagrees may be right.
bool is_worth_explaining(const Subject& subject) {
  const OutputVerdict& output = subject.row->output;
  return !output.yardstick && (!output.is_wrong() || output.disputed);
}

bool is_of_outputs(FindingId id) {
  return id == FindingId::outputs_differ || id == FindingId::race || id == FindingId::out_of_bounds;
}

/// The first few, with room for each kind.
std::vector<Finding> most_important(std::vector<Finding> found) {
  constexpr std::size_t few = 4;
  // What voids the times goes first, and what explains the gap before what only qualifies it.
  const auto urgency = [](FindingId id) {
    if (id == FindingId::replay_differs) return -1;
    if (id == FindingId::throttled) return 0;
    if (is_of_outputs(id)) return 1;
    return id == FindingId::bad_values || id == FindingId::unexplained ? 3 : 2;
  };
  std::ranges::stable_sort(found, {}, [&](const Finding& each) { return std::pair(each.kind, urgency(each.id)); });
  std::vector<Finding> kept;
  for (Finding& finding : found) {
    const auto of_its_kind = std::ranges::count(kept, finding.kind, &Finding::kind);
    // The last place is kept for a limit, unless that would leave fewer than two causes.
    const bool first_limit = finding.kind == FindingKind::limit && of_its_kind == 0;
    const bool needed = finding.kind == FindingKind::misleads || finding.kind == FindingKind::remark ||
                        finding.kind == FindingKind::headroom ||
                        (finding.kind == FindingKind::cause && of_its_kind < 2);
    if (needed || kept.size() < (first_limit ? few : few - 1)) kept.push_back(std::move(finding));
  }
  return kept;
}

/// Any of these can come from a launch that the kernel was not written for.
void doubt_the_guess(Finding& finding) {
  const bool is_fault = is_of_outputs(finding.id) || finding.id == FindingId::bad_values ||
                        finding.id == FindingId::work_removed || finding.id == FindingId::unequal_work;
  if (!is_fault || finding.kind != FindingKind::misleads) return;
  if (finding.id == FindingId::race) finding.title = "Its result varies on the guessed launch";
  finding.text += " The launch and the arguments are guesses, so this need not be the kernel's fault.";
  finding.advice = "Check the guesses first. If they are right: " + finding.advice;
}

void take_share_from_trial(Finding& finding) {
  if (finding.measured || !finding.share_of_gap || !finding.trial || !finding.trial->gap_closed) return;
  finding.share_of_gap = std::clamp(*finding.trial->gap_closed, 0.0, 1.0);
  finding.measured = true;
}

class FindingSearch {
 public:
  FindingSearch(const Result& result, const Comparison& comparison, std::vector<Work> work)
      : result_(&result), comparison_(&comparison), subjects_(subjects_of(result, comparison, std::move(work))) {
    const auto baseline = std::ranges::find_if(subjects_, [&](const Subject& each) { return is_baseline(each); });
    if (baseline != subjects_.end()) baseline_ = &*baseline;
  }

  std::vector<Finding> run() {
    add(throttled(*result_, *comparison_));
    for (const Subject& subject : subjects_) look_at(subject);
    const std::vector<Pair> pairs = gaps();
    for (const Pair& pair : pairs) explain_gap(pair, &pair == pairs.data());
    if (!are_steps()) {
      explain_wrong_gaps();
      compare_outputs_and_code();
    }
    if (!subjects_.empty() && std::ranges::all_of(subjects_, &Subject::counted)) name_limits(pairs.empty());
    find_headroom();
    std::ranges::move(last_, std::back_inserter(found_));
    std::vector<Finding> findings = most_important(std::move(found_));
    for (Finding& finding : findings) {
      drop_impossible_remedy(finding);
      if (comparison_->guessed) doubt_the_guess(finding);
      finding.trial = trial_of(*result_, *comparison_, finding);
      take_share_from_trial(finding);
      name_launches(finding);
    }
    return findings;
  }

 private:
  [[nodiscard]] bool are_steps() const { return comparison_->kind == GroupKind::steps; }

  void drop_impossible_remedy(Finding& finding) const {
    const auto& remedy = finding.remedy;
    if (remedy && (remedy->flags || remedy->launch) && is_prebuilt(*row_of(finding.variants.front()).variant))
      finding.remedy.reset();
  }

  [[nodiscard]] bool is_baseline(const Subject& subject) const {
    return comparison_->baseline && subject.row == &comparison_->rows[*comparison_->baseline];
  }

  [[nodiscard]] const Row& row_of(const std::string& name) const {
    return *std::ranges::find(comparison_->rows, name, [](const Row& row) { return row.variant->name; });
  }

  /// What is wrong with an output, where the finding is about that.
  [[nodiscard]] std::string fault_of(const Finding& finding) const {
    if (!is_of_outputs(finding.id) || finding.kind != FindingKind::misleads) return {};
    const auto wrong =
        std::ranges::find_if(finding.variants, [&](const auto& name) { return row_of(name).output.is_wrong(); });
    return row_of(*wrong).output.reason;
  }

  /// Says which of several launches the evidence is from.
  void name_launches(Finding& finding) const {
    const bool of_whole = finding.id == FindingId::throttled || finding.id == FindingId::replay_differs ||
                          finding.id == FindingId::overlap;
    if (of_whole || (finding.evidence.empty() && finding.places.empty())) return;
    for (const std::string& name : {finding.variants.front(), finding.against}) {
      // An output may have been held against a variant that is hidden.
      const auto row = std::ranges::find(comparison_->rows, name, [](const Row& each) { return each.variant->name; });
      const Variant* variant = row == comparison_->rows.end() ? nullptr : row->variant;
      if (variant == nullptr || variant->launches.empty()) continue;
      const bool all_listed = !variant->launch_code.empty();
      finding.text += fmt::format(" {} is {} launches: its times and {} are of all, and its {} are of the longest, {}.",
                                  in_quotes(name), variant->launches.size(), all_listed ? "counts" : "totals",
                                  all_listed ? "registers and grid" : "lines, registers, grid and counts by kind",
                                  in_quotes(variant->kernel));
      if (all_listed && name == finding.variants.front() && !finding.places.empty()) {
        const std::size_t launch = finding.places.front().launch;
        finding.text +=
            fmt::format(" The first line shown is in launch {}, {}.", launch + 1, in_quotes(variant->launches[launch]));
      }
    }
  }

  /// One finding of each id, which names every variant that it holds for.
  void add(Found found) {
    if (!found) return;
    // Scattered loads and scattered stores are told apart, and so are two ways of being wrong.
    const auto same = std::ranges::find_if(found_, [&](const Finding& each) {
      if (each.id != found->id) return false;
      if (each.id == FindingId::replay_differs) return each.title == found->title;
      if (!fault_of(each).empty() || !fault_of(*found).empty()) return fault_of(each) == fault_of(*found);
      return each.title == found->title || each.kind != found->kind || each.kind == FindingKind::limit;
    });
    if (same == found_.end()) {
      found_.push_back(std::move(*found));
      return;
    }
    const bool other_twins = same->id == FindingId::same_code && same->variants.front() != found->variants.front();
    if (same->kind != found->kind || (same->kind == FindingKind::limit && same->title != found->title) || other_twins)
      return;
    for (const std::string& name : found->variants) {
      if (std::ranges::count(same->variants, name) == 0) same->variants.push_back(name);
    }
  }

  [[nodiscard]] Finding* found_for(FindingId id, const Subject& subject) {
    const auto found = std::ranges::find_if(found_, [&](const Finding& each) {
      return each.id == id && std::ranges::count(each.variants, subject.row->variant->name) > 0;
    });
    return found == found_.end() ? nullptr : &*found;
  }

  void look_at(const Subject& subject) {
    add(replay_differs(*comparison_, subject));
    add(overlap(subject));
    if (!are_steps()) add(does_nothing(subject));
    add(debug_build(subject));
    add(bad_values(subject));
    if (result_->device) {
      add(cache_resident(*result_, subject));
    } else if (!is_debug_build(*subject.row->variant)) {
      add(static_fp64(subject));
      add(static_local_memory(subject));
    }
  }

  /// Each variant against the baseline, the widest gap first; then those in between against the fastest.
  [[nodiscard]] std::vector<Pair> gaps() const {
    if (are_steps() || baseline_ == nullptr || !result_->device || baseline_->row->output.is_wrong()) return {};
    std::vector<Pair> pairs;
    const Subject* fastest = baseline_;
    for (const Subject& each : subjects_) {
      if (!is_worth_explaining(each)) continue;
      if (each.row->by_time == stats::Verdict::slower) pairs.push_back({result_, &each, baseline_});
      if (each.row->by_time == stats::Verdict::faster) pairs.push_back({result_, baseline_, &each});
      if (each.ns() < fastest->ns()) fastest = &each;
    }
    std::ranges::stable_sort(pairs, std::greater(), [](const Pair& pair) { return pair.slow->ns() / pair.fast->ns(); });
    for (const Subject& each : subjects_) {
      if (is_worth_explaining(each) && each.row->by_time == stats::Verdict::faster && each.ns() > 1.25 * fastest->ns())
        pairs.push_back({result_, &each, fastest});
    }
    return pairs;
  }

  /// Whether a finding about one of the two alone already explains the gap. It then learns its rival.
  bool explained_by(FindingId id, const Subject& holder, const Subject& other) {
    Finding* finding = found_for(id, holder);
    if (finding == nullptr || found_for(id, other) != nullptr) return false;
    if (finding->against.empty() && finding->variants.front() == holder.row->variant->name)
      finding->against = other.row->variant->name;
    return true;
  }

  void explain_gap(const Pair& pair, bool widest) {
    const Subject& slow = *pair.slow;
    const Subject& fast = *pair.fast;
    if (explained_by(FindingId::work_removed, fast, slow) || explained_by(FindingId::debug_build, slow, fast) ||
        explained_by(FindingId::cache_resident, fast, slow))
      return;
    if (found_for(FindingId::work_removed, fast) != nullptr) return;
    if (!keeps_details(*result_, comparison_->point) || counts_are_due(slow) || counts_are_due(fast) ||
        same_code(slow, fast))
      return;

    if (Found misleading = missing_work(pair)) {
      add(std::move(misleading));
    } else {
      const Causes causes = pair.is_comparable() ? causes_of(pair) : Causes();
      find_causes(pair, causes.ranked(), widest);
      if (widest) std::ranges::copy(causes.cleared | std::views::take(2), std::back_inserter(last_));
    }
  }

  /// Of a wrong variant, only the work that it leaves out is named.
  void explain_wrong_gaps() {
    if (baseline_ == nullptr || !keeps_details(*result_, comparison_->point)) return;
    for (const Subject& each : subjects_) {
      if (is_worth_explaining(each) || !each.row->by_time || each.row->output.yardstick) continue;
      const Pair pair = each.ns() > baseline_->ns() ? Pair{result_, &each, baseline_} : Pair{result_, baseline_, &each};
      if (!explained_by(FindingId::work_removed, *pair.fast, *pair.slow)) add(missing_work(pair));
    }
  }

  [[nodiscard]] static Found missing_work(const Pair& pair) {
    if (!pair.is_comparable()) return std::nullopt;
    Found removed = work_removed(pair);
    return removed ? removed : unequal_work(pair);
  }

  void find_causes(const Pair& pair, std::vector<Finding> causes, bool widest) {
    // Starting its blocks alone may take longer than all of the faster variant.
    const bool outrun = causes.empty() && pair.slow->bounds.share(Resource::launch) * pair.slow->ns() > pair.fast->ns();
    if (Found launch = outrun ? launch_bound(*pair.slow, 0.7) : launch_bound(*pair.slow)) {
      launch->against = pair.fast->row->variant->name;
      if (volume(pair.slow->shape().grid) < 1.2 * volume(pair.fast->shape().grid)) launch->reason.clear();
      std::erase_if(causes, [](const Finding& cause) { return !cause.measured && cause.id != FindingId::occupancy; });
      add(std::move(launch));
    } else if (causes.empty() && !pair.fast->is_yardstick() && (widest || pair.slow->ns() > 1.25 * pair.fast->ns())) {
      causes.push_back(unexplained(pair));
    }
    for (Finding& cause : causes) add(std::move(cause));
  }

  void compare_outputs_and_code() {
    const auto is_removed = [&](const Subject& each) { return found_for(FindingId::work_removed, each) != nullptr; };
    for (auto each = subjects_.begin(); each != subjects_.end(); ++each) {
      // That removed work gives other outputs needs no saying.
      if (is_removed(*each)) continue;
      const auto rival = std::ranges::find(subjects_, each->row->output.against,
                                           [](const Subject& other) { return other.row->variant; });
      add(wrong_output(*each, rival == subjects_.end() ? nullptr : &*rival));
      if (baseline_ != nullptr) add(rounding_differs(*each, *baseline_));
      for (auto other = std::next(each); other != subjects_.end(); ++other) add(same_code(*each, *other));
    }
  }

  void name_limits(bool no_gap) {
    if (no_gap && std::ranges::all_of(subjects_, [](const Subject& each) { return launch_bound(each).has_value(); })) {
      for (const Subject& subject : subjects_) add(launch_bound(subject));
      return;
    }
    std::vector<Finding> fault = are_steps() ? std::vector<Finding>{} : shared_fault(*result_, subjects_);
    for (Finding& each : fault) add(std::move(each));
    if (!fault.empty()) return;
    std::vector<const Subject*> by_time;
    by_time.reserve(subjects_.size());
    for (const Subject& subject : subjects_) by_time.push_back(&subject);
    std::ranges::stable_sort(by_time, {}, &Subject::ns);
    // Of rivals the winner matters most, and of steps the longest.
    if (are_steps()) std::ranges::reverse(by_time);
    for (const Subject* subject : by_time) {
      if (found_for(FindingId::work_removed, *subject) == nullptr && !subject->is_yardstick() &&
          !subject->row->output.is_wrong())
        add(limit_of(*result_, *subject));
    }
  }

  /// Of rivals for the winner, and of steps for the longest.
  void find_headroom() {
    const Subject* chosen = nullptr;
    for (const Subject& each : subjects_) {
      if (!each.counted() || !each.row->output.may_win() || found_for(FindingId::work_removed, each) != nullptr)
        continue;
      if (chosen == nullptr || (each.ns() > chosen->ns()) == are_steps()) chosen = &each;
    }
    if (chosen == nullptr || !cut_side(*chosen) || launch_bound(*chosen)) return;
    Found next = headroom(*result_, *chosen, limit_of(*result_, *chosen));
    if (!next) return;
    // What was measured replaces the estimate of the same fault.
    std::erase_if(found_, [&](const Finding& each) {
      return each.kind != FindingKind::cause && each.id == next->id && each.title == next->title &&
             each.variants == next->variants;
    });
    last_.push_back(std::move(*next));
  }

  const Result* result_;
  const Comparison* comparison_;
  std::vector<Subject> subjects_;
  const Subject* baseline_ = nullptr;
  std::vector<Finding> found_;
  std::vector<Finding> last_;  ///< Headroom and cleared suspects, which may have the id of another finding.
};

}  // namespace

bool keeps_details(const Result& result, std::size_t point) { return is_detailed(point, point_count(result.axes)); }

std::vector<Finding> findings_of(const Result& result, const Comparison& comparison) {
  return findings_of(result, comparison, work_of(comparison));
}

std::vector<Finding> findings_of(const Result& result, const Comparison& comparison, std::vector<Work> work) {
  if (is_table(result.experiment)) return {};
  return FindingSearch(result, comparison, std::move(work)).run();
}

}  // namespace warpmeter::explain
