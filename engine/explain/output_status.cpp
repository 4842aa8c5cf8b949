#include "explain/output_status.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "explain/comparison.hpp"
#include "explain/output_wording.hpp"
#include "text/strings.hpp"
#include "text/units.hpp"

namespace warpmeter::explain {
namespace {

bool writes_output(const Point& point) { return std::ranges::any_of(point.outputs, &Output::written); }

OutputVerdict faulted(OutputFault fault, std::string reason) {
  return {OutputStatus::differs, fault, std::move(reason)};
}

std::optional<OutputVerdict> launch_fault(const Result& result, const Side& side) {
  for (const OutputCheck& check : check_own_launch(result, side)) {
    if (check.match != Match::wrong || check.other->facts->variation != Variation::none) continue;
    if (OutputCheck{check.other, check.output, {}, {}, check.difference}.leaves_unwritten()) continue;
    // With no data to cover, each thread does its own work, and more threads do more.
    const bool lost_some = check.leaves_unwritten() && check.other->filled() == check.other->count;
    if (side.point->check->inputs.empty() && !lost_some) continue;
    OutputVerdict verdict = faulted(
        OutputFault::launch, "at this launch " + describe(check) + ", unlike at " + side.point->check->own_launch);
    verdict.check = check;
    return verdict;
  }
  return std::nullopt;
}

std::optional<OutputVerdict> own_fault(const Result& result, const Side& side) {
  for (const Output& output : side.point->outputs) {
    if (!output.facts || is_working_memory(*side.point, output)) continue;
    const OutputFacts& facts = *output.facts;
    if (!facts.outside.empty())
      return faulted(OutputFault::out_of_bounds, "it reads outside " + in_quotes(facts.outside));
    if (facts.variation == Variation::race) {
      const std::string what = output.count == 1 ? in_quotes(output.name) + " changes"
                                                 : fmt::format("{} of {} elements of {} change", grouped(facts.varying),
                                                               grouped(output.count), in_quotes(output.name));
      // Blocks that a guess lets overlap do the same.
      const std::string_view cause = holds_guesses(result.experiment) ? "" : "it races, and ";
      return faulted(OutputFault::race, fmt::format("{}{} from launch to launch", cause, what));
    }
    if (facts.left_over)
      return faulted(OutputFault::left_over,
                     "its result depends on what an earlier kernel left in " + in_quotes(output.name));
  }
  return std::nullopt;
}

/// The input that all its outputs equal; empty if they do not.
std::string copied_input(const Point& point) {
  std::string input;
  for (const Output& output : point.outputs) {
    if (!output.written) continue;
    if (!output.facts || output.facts->copy_of.empty()) return {};
    input = output.facts->copy_of;
  }
  return input;
}

/// What can be said of a variant's outputs with nothing to hold them against.
std::string lone_remark(const Point& point) {
  for (const Output& output : point.outputs) {
    if (output.written && output.facts && output.facts->unwritten.value_or(0) > 0 && !output.facts->partial) {
      return fmt::format("in {}, {}", in_quotes(output.name),
                         unwritten_text(*output.facts->unwritten, output.count, output.facts->first_unwritten));
    }
  }
  return {};
}

class OutputJudge {
 public:
  OutputJudge(const Result& result, std::span<const Side> sides, std::size_t baseline)
      : result_(&result), sides_(sides), verdicts_(sides.size()) {
    for (std::size_t i = 0; i < sides.size(); ++i) {
      if (!set_aside(i)) open_.push_back(i);
    }
    for (std::size_t i = 0; i < sides.size(); ++i) {
      if (verdicts_[i].fault == OutputFault::launch) weigh_changed_output(i);
    }
    std::ranges::stable_partition(open_, [&](std::size_t i) { return i == baseline; });
    std::ranges::stable_partition(open_, [&](std::size_t i) { return sides[i].variant->reference; });
  }

  std::vector<OutputVerdict> run() {
    find_yardsticks();
    std::erase_if(open_, [&](std::size_t i) {
      if (sides_[i].variant->check.expect != Expect::different) return false;
      verdicts_[i].reason = "it differs on purpose";
      return true;
    });
    for (const std::size_t i : open_) join_a_cluster(i);
    rank_clusters();
    for (const Cluster& cluster : clusters_) judge(cluster);
    for (const std::size_t i : open_) qualify(i);
    return std::move(verdicts_);
  }

 private:
  /// Variants that agree with the first of them.
  struct Cluster {
    std::vector<std::size_t> members;
    std::size_t votes = 0;
    bool suspect = false;  ///< Against another cluster, it has elements that are unwritten or NaN.
  };

  /// A large group has differences only against its first few.
  static constexpr std::size_t most_standards = 16;

  [[nodiscard]] std::span<const Cluster> standards() const {
    return std::span(clusters_).first(std::min(clusters_.size(), most_standards));
  }

  [[nodiscard]] std::vector<OutputCheck> checks(std::size_t own, std::size_t other) const {
    return check_outputs(*result_, sides_[own], sides_[other]);
  }

  bool set_aside(std::size_t i) {
    const auto& [variant, point] = sides_[i];
    if (variant->error || point->error || !point->timing) {
      verdicts_[i].reason = "it did not run";
    } else if (auto changed = launch_fault(*result_, sides_[i])) {
      verdicts_[i] = std::move(*changed);
    } else if (auto verdict = own_fault(*result_, sides_[i])) {
      verdicts_[i] = std::move(*verdict);
    } else if (point->outputs.empty()) {
      verdicts_[i].reason = point->check ? "it writes no output" : "this result holds no output of it";
    } else {
      return false;
    }
    return true;
  }

  /// The launch changed this variant's output, and a rival may have that same output all along. If elements were lost,
  /// the rival lacks them too. Otherwise it shows that the experiment's own launch was the unsuitable one.
  void weigh_changed_output(std::size_t changed) {
    const bool lost_elements = verdicts_[changed].check->leaves_unwritten();
    bool confirmed = false;
    std::erase_if(open_, [&](std::size_t i) {
      if (sides_[i].variant->check.expect == Expect::different) return false;
      const Match match = match_of(checks(i, changed));
      confirmed = confirmed || match <= Match::rounding;
      if (!lost_elements || (match > Match::rounding && match != Match::other_order)) return false;
      verdicts_[i] = faulted(OutputFault::incomplete,
                             "its output is as incomplete as that of " + in_quotes(sides_[changed].variant->name));
      return true;
    });
    if (lost_elements || !confirmed) return;
    verdicts_[changed] = own_fault(*result_, sides_[changed]).value_or(OutputVerdict{});
    if (!verdicts_[changed].is_wrong()) open_.push_back(changed);
  }

  /// A rival that leaves much of the copy as it is may be a copy gone wrong.
  [[nodiscard]] bool computes_more_than(std::size_t rival, std::size_t copy) const {
    if (!writes_output(*sides_[rival].point) || !copied_input(*sides_[rival].point).empty()) return false;
    return std::ranges::none_of(checks(rival, copy), [](const OutputCheck& check) {
      return check.output->written && check.other->written &&
             (check.leaves_unwritten() || (check.difference && 4 * check.beyond() < check.difference->compared));
    });
  }

  void find_yardsticks() {
    std::vector<std::size_t> copies;
    std::ranges::copy_if(open_, std::back_inserter(copies),
                         [&](std::size_t i) { return !copied_input(*sides_[i].point).empty(); });
    if (copies.empty()) return;
    const auto others =
        std::ranges::count_if(open_, [&](std::size_t i) { return computes_more_than(i, copies.front()); });
    if (others == 0 || (others == 1 && votes_of(copies) > 1)) return;
    for (const std::size_t i : copies) {
      const CheckSpec& spec = sides_[i].variant->check;
      if (sides_[i].variant->reference || (spec.tolerance() && spec.expect != Expect::different)) continue;
      verdicts_[i] = {
          .reason = "it only copies " + in_quotes(copied_input(*sides_[i].point)) + ", so it is a yardstick",
          .yardstick = true};
      std::erase(open_, i);
    }
  }

  /// One kernel at several launches, or with a remedy, is one witness.
  [[nodiscard]] std::size_t votes_of(const std::vector<std::size_t>& members) const {
    std::set<std::pair<std::string_view, std::string_view>> kernels;
    for (const std::size_t i : members) kernels.emplace(sides_[i].variant->source, sides_[i].variant->kernel);
    return kernels.size();
  }

  void note(std::size_t i, std::size_t other, const std::vector<OutputCheck>& found) {
    verdicts_[i].against = sides_[other].variant;
    if (const OutputCheck* check = gravest(found)) verdicts_[i].check = *check;
    verdicts_[i].reason = match_of(found) == Match::identical ? "" : describe(found);
  }

  void join_a_cluster(std::size_t i) {
    // With a reference, agreeing with anyone else proves nothing.
    const std::size_t tried = !clusters_.empty() && has_reference(clusters_.front()) ? 1 : standards().size();
    for (Cluster& cluster : std::span(clusters_).first(tried)) {
      const std::vector<OutputCheck> found = checks(i, cluster.members.front());
      if (match_of(found) > Match::rounding) continue;
      cluster.members.push_back(i);
      note(i, cluster.members.front(), found);
      return;
    }
    clusters_.push_back({{i}});
  }

  [[nodiscard]] bool has_reference(const Cluster& cluster) const {
    return sides_[cluster.members.front()].variant->reference;
  }

  [[nodiscard]] static bool has_evidence(const std::vector<OutputCheck>& found) {
    return std::ranges::any_of(found, [](const OutputCheck& check) {
      return check.match == Match::wrong && (check.leaves_unwritten() || check.has_more_nans());
    });
  }

  void rank_clusters() {
    for (Cluster& cluster : clusters_) cluster.votes = votes_of(cluster.members);
    for (Cluster& cluster : clusters_) {
      cluster.suspect = std::ranges::any_of(standards(), [&](const Cluster& other) {
        if (&other == &cluster) return false;
        const std::vector<OutputCheck> found = checks(cluster.members.front(), other.members.front());
        // Several that leave the same elements alone may do so on purpose.
        const bool outvotes = cluster.votes > other.votes && std::ranges::none_of(found, &OutputCheck::has_more_nans);
        return has_evidence(found) && !outvotes;
      });
    }
    std::ranges::stable_sort(
        clusters_, {}, [&](const Cluster& cluster) { return std::pair(!has_reference(cluster), cluster.suspect); });
  }

  [[nodiscard]] bool outranks(const Cluster& a, const Cluster& b) const {
    const auto rank = [&](const Cluster& cluster) {
      return std::tuple(has_reference(cluster), !cluster.suspect, cluster.votes);
    };
    return rank(a) == rank(b) ? &a < &b : rank(a) > rank(b);
  }

  /// The best cluster that outranks this one and contradicts it.
  [[nodiscard]] const Cluster* accuser_of(const Cluster& cluster) const {
    const Cluster* best = nullptr;
    for (const Cluster& other : standards()) {
      if (&other == &cluster || !outranks(other, cluster) || (best != nullptr && !outranks(other, *best))) continue;
      if (match_of(checks(cluster.members.front(), other.members.front())) == Match::wrong) best = &other;
    }
    return best;
  }

  void judge(const Cluster& cluster) {
    if (const Cluster* accuser = accuser_of(cluster)) {
      blame(cluster, *accuser);
      return;
    }
    const bool is_first = &cluster == clusters_.data();
    for (const std::size_t i : cluster.members) {
      OutputVerdict& verdict = verdicts_[i];
      if (cluster.members.size() > 1) verdict.status = OutputStatus::agrees;
      if (is_first) continue;
      const std::size_t standard = clusters_.front().members.front();
      const std::vector<OutputCheck> found = checks(i, standard);
      const Match match = match_of(found);
      if (match == Match::wrong) continue;
      verdict.unlike = match > Match::unknown;
      if (cluster.members.size() > 1 && !verdict.unlike) continue;
      // On other inputs, agreeing with a peer is all that can be asked.
      if (match != Match::other_inputs) verdict.status = OutputStatus::unchecked;
      note(i, standard, found);
      if (found.empty() || gravest(found)->match == Match::scratch)
        verdict.reason = "it shares no output with " + in_quotes(sides_[standard].variant->name);
    }
  }

  void blame(const Cluster& cluster, const Cluster& accuser) {
    // Kernels that round alike agree, however far rounding carries them, so then their number proves nothing.
    const std::vector<OutputCheck> between = checks(cluster.members.front(), accuser.members.front());
    const OutputCheck& worst = *gravest(between);
    const bool outvoted = accuser.votes > cluster.votes && worst.output->facts && worst.sensitive_sides() == 0;
    const bool disputed = !has_reference(accuser) && cluster.suspect == accuser.suspect && !outvoted;
    for (const std::size_t i : cluster.members) {
      const std::vector<OutputCheck> found = checks(i, accuser.members.front());
      note(i, accuser.members.front(), match_of(found) == Match::wrong ? found : between);
      verdicts_[i].status = OutputStatus::differs;
      verdicts_[i].fault = OutputFault::values;
      verdicts_[i].disputed = disputed;
    }
    for (const std::size_t i : accuser.members) verdicts_[i].disputed = verdicts_[i].disputed || disputed;
  }

  /// Takes back an `agrees` that rests on too little, and gives each `unchecked` its reason.
  void qualify(std::size_t i) {
    OutputVerdict& verdict = verdicts_[i];
    const Point& point = *sides_[i].point;
    if (verdict.is_wrong()) return;
    std::string doubt;
    if (!point.check) {
      doubt = "this result is from before the output check";
    } else if (point.check->cut_short) {
      doubt = "it faulted or hung with other bytes around its data, so it may read outside a buffer";
    } else if (std::ranges::any_of(point.outputs,
                                   [](const Output& each) { return each.written && each.nans == each.count; })) {
      doubt = "all of an output is NaN";
    }
    if (!doubt.empty()) verdict.status = OutputStatus::unchecked;
    if (!doubt.empty() && !verdict.unlike) verdict.reason = doubt;
    if (verdict.reason.empty()) verdict.reason = lone_remark(point);
    if (!verdict.reason.empty() || verdict.status == OutputStatus::agrees) return;
    verdict.reason = sides_.size() == 1 ? "there is no rival to compare it with" : "no rival confirms it";
  }

  const Result* result_;
  std::span<const Side> sides_;
  std::vector<OutputVerdict> verdicts_;
  std::vector<std::size_t> open_;  ///< Those still to be judged, the standard first.
  std::vector<Cluster> clusters_;
};

}  // namespace

std::vector<OutputVerdict> judge_outputs(const Result& result, std::span<const Side> sides, std::size_t baseline) {
  return OutputJudge(result, sides, baseline).run();
}

}  // namespace warpmeter::explain
