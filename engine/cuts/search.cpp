#include "cuts/search.hpp"

#include <algorithm>
#include <map>

#include "cuts/criteria.hpp"

namespace warpmeter::cuts {
namespace {

using enum CutKind;

/// A step is at least this share of the gap, or twice that if it is no fault in the code, and a change of time under
/// `noise` is none.
constexpr double least_step = 0.08;
constexpr double noise = 0.02;
/// A later kind goes before an earlier one only if it saves this much more of the gap.
constexpr double precedence = 0.2;
constexpr double clearly_more = 1.3;
constexpr std::size_t most_steps = 4;
constexpr std::size_t most_lines = 4;

template <class Suits>
Selection select(const CutStudy& study, const Suits& suits) {
  Selection chosen;
  for (std::uint32_t i = 0; i < study.suspects.size(); ++i) {
    if (suits(study.suspects[i])) chosen.push_back(i);
  }
  return chosen;
}

Selection of_kind(const CutStudy& study, CutKind kind) {
  return select(study, [&](const Suspect& each) { return each.kind == kind; });
}

double weight_of(const CutStudy& study, const Selection& selection) {
  double sum = 0;
  for (const std::uint32_t index : selection) sum += study.suspects[index].weight;
  return sum;
}

Selection united(const Selection& a, const Selection& b) {
  Selection both;
  std::ranges::set_union(a, b, std::back_inserter(both));
  return both;
}

/// One variant's times under its cuts.
class Runs {
 public:
  Runs(Side side, std::set<Selection>* wanted) : side_(side), wanted_(wanted) {}

  [[nodiscard]] std::optional<double> time(const Selection& cut) const {
    if (cut.empty()) return side_.ns;
    const auto run = std::ranges::find(side_.study->runs, cut, &CutRun::cut);
    if (run != side_.study->runs.end())
      return run->time_share ? std::optional(*run->time_share * side_.ns) : std::nullopt;
    if (wanted_ != nullptr) wanted_->insert(cut);
    return std::nullopt;
  }

  /// Shares a saving out by what each line saves on top of `base`; where that is not known, by weight.
  [[nodiscard]] std::vector<LineSaving> lines_of(const Saving& saving, const Selection& base) const {
    std::vector<LineSaving> lines;
    double sum = 0;
    for (const std::uint32_t suspect : std::span(saving.cut).first(std::min(saving.cut.size(), most_lines))) {
      const std::optional<double> before = time(base);
      const std::optional<double> after = time(united(base, {suspect}));
      sum += lines.emplace_back(suspect, before && after ? std::max(0.0, *before - *after) : 0).ns;
    }
    const bool by_weight = sum < 0.25 * saving.ns;
    if (by_weight) sum = weight_of(*side_.study, saving.cut);
    for (LineSaving& line : lines) {
      const Suspect& suspect = side_.study->suspects[line.suspect];
      line.ns = saving.ns * (by_weight ? suspect.weight : line.ns) / std::max(sum, 1e-9);
      line.alone = !suspect.on_other_lines && (!by_weight || lines.size() == 1);
    }
    std::ranges::stable_sort(lines, std::greater(), &LineSaving::ns);
    return lines;
  }

 private:
  Side side_;
  std::set<Selection>* wanted_;
};

/// A cut of the slower variant, and its like in the faster.
struct Candidate {
  CutKind kind = cached;
  std::array<Selection, 2> cuts;

  /// Faults with a name come first. What is left of the gap may then be more data or fewer warps, and last is waiting.
  [[nodiscard]] int tier() const { return kind == cached ? 2 : kind >= multiply_adds ? 1 : 0; }
};

class CandidateFinder {
 public:
  CandidateFinder(const CutStudy& slow, const CutStudy& fast) : slow_(&slow), fast_(&fast) {}

  std::vector<Candidate> find(bool memory_too) {
    for (const CutKind kind : all_values<CutKind>()) {
      const Candidate both{kind, {of_kind(*slow_, kind), of_kind(*fast_, kind)}};
      if (kind <= more_blocks && !both.cuts[0].empty() && sets_them_apart(both)) found_.push_back(both);
    }
    for (const std::uint32_t order : of_kind(*slow_, block_order)) {
      const auto is_same = [&](const Suspect& each) {
        return each.kind == block_order && each.subject == slow_->suspects[order].subject;
      };
      found_.push_back({block_order, {Selection{order}, select(*fast_, is_same)}});
    }
    // A rival whose blocks were not timed counts as even only if it surely fills the GPU.
    if (slow_->blocks && (fast_->blocks || fast_->resident_warps >= 16) &&
        is_less_even(slow_->blocks->evenness, fast_->blocks.value_or(BlockTimes{}).evenness))
      found_.push_back({even_blocks});
    const std::array excesses{
        excess_accesses(false, slow_->global_sectors - slow_->wasted_sectors,
                        fast_->global_sectors - fast_->wasted_sectors),
        excess_accesses(true, slow_->shared_turns - slow_->wasted_turns, fast_->shared_turns - fast_->wasted_turns)};
    // Tensor cores share each factor among the threads of a warp, so they spare loads as well as multiply-adds.
    if (const Selection products = of_kind(*slow_, multiply_adds);
        !products.empty() && fast_->tensor_instructions > 10 * slow_->tensor_instructions)
      found_.push_back({multiply_adds, {united(products, united(excesses[0], excesses[1])), {}}});
    if (!memory_too) return found_;
    for (const Selection& excess : excesses) {
      if (!excess.empty()) found_.push_back({dropped_access, {excess, {}}});
    }
    const Selection fewer = select(
        *fast_, [&](const Suspect& each) { return each.kind == fewer_warps && each.weight == slow_->resident_warps; });
    if (!fewer.empty()) found_.push_back({fewer_warps, {Selection{}, fewer}});
    if (const Selection own = of_kind(*slow_, cached); !own.empty())
      found_.push_back({cached, {own, of_kind(*fast_, cached)}});
    return found_;
  }

 private:
  /// A cost that both have alike explains nothing, however much its cut saves.
  [[nodiscard]] bool sets_them_apart(const Candidate& both) const {
    const double own = weight_of(*slow_, both.cuts[0]);
    const double rival = weight_of(*fast_, both.cuts[1]);
    // More accesses that are no more wasteful are traffic.
    const auto wastes_more = [&](double all, double rival_all) {
      return own > clearly_more * rival && own * (rival_all - rival) >= 1.2 * rival * (all - own);
    };
    switch (both.kind) {
      case atomics:
      case more_blocks: return true;
      // Where both compute in double, the precision is not what sets them apart.
      case fp64: return own > 4 * rival;
      case aliasing: return rival == 0;
      case more_warps: return fast_->resident_warps > clearly_more * slow_->resident_warps;
      case misaligned:
      case scattered: return wastes_more(slow_->global_sectors, fast_->global_sectors);
      case bank_conflicts: return wastes_more(slow_->shared_turns, fast_->shared_turns);
      // A second buffer halves the barriers too, and without them the warps would overlap their loads.
      case barriers: return own > (slow_->stages && fast_->stages ? 2.5 : clearly_more) * rival;
      default: return own > clearly_more * rival;
    }
  }

  /// Accesses for about as much as the slower usefully asks for beyond the faster, first where its buffers differ most.
  [[nodiscard]] Selection excess_accesses(bool in_shared, double all, double rival_all) const {
    double excess = all - rival_all;
    if (excess < 0.12 * all) return {};
    std::map<std::pair<std::string, bool>, double> beyond;
    const auto suits = [&](const Suspect& each) {
      return each.kind == dropped_access && each.subject.empty() == in_shared;
    };
    for (const auto& [study, sign] : {std::pair(slow_, 1), std::pair(fast_, -1)}) {
      for (const Suspect& each : study->suspects)
        beyond[{each.subject, each.stores}] += suits(each) ? sign * each.weight : 0;
    }
    Selection left = select(*slow_, suits);
    const auto excess_of = [&](std::uint32_t i) -> double& {
      return beyond[{slow_->suspects[i].subject, slow_->suspects[i].stores}];
    };
    std::ranges::stable_sort(left, std::greater(), [&](std::uint32_t i) { return excess_of(i); });
    Selection dropped;
    for (const std::uint32_t index : left) {
      const double weight = slow_->suspects[index].weight;
      if (std::min(excess, excess_of(index)) < 0.65 * weight) continue;
      excess -= weight;
      excess_of(index) -= weight;
      dropped = united(dropped, {index});
    }
    return excess < 0.6 * (all - rival_all) ? dropped : Selection{};
  }

  const CutStudy* slow_;
  const CutStudy* fast_;
  std::vector<Candidate> found_;
};

/// Both variants with some cuts taken.
struct Stage {
  std::array<Selection, 2> cuts;
  std::array<double, 2> ns{};
  double level = 0;  ///< What the slower would take if the faster had stayed as it was.
};

class PathFinder {
 public:
  PathFinder(Side slow, Side fast, bool memory_too, Wanted* wanted)
      : sides_{slow, fast},
        runs_{Runs(slow, wanted != nullptr ? wanted->data() : nullptr),
              Runs(fast, wanted != nullptr ? &wanted->back() : nullptr)},
        wanted_(wanted),
        open_(CandidateFinder(*slow.study, *fast.study).find(memory_too)) {}

  Path find() {
    std::vector<Selection> bases;
    while (path_.steps.size() < most_steps && now_.level - sides_[1].ns > least_step * gap_) {
      const std::vector<Candidate> next = choose();
      if (next.empty()) break;
      for (const Candidate& each : next) {
        bases.push_back(now_.cuts[0]);
        take(each);
      }
      if (next.back().kind == cached) break;
    }
    for (std::size_t i = 0; i < bases.size(); ++i) path_.steps[i].lines = runs_[0].lines_of(path_.steps[i], bases[i]);
    for (const Candidate& each : open_) settle(each);
    return path_;
  }

 private:
  [[nodiscard]] bool lacks_runs() const {
    return wanted_ != nullptr && !(wanted_->front().empty() && wanted_->back().empty());
  }

  [[nodiscard]] std::optional<Stage> after(const Stage& before, const Candidate& candidate) const {
    Stage stage = before;
    if (candidate.kind == even_blocks) {
      stage.level *= sides_[0].study->blocks->evenness / sides_[1].study->blocks.value_or(BlockTimes{}).evenness;
      return stage;
    }
    const Selection own = united(before.cuts[0], candidate.cuts[0]);
    const Selection rival = united(before.cuts[1], candidate.cuts[1]);
    const std::optional<double> own_ns = runs_[0].time(own);
    const std::optional<double> rival_ns = runs_[1].time(rival);
    if (!own_ns) return std::nullopt;
    std::tie(stage.cuts[0], stage.ns[0]) = std::tie(own, *own_ns);
    if (rival_ns && (candidate.kind == fewer_warps || *rival_ns < (1 - noise) * before.ns[1]))
      std::tie(stage.cuts[1], stage.ns[1]) = std::tie(rival, *rival_ns);
    // A cut that speeds both up by one factor explains nothing. Time spent waiting for memory is simply subtracted.
    if (candidate.kind == cached) {
      stage.level -= ((before.ns[0] - stage.ns[0]) - (before.ns[1] - stage.ns[1])) * before.level / before.ns[0];
    } else {
      stage.level *= stage.ns[0] / before.ns[0] * before.ns[1] / stage.ns[1];
    }
    return stage;
  }

  [[nodiscard]] double saved(const Stage& before, const std::optional<Stage>& stage) const {
    return stage ? before.level - std::max(stage->level, sides_[1].ns) : 0;
  }
  [[nodiscard]] double saved(const Candidate& candidate) const { return saved(now_, after(now_, candidate)); }
  [[nodiscard]] double threshold() const { return std::max(least_step * gap_, noise * sides_[0].ns); }

  /// One candidate; or two that save only together.
  [[nodiscard]] std::vector<Candidate> choose() const {
    std::vector<double> savings(open_.size());
    std::ranges::transform(open_, savings.begin(), [&](const Candidate& each) { return saved(each); });
    for (int tier = 0; tier <= 2 && !lacks_runs(); ++tier) {
      double most = 0;
      for (std::size_t i = 0; i < open_.size(); ++i) most = std::max(most, open_[i].tier() == tier ? savings[i] : 0);
      const double enough = std::max({threshold(), most - (precedence * gap_), 0.7 * most});
      for (std::size_t i = 0; i < open_.size(); ++i) {
        if (open_[i].tier() == tier && savings[i] >= enough &&
            (is_fault(open_[i].kind) || savings[i] >= 2 * least_step * gap_))
          return {open_[i]};
      }
      if (std::vector<Candidate> two = tier == 0 ? hiding_each_other() : std::vector<Candidate>(); !two.empty())
        return two;
    }
    return {};
  }

  [[nodiscard]] std::vector<Candidate> hiding_each_other() const {
    std::vector<Candidate> faults;
    std::ranges::copy_if(open_, std::back_inserter(faults),
                         [&](const Candidate& each) { return is_fault(each.kind) && after(now_, each); });
    faults.resize(std::min<std::size_t>(faults.size(), 4));
    std::vector<Candidate> best;
    double most = 2 * threshold();
    for (const Candidate& first : faults) {
      for (const Candidate& second : faults) {
        const double both = &first < &second ? saved(now_, after(*after(now_, first), second)) : 0;
        if (both <= most) continue;
        most = both;
        best = saved(first) >= saved(second) ? std::vector{first, second} : std::vector{second, first};
      }
    }
    return lacks_runs() ? std::vector<Candidate>() : best;
  }

  void take(const Candidate& candidate) {
    const std::optional<Stage> stage = after(now_, candidate);
    path_.steps.push_back({candidate.kind, candidate.cuts[0], std::max(0.0, saved(now_, stage)),
                           std::max(0.0, saved(start_, after(start_, candidate))),
                           stage && stage->ns[1] < 0.9 * now_.ns[1]});
    path_.settled.insert(candidate.kind);
    now_ = stages_.emplace_back(stage.value_or(now_));
    // These all spread the work over the GPU in their own way, and do not add up.
    const auto is_spreading = [](CutKind kind) {
      return kind == fewer_warps || (kind >= more_warps && kind <= even_blocks);
    };
    std::erase_if(open_, [&](const Candidate& each) {
      return (each.kind == candidate.kind && each.cuts == candidate.cuts) ||
             (is_spreading(each.kind) && is_spreading(candidate.kind));
    });
  }

  /// A cut that slows the kernel has added a cost of its own, and shows nothing. That of local memory always adds one:
  /// as many instructions as it removes.
  void settle(const Candidate& candidate) {
    const bool tells = is_fault(candidate.kind) && candidate.kind != local_memory;
    const std::optional<double> alone = tells ? runs_[0].time(candidate.cuts[0]) : std::nullopt;
    if (!alone || *alone > 1.05 * sides_[0].ns) return;
    path_.settled.insert(candidate.kind);
    // Another cost may have hidden it.
    const Runs known(sides_[0], nullptr);
    double most = 0;
    for (const Stage& stage : stages_)
      most = std::max(most, stage.ns[0] - known.time(united(stage.cuts[0], candidate.cuts[0])).value_or(stage.ns[0]));
    if (most < std::min(threshold(), 1.5 * noise * sides_[0].ns))
      path_.cleared.push_back({candidate.kind, candidate.cuts[0], most, most});
  }

  std::array<Side, 2> sides_;
  std::array<Runs, 2> runs_;
  Wanted* wanted_;
  std::vector<Candidate> open_;
  double gap_ = sides_[0].ns - sides_[1].ns;
  Stage start_{.ns = {sides_[0].ns, sides_[1].ns}, .level = sides_[0].ns};
  Stage now_ = start_;
  std::vector<Stage> stages_{start_};
  Path path_;
};

}  // namespace

Path path_between(Side slow, Side fast, bool memory_too, Wanted* wanted) {
  return PathFinder(slow, fast, memory_too, wanted).find();
}

std::vector<Saving> savings_of(Side side, std::set<Selection>* wanted) {
  const Runs runs(side, wanted);
  std::vector<Saving> savings;
  const auto add = [&](CutKind kind, const Selection& cut) {
    const std::optional<double> ns = cut.empty() ? std::nullopt : runs.time(cut);
    if (ns) savings.push_back({kind, cut, side.ns - *ns, side.ns - *ns});
  };
  for (const CutKind kind : all_values<CutKind>()) {
    if (kind <= more_blocks) add(kind, of_kind(*side.study, kind));
  }
  for (const std::uint32_t order : of_kind(*side.study, block_order)) add(block_order, {order});
  std::ranges::stable_sort(savings, std::greater(), &Saving::ns);
  if (!savings.empty() && savings.front().ns > least_step * side.ns)
    savings.front().lines = runs.lines_of(savings.front(), {});
  return savings;
}

}  // namespace warpmeter::cuts
