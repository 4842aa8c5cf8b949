#include "explain/work.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "explain/step_roles.hpp"
#include "text/strings.hpp"

namespace warpmeter::explain {
namespace {

/// Counts that the listing does not cover: the driver's routines such as printf, and in an older result a
/// variant's other launches.
void add_unlisted(const Row& row, Work& work) {
  const auto total = [&](const char* id) { return counter(*row.point, id).value_or(0); };
  const double unlisted = total("warp_instructions") - work.warps();
  if (unlisted <= 0) return;
  const double sectors =
      total("load_sectors") + total("store_sectors") - work.sum(&Step::turns, of(InstructionClass::global));
  Step rest{.opcode = "unlisted",
            .warps = unlisted,
            .lanes = unlisted * work.sum(&Step::lanes) / std::max(work.warps(), 1.0)};
  rest.mark(Role::effect);
  work.steps.push_back(rest);
  work.steps.push_back({.kind = InstructionClass::global, .turns = std::max(sectors, 0.0)});
}

/// The count for a cp.async is its sectors and its turns of shared memory in one sum. Its sectors alone are what the
/// counter of all loads has left after the other loads. The copies share any waste by the bytes that they move.
void add_waste_of_copies(const Row& row, Work& work) {
  const auto is_copy = [](const Step& step) { return step.opcode == "LDGSTS"; };
  const double least = work.sum(&Step::turns, is_copy);
  const double of_others = work.sum(&Step::turns, [](const Step& step) { return is_among(step.opcode, "LDG LD"); });
  const double wasted = counter(*row.point, "load_sectors").value_or(0) - of_others - least;
  if (least == 0 || wasted <= 0) return;
  for (Step& step : work.steps | std::views::filter(is_copy)) {
    step.wasted_turns = wasted * step.turns / least;
    step.turns += step.wasted_turns;
  }
}

Work work_of_launch(const Code& code, const LaunchFacts& facts) {
  const auto& sass = facts.executed;
  const auto& ptx = facts.ptx_executed;
  if (sass && !sass->instructions.empty() && sass->instructions.size() == code.instructions.size())
    return {Basis::sass, sass_steps(code, *sass)};
  if (ptx && !ptx->instructions.empty() && ptx->instructions.size() == code.ptx.size())
    return {Basis::ptx, ptx_steps(code, *ptx)};
  return {Basis::listing,
          sass_steps(code, {.instructions = std::vector(code.instructions.size(), Executions{1, 32, 32})})};
}

}  // namespace

StepFilter with(Role role) {
  return [role](const Step& step) { return step.is(role); };
}

StepFilter of(InstructionClass kind) {
  return [kind](const Step& step) { return step.kind == kind; };
}

double Work::sum(double Step::* field, const StepFilter& filter) const {
  double total = 0;
  for (const Step& step : steps) total += !filter || filter(step) ? step.*field : 0;
  return total;
}

std::vector<Place> Work::places(const StepFilter& filter, double Step::* weight) const {
  constexpr std::size_t most_places = 3;
  constexpr std::size_t most_instructions = 8;
  std::vector<const Step*> heaviest;
  for (const Step& step : steps) {
    if (step.source.line != 0 && step.*weight > 0 && (!filter || filter(step))) heaviest.push_back(&step);
  }
  std::ranges::stable_sort(heaviest, std::greater(),
                           [&](const Step* step) { return std::pair(step->*weight, step->pipe != Pipe::none); });
  std::map<std::pair<std::size_t, SourceLine>, std::pair<double, Place>> lines;
  for (const Step* step : heaviest) {
    auto& [total, place] =
        lines.try_emplace({step->launch, step->source}, 0, Place{step->source, {}, basis == Basis::ptx, step->launch})
            .first->second;
    total += step->*weight;
    if (place.instructions.size() < most_instructions) place.instructions.push_back(step->index);
  }
  std::vector<std::pair<double, Place>> ranked;
  ranked.reserve(lines.size());
  for (auto& entry : lines) ranked.push_back(std::move(entry.second));
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<double, Place>::first);
  std::vector<Place> kept;
  for (auto& [total, place] : ranked) {
    if (kept.size() < most_places && total >= 0.2 * ranked.front().first) kept.push_back(std::move(place));
  }
  return kept;
}

std::string Work::commonest(const StepFilter& filter) const {
  std::map<std::string, double> counts;
  for (const Step& step : steps) {
    if (!filter || filter(step)) counts[step.opcode] += step.warps;
  }
  const auto most = std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
  return most == counts.end() ? "" : most->first;
}

Work work_of(const Row& row) {
  if (!row.code()) return {};
  Work work;
  for (std::size_t launch = 0; launch < row.variant->listed_launches(); ++launch) {
    Work part = work_of_launch(*row.code(launch), row.point->launch(launch));
    // Steps of two kinds cannot be added up.
    if (launch > 0 && part.basis != work.basis) continue;
    for (Step& step : part.steps) step.launch = launch;
    work.basis = part.basis;
    std::ranges::move(part.steps, std::back_inserter(work.steps));
  }
  if (work.basis != Basis::sass) return work;
  add_waste_of_copies(row, work);
  add_unlisted(row, work);
  return work;
}

std::vector<Work> work_of(const Comparison& comparison) {
  std::vector<Work> all;
  all.reserve(comparison.rows.size());
  for (const Row& row : comparison.rows) all.push_back(work_of(row));
  return all;
}

}  // namespace warpmeter::explain
