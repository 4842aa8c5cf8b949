#include "explain/run_changes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "explain/clocks.hpp"
#include "explain/comparison.hpp"
#include "explain/figures.hpp"
#include "explain/point_match.hpp"
#include "explain/wording.hpp"
#include "text/strings.hpp"
#include "text/units.hpp"

namespace warpmeter::explain {
namespace {

/// A variant at a point of a run. The variant is null where the run lacks it.
struct Case {
  const Result* run = nullptr;
  const Variant* variant = nullptr;
  std::size_t index = 0;
  const OutputVerdict* output = nullptr;  ///< Where it has that point.

  [[nodiscard]] const Point* point() const {
    return variant != nullptr && index < variant->points.size() ? &variant->points[index] : nullptr;
  }
};

RunSide side_of(const Case& one) {
  if (one.variant == nullptr) return {};
  if (one.variant->error || one.point() == nullptr) return {.error = one.variant->error};
  const Figures figures = figures_of(*one.run, *one.point());
  return {figures.time_ns, figures.warp_instructions, one.point()->error, figures.ptx_instructions,
          one.point()->illegal};
}

Fate fate_of(const RunSide& before, const RunSide& now) {
  if (before.error && now.error) return Fate::failed_in_both;
  if (before.time_ns && now.error) return Fate::broke;
  if (before.error && now.time_ns) return Fate::mended;
  return before.time_ns && now.time_ns ? Fate::compared : Fate::unmeasured;
}

void tell(std::vector<std::string>& parts, std::string_view what, std::string_view before, std::string_view now) {
  if (before != now) parts.push_back(fmt::format("{} {} → {}", what, before, now));
}

std::string shape_changes(const Shape& before, const Shape& now) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : now.params) {
    if (before.params.contains(name)) tell(parts, name, number_text(before.params.at(name)), number_text(value));
  }
  tell(parts, "grid", extent_text(before.grid), extent_text(now.grid));
  tell(parts, "block", extent_text(before.block), extent_text(now.block));
  tell(parts, "shared memory", size_text(before.shared_bytes), size_text(now.shared_bytes));
  return joined(parts, ", ");
}

/// A parameter that only names the block, as in block = "threads", is no size.
bool size_differs(const Point& before, const Point& now) {
  const auto is_block = [](const Shape& shape, double value) {
    return value == volume(shape.block) ||
           std::ranges::any_of(shape.block, [&](std::uint64_t side) { return static_cast<double>(side) == value; });
  };
  for (const auto& [name, value] : now.shape.params) {
    const auto old = before.shape.params.find(name);
    if (old != before.shape.params.end() && old->second != value &&
        !(is_block(before.shape, old->second) && is_block(now.shape, value)))
      return true;
  }
  if (before.shape.work_items && now.shape.work_items && before.shape.work_items != now.shape.work_items) return true;
  return std::ranges::any_of(now.outputs, [&](const Output& output) {
    const auto old = std::ranges::find(before.outputs, output.name, &Output::name);
    return old != before.outputs.end() && old->count != output.count && !(output.facts && output.facts->partial);
  });
}

std::string obstacle_between(const Case& before, const Case& now) {
  const Device& old_gpu = *before.run->device;
  const Device& new_gpu = *now.run->device;
  if (old_gpu.name != new_gpu.name || old_gpu.sm_count != new_gpu.sm_count) return "it ran on another GPU";
  if (size_differs(*before.point(), *now.point())) return "it ran at another size";
  const auto cache = [](const Case& one) { return one.variant->cache.value_or(one.run->options.cache); };
  return cache(before) == cache(now) ? "" : "it ran with another cache setting";
}

std::string how_it_went_wrong(const Case& before, const Case& now) {
  for (const Output& output : now.point()->outputs) {
    const auto old = std::ranges::find(before.point()->outputs, output.name, &Output::name);
    const bool known = old != before.point()->outputs.end();
    if (output.written && output.nans.value_or(0) > 0 && (!known || old->nans.value_or(0) == 0))
      return fmt::format("{} now holds {} NaN", in_quotes(output.name), grouped(*output.nans));
    if (known && old->facts && output.facts && output.facts->infinities > 0 && old->facts->infinities == 0)
      return fmt::format("{} now holds infinities", in_quotes(output.name));
  }
  const bool lost_agreement =
      before.output->status == OutputStatus::agrees && now.output->status != OutputStatus::agrees &&
      (now.output->unlike || now.output->yardstick ||
       (now.point()->check &&
        (now.point()->check->cut_short || !std::ranges::any_of(now.point()->outputs, &Output::written))));
  if (lost_agreement ||
      (now.output->is_wrong() && !before.output->is_wrong() && !(before.output->disputed && now.output->disputed)))
    return "its output no longer agrees: " + now.output->reason;
  return {};
}

/// The verdicts on a run's outputs, each worked out when it is first asked for.
class OutputVerdicts {
 public:
  explicit OutputVerdicts(const Result& run) : run_(&run) {}

  Case case_of(const Variant* variant, std::size_t point) {
    Case one{run_, variant, point};
    if (one.point() == nullptr) return one;
    const auto [entry, added] = comparisons_.try_emplace({variant->group, point});
    if (added) entry->second = explain::compare(*run_, variant->group, point);
    one.output = &std::ranges::find(entry->second.rows, variant, &Row::variant)->output;
    return one;
  }

 private:
  const Result* run_;
  std::map<std::pair<std::string, std::size_t>, Comparison> comparisons_;
};

Change change_of(const Case& before, const Case& now, double tolerance) {
  const Case& named = now.variant != nullptr ? now : before;
  const Case& placed = now.point() != nullptr || before.point() == nullptr ? now : before;
  Change change{
      .key = named.variant->key(), .ordinal = named.variant->ordinal, .before = side_of(before), .now = side_of(now)};
  if (placed.point() != nullptr) change.point = point_label(placed.run->axes, placed.index);
  change.fate = fate_of(change.before, change.now);
  if (before.variant == nullptr) change.fate = Fate::only_new;
  if (now.variant == nullptr) change.fate = Fate::only_old;
  if (const auto& error = change.now.error ? change.now.error : change.before.error)
    change.remark = error->substr(0, error->find('\n'));
  change.wrong = now.output != nullptr && now.output->is_wrong();
  if (change.wrong) change.remark = "its output differs: " + now.output->reason;
  if (change.fate != Fate::compared) return change;
  const Timing& old_timing = *before.point()->timing;
  const Timing& new_timing = *now.point()->timing;
  change.went_wrong = how_it_went_wrong(before, now);
  change.obstacle = obstacle_between(before, now);
  change.same_samples = old_timing.samples_ns == new_timing.samples_ns;
  if (is_preview(*before.point()) || is_preview(*now.point())) {
    change.verdict = stats::Verdict::unclear;
    change.remark = "A run was stopped before it had enough launches.";
    return change;
  }
  const stats::Interval ratio = stats::ratio_interval(*change.now.time_ns, *change.before.time_ns);
  // Two GPUs are expected to have two clocks.
  const bool one_gpu = before.run->device->name == now.run->device->name;
  change.ratio = one_gpu ? allowing_for_clocks(ratio, old_timing, new_timing) : ratio;
  change.clocks_differ = change.ratio->high != ratio.high;
  // A wrong kernel wins neither as the new run nor as the old one.
  if (!change.went_wrong.empty()) {
    change.remark = change.went_wrong;
  } else if (!change.wrong && before.output->is_wrong()) {
    change.remark = "its old output differs: " + before.output->reason;
  } else if (!change.wrong) {
    change.remark = shape_changes(before.point()->shape, now.point()->shape);
    change.verdict = stats::judge(*change.ratio, tolerance);
  }
  return change;
}

/// A variant that failed as a whole has no launches to match by.
bool has_launches(const Variant* variant) { return variant != nullptr && !variant->error && !variant->points.empty(); }

class Lister {
 public:
  Lister(const Result& old_run, const Result& new_run, double tolerance, std::optional<std::size_t> only_point)
      : old_run_(&old_run), new_run_(&new_run), tolerance_(tolerance), only_point_(only_point) {}

  void add(const Variant* before, const Variant* now) {
    if (has_launches(before) && has_launches(now)) {
      add_matched(*before, *now);
      return;
    }
    const Variant* launched = has_launches(now) ? now : before;
    const std::size_t count = has_launches(launched) ? launched->points.size() : 1;
    for (std::size_t i = 0; i < count; ++i) {
      if (only_point_ && i != std::min(*only_point_, count - 1)) continue;
      add_change(before, has_launches(before) ? i : no_point, now, has_launches(now) ? i : no_point);
    }
  }

  std::vector<Change> changes;
  std::size_t unlisted = 0;  ///< Old points without a match, left out for the sake of `only_point`.

 private:
  static constexpr std::size_t no_point = ~std::size_t{0};

  void add_change(const Variant* before, std::size_t old_point, const Variant* now, std::size_t new_point) {
    changes.push_back(
        change_of(old_outputs_.case_of(before, old_point), new_outputs_.case_of(now, new_point), tolerance_));
  }

  void add_matched(const Variant& before, const Variant& now) {
    const auto matches = match_points(*old_run_, before, *new_run_, now);
    std::vector<bool> matched(before.points.size());
    for (std::size_t i = 0; i < matches.size(); ++i) {
      if (matches[i]) matched[*matches[i]] = true;
      if (only_point_.value_or(i) == i) add_change(matches[i] ? &before : nullptr, matches[i].value_or(0), &now, i);
    }
    for (std::size_t i = 0; i < matched.size(); ++i) {
      if (matched[i]) continue;
      if (only_point_) {
        ++unlisted;
      } else {
        add_change(&before, i, nullptr, 0);
      }
    }
  }

  const Result* old_run_;
  const Result* new_run_;
  OutputVerdicts old_outputs_{*old_run_};
  OutputVerdicts new_outputs_{*new_run_};
  double tolerance_;
  std::optional<std::size_t> only_point_;
};

const Variant* twin_in(const Result& run, const Variant& variant) {
  const auto found = std::ranges::find(run.variants, variant.key(), &Variant::key);
  return found == run.variants.end() ? nullptr : &*found;
}

std::string gpu_name(const Result& run) { return run.device ? run.device->name : "no GPU"; }

std::vector<std::string> differing_conditions(const Result& before, const Result& now) {
  std::vector<std::string> notes;
  if (before.title != now.title) notes.emplace_back("The experiments have different titles");
  tell(notes, "The GPU differs:", gpu_name(before), gpu_name(now));
  if (before.device && now.device)
    tell(notes, "The SMs differ:", grouped(before.device->sm_count), grouped(now.device->sm_count));
  tell(notes, "The cache setting differs:", name_of(before.options.cache), name_of(now.options.cache));
  tell(notes, "The timer differs:", name_of(before.method.timer), name_of(now.method.timer));
  tell(notes, "The toolkit differs:", "CUDA " + before.versions.cuda, "CUDA " + now.versions.cuda);
  for (std::string& note : notes) note += '.';
  return notes;
}

}  // namespace

bool RunChanges::have_common_ground() const {
  return std::ranges::any_of(changes, [](const Change& change) {
    return change.fate == Fate::compared || change.fate == Fate::broke || change.fate == Fate::mended;
  });
}

RunChanges changes_between(const Result& old_run, const Result& new_run, double tolerance,
                           std::optional<std::size_t> only_point) {
  Lister lister(old_run, new_run, tolerance, only_point);
  for (const Variant& now : new_run.variants) lister.add(twin_in(old_run, now), &now);
  for (const Variant& before : old_run.variants) {
    if (twin_in(new_run, before) == nullptr) lister.add(&before, nullptr);
  }
  RunChanges all{std::move(lister.changes), differing_conditions(old_run, new_run)};
  if (lister.unlisted > 0)
    all.notes.push_back(fmt::format("Launches that only the old run has: {}.", grouped(lister.unlisted)));
  return all;
}

std::string change_text(const Change& change) {
  switch (change.fate) {
    case Fate::broke: return "fails now";
    case Fate::mended: return "failed before";
    case Fate::failed_in_both: return "fails in both";
    case Fate::unmeasured: return "not measured";
    case Fate::only_old: return "only in the old run";
    case Fate::only_new: return "only in the new run";
    default: break;
  }
  if (!change.verdict) return "not comparable";
  const bool gap = change.verdict == stats::Verdict::faster || change.verdict == stats::Verdict::slower;
  return gap ? gap_text(change.ratio->value) : std::string(stats::verdict_name(*change.verdict));
}

std::string origin_text(const Result& run) {
  return fmt::format("{}, {} UTC", gpu_name(run), replaced(run.created.substr(0, 16), "T", " "));
}

}  // namespace warpmeter::explain
