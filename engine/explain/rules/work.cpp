// The comparison misleads: the variants do not do the work that they seem to.
#include <algorithm>
#include <cmath>
#include <set>

#include "explain/rules/rule.hpp"

namespace warpmeter::explain {
namespace {

using enum InstructionClass;

constexpr const char* keep_alive =
    "Store the result to global memory, and make it depend on inputs that are known only at run time.";

bool is_floating(const Step& step) {
  return step.kind == fp32 || step.kind == fp64 || step.kind == fp16 || step.kind == tensor || step.kind == special;
}

bool is_useful(const Step& step) {
  return !step.is(Role::loop) && (is_floating(step) || step.kind == integer || step.pipe == Pipe::memory);
}

/// The arithmetic that a kernel is about: floating point where it has a fair amount.
StepFilter main_arithmetic(const Work& work) {
  if (work.warps(is_floating) > 0.1 * work.warps()) return is_floating;
  return [](const Step& step) { return step.kind == integer && !step.is(Role::loop); };
}

/// 1 where both run the same kinds of instruction in the same proportions, and 0 where they share none.
double mix_overlap(const Work& a, const Work& b) {
  std::map<std::string, std::array<double, 2>> shares;
  for (const std::size_t side : {0U, 1U}) {
    const Work& work = side == 0 ? a : b;
    const double total = std::max(work.sum(&Step::lanes, is_useful), 1.0);
    for (const Step& step : work.steps) shares[step.opcode].at(side) += is_useful(step) ? step.lanes / total : 0;
  }
  double overlap = 0;
  for (const auto& entry : shares) overlap += std::min(entry.second[0], entry.second[1]);
  return overlap;
}

/// A multiply-add counts twice, so that fusing changes nothing.
double operations(const Work& work, const StepFilter& filter) {
  return work.sum(&Step::lanes, filter) + work.sum(&Step::lanes, [&](const Step& step) {
    return filter(step) && (contains(step.opcode, "FMA") || step.opcode.starts_with("fma"));
  });
}

/// Fewer instructions for the same output are a better algorithm, so only other outputs show that work is missing.
bool outputs_show_less(const Pair& pair) {
  const Match match = match_of(check_outputs(*pair.result, pair.fast->row->side(), pair.slow->row->side()));
  return match == Match::wrong || match == Match::other_inputs || match == Match::other_size;
}

/// Whether the faster is the slower one's source, less what the compiler left out. A formula that a person wrote
/// would have lines of its own.
bool has_only_lines_of(const Subject& fast, const Subject& slow) {
  std::set<SourceLine> lines;
  for (const PtxLine& line : slow.code().ptx) lines.insert(line.source);
  return lines.size() > 1 &&
         std::ranges::all_of(fast.code().ptx, [&](const PtxLine& line) { return lines.contains(line.source); });
}

}  // namespace

Found does_nothing(const Subject& subject) {
  const Code& code = subject.code();
  const auto does_work = [](const Step& step) {
    return step.is(Role::effect) || step.pipe == Pipe::memory || is_floating(step) || step.is(Role::back_branch);
  };
  // PTX may still hold work that the assembler removes.
  const bool gone_in_sass = !code.instructions.empty() && code.instructions.size() <= 16 &&
                            subject.row->variant->launches.empty() &&
                            std::ranges::all_of(code.instructions, [](const Instruction& each) {
                              return each.opcode == "LDC" || each.opcode == "MOV" || each.opcode == "EXIT" ||
                                     each.opcode == "BRA" || each.opcode == "NOP";
                            });
  if (subject.work.steps.empty() || subject.is_yardstick() || (subject.work.warps(does_work) > 0 && !gone_in_sass))
    return std::nullopt;
  const bool has_code = std::ranges::any_of(
      code.instructions, [](const Instruction& each) { return each.opcode == "STG" || each.opcode == "ST"; });
  Finding finding{
      .id = FindingId::work_removed,
      .kind = FindingKind::misleads,
      .variants = {subject.row->variant->name},
      .title = has_code ? "No thread did any work" : "The compiler removed the work",
      .reason = subject.name() +
                (has_code ? " does no work with these arguments" : " has had its work removed by the compiler"),
      .text =
          subject.name() +
          (has_code
               ? " has code that stores, but with these arguments no thread reached it. What is timed is the launch."
               : " leaves nothing in global memory, and a result that nobody can read is never computed. What is timed "
                 "is the launch of an empty kernel."),
      .advice = has_code ? "Check the sizes and the conditions at the top of the kernel." : keep_alive,
      .places = subject.work.places({})};
  if (subject.counted()) {
    const double warps = volume(subject.shape().grid) * std::ceil(volume(subject.shape().block) / 32);
    finding.evidence.push_back({subject.work.basis == Basis::ptx ? "PTX instructions a warp" : "Instructions a warp",
                                number_text(std::round(subject.work.warps() / warps))});
  }
  return finding;
}

Found work_removed(const Pair& pair) {
  // With no source, a better algorithm cannot be told from work that the compiler left out.
  if (is_prebuilt(*pair.fast->row->variant)) return std::nullopt;
  const StepFilter arithmetic = main_arithmetic(pair.slow->work);
  const auto [slow_all, fast_all] = pair.sums(&Step::warps);
  const auto [slow_ops, fast_ops] = pair.sums(&Step::lanes, arithmetic);
  const auto [slow_trips, fast_trips] = pair.sums(&Step::lanes, with(Role::back_branch));
  // A contended atomic loops until it wins, which is no work of the kernel's.
  const bool retries = pair.slow->work.warps(of(atomic)) > 0.5 * pair.slow->work.warps(with(Role::back_branch));
  const bool loop_gone = slow_trips > 0 && fast_trips == 0 && !retries;
  const bool folded =
      loop_gone && slow_all > 50 * fast_all && (outputs_show_less(pair) || has_only_lines_of(*pair.fast, *pair.slow));
  const bool dropped = slow_all > 2.5 * fast_all && outputs_show_less(pair) &&
                       ((loop_gone && fast_ops < 0.1 * slow_ops) || fast_ops < 0.002 * slow_ops);
  if (!folded && !dropped) return std::nullopt;
  const Subject& fast = *pair.fast;
  const Pair turned{pair.result, pair.fast, pair.slow};
  return Finding{.id = FindingId::work_removed,
                 .kind = FindingKind::misleads,
                 .variants = {fast.row->variant->name},
                 .against = pair.slow->row->variant->name,
                 .title = "The compiler removed the arithmetic",
                 .reason = fast.name() + " has had its work removed by the compiler",
                 .text = fmt::format(
                     "{} still stores, but executes {} {} where {} executes {}. The arithmetic is not in its machine "
                     "code: what it stores does not depend on it, or the compiler worked it out by a formula.",
                     fast.name(), with_prefix(fast_all), fast.unit(), pair.slow->name(), with_prefix(slow_all)),
                 .advice = keep_alive,
                 .evidence = {turned.count_evidence("Instructions", {}),
                              turned.count_evidence("Arithmetic instructions", arithmetic)},
                 .places = fast.work.places(with(Role::effect))};
}

Found unequal_work(const Pair& pair) {
  const Subject& slow = *pair.slow;
  const Subject& fast = *pair.fast;
  const StepFilter arithmetic = main_arithmetic(slow.work);
  const bool stated = slow.shape().work_items && fast.shape().work_items &&
                      slow.row->variant->work_unit == fast.row->variant->work_unit;
  const double counted = operations(slow.work, arithmetic) / operations(fast.work, arithmetic);
  const double claimed = stated ? *slow.shape().work_items / *fast.shape().work_items : 0;
  const double ratio = claimed >= 1.2 ? claimed : counted;
  const bool more_of_the_same = same_listing(slow.code(), fast.code()) || mix_overlap(slow.work, fast.work) > 0.8;
  if (!std::isfinite(ratio) || ratio < 1.2 || !outputs_show_less(pair) || (claimed < 1.2 && !more_of_the_same))
    return std::nullopt;

  Found found = pair.blame(
      1 - (1 / ratio),
      {.id = FindingId::unequal_work,
       .kind = FindingKind::misleads,
       .title = "They do not do the same work",
       .reason = fmt::format("{} does {} the work", slow.name(), times_text(ratio)),
       .text = fmt::format("{} does {} the {} of {}, so their times cannot be compared as they are. For the same "
                           "amount of work it takes {} the time.",
                           slow.name(), times_text(ratio), claimed >= 1.2 ? "stated work" : "arithmetic", fast.name(),
                           times_text(slow.ns() / fast.ns() / ratio)),
       .advice = "Check the loop bounds, the sizes and the launch, and whether a loop's body changes its own counter. "
                 "Or compare the throughput, not the time.",
       .evidence = {pair.evidence(slow.work.basis == Basis::ptx ? "Operations a thread (PTX)" : "Operations a thread",
                                  [&](const Subject& each) {
                                    return with_prefix(std::round(operations(each.work, arithmetic) / each.threads()));
                                  }),
                    pair.evidence("Threads", [](const Subject& each) { return with_prefix(each.threads()); })},
       .places = slow.work.places(arithmetic)});
  if (!found || *found->share_of_gap < 0.5) return std::nullopt;
  found->variants.push_back(fast.row->variant->name);
  return found;
}

Found same_code(const Subject& first, const Subject& second) {
  const auto setting = [](const Subject& each) {
    return std::tuple(each.shape().grid, each.shape().block, each.shape().shared_bytes, each.row->variant->cache,
                      each.row->variant->launches.size());
  };
  // Other data can make one program differ, and then that is the finding.
  const bool same_time = std::abs(first.ns() - second.ns()) <= (0.05 * first.ns()) + 100;
  if (setting(first) != setting(second) || !same_time) return std::nullopt;
  const Variant& a = *first.row->variant;
  const Variant& b = *second.row->variant;
  // One kernel under two names differs in its launch or its data, which a result without times does not hold.
  if (!first.row->figures.time_ns && std::tie(a.source, a.kernel, a.flags) == std::tie(b.source, b.kernel, b.flags))
    return std::nullopt;
  for (std::size_t launch = 0; launch < std::min(a.listed_launches(), b.listed_launches()); ++launch) {
    if (!same_listing(*first.row->code(launch), *second.row->code(launch))) return std::nullopt;
  }
  return Finding{
      .id = FindingId::same_code,
      .kind = FindingKind::misleads,
      .variants = {first.row->variant->name, second.row->variant->name},
      .title = "They are the same program",
      .reason = "the compiler made the same machine code of them",
      .text = fmt::format("{} and {} compile to the same instructions, apart from register names and order. A "
                          "difference between their times comes from {}the measuring or the data, not from the source.",
                          first.name(), second.name(), first.row->figures.time_ns ? "" : "the launch, "),
      .advice =
          "Write whichever reads better. If your own timing disagrees, warm up first: a first launch pays for loading "
          "the code.",
      .evidence = {{"Instructions in each listing", grouped(first.code().instructions.size())}},
      .places = first.work.places({})};
}

}  // namespace warpmeter::explain
