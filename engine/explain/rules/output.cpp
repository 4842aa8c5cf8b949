// The comparison misleads: the variants do not compute the same.
#include <algorithm>
#include <cmath>

#include "explain/output_wording.hpp"
#include "explain/rules/rule.hpp"

namespace warpmeter::explain {
namespace {

/// The assembler may fuse a PTX multiply that names no rounding.
bool is_fused(const Step& step) {
  return step.opcode == "FFMA" || step.opcode == "DFMA" || step.opcode.starts_with("fma.") ||
         step.opcode == "mul.f32" || step.opcode == "mul.f64";
}

bool is_separate(const Step& step) {
  return step.opcode == "FMUL" || step.opcode == "DMUL" || step.opcode.starts_with("mul.rn.f");
}

bool stores(const Step& step) { return step.is(Role::effect) && step.pipe == Pipe::memory; }

bool loads_global(const Step& step) { return step.kind == InstructionClass::global && !step.is(Role::effect); }

/// The one that fuses what the other rounds twice, where that is all that sets their arithmetic apart.
const Subject* one_that_fuses(const Subject& a, const Subject& b) {
  const double fused = a.work.warps(is_fused) - b.work.warps(is_fused);
  const double separate = b.work.warps(is_separate) - a.work.warps(is_separate);
  if (fused == 0 || std::abs(fused - separate) > 0.25 * std::abs(fused)) return nullptr;
  return fused > 0 ? &a : &b;
}

/// Makes the finding one about `fusing`, which the remedy changes.
void explain_fusing(const Subject& fusing, const Subject& other, Finding& finding) {
  finding.variants = {fusing.row->variant->name, other.row->variant->name};
  finding.against = other.row->variant->name;
  finding.text += fmt::format(" {} fuses a multiply with an add and rounds once, where {} rounds the product first.",
                              fusing.name(), other.name());
  finding.places = fusing.work.places(is_fused);
  finding.remedy = adding_flag(*fusing.row->variant, "-fmad=false");
}

/// The text and advice for a variant that differs.
Finding fault_finding(const Subject& subject) {
  const OutputVerdict& verdict = subject.row->output;
  const std::string name = subject.name();
  switch (verdict.fault) {
    case OutputFault::launch:
      return {.id = FindingId::outputs_differ,
              .title = "This launch changes its output",
              .text = fmt::format("{} does not compute here what it does at the experiment's own {}: {}.", name,
                                  subject.row->point->check->own_launch, describe(*verdict.check)),
              .advice =
                  "Choose a grid that covers the data, and a block that suits any tile size in the source. If "
                  "the work should follow the launch, state it under [work]."};
    case OutputFault::incomplete:
      return {.id = FindingId::outputs_differ,
              .title = "Its output is incomplete",
              .text = fmt::format("{} leaves out the elements that a rival loses at this launch: {}.", name,
                                  verdict.reason),
              .advice = "Choose a grid that covers the data, and check the bounds in the kernel."};
    case OutputFault::out_of_bounds:
      return {.id = FindingId::out_of_bounds,
              .title = "It reads outside a buffer",
              .text = fmt::format("The output of {} changes with the bytes just before or after a buffer: {}. In a "
                                  "real program those bytes belong to something else.",
                                  name, verdict.reason),
              .advice =
                  "Check the index of each load at the first and the last element, or give the buffer the "
                  "padding that the kernel expects."};
    case OutputFault::race:
      return {.id = FindingId::race,
              .title = "Its threads race",
              .text = fmt::format("On the same input {} gives different results, by more than rounding: {}.", name,
                                  verdict.reason),
              .advice =
                  "Look for a missing __syncthreads(), an update that needs an atomic, or shared memory that is "
                  "read before it is written. compute-sanitizer --tool racecheck names the line."};
    case OutputFault::left_over:
      return {.id = FindingId::outputs_differ,
              .title = "It builds on another kernel's output",
              .text = fmt::format("{} is no rival of the kernel that ran before it: {}.", name, verdict.reason),
              .advice = "If it accumulates, clear the buffer before the launch. If it is a later step, untick it."};
    default: break;
  }
  const std::string other = in_quotes(verdict.against->name);
  return {
      .id = FindingId::outputs_differ,
      .against = verdict.against->name,
      .title = verdict.disputed ? "The outputs disagree" : "Its output is wrong",
      .text = fmt::format("{} does not compute what {} does: {}.{}", name, other, verdict.reason,
                          verdict.disputed ? " Nothing shows which is right, so neither wins." : ""),
      .advice = verdict.disputed
                    ? "Mark the one that you trust with reference = true. Under [check], atol and rtol allow a "
                      "larger error, and expect = \"different\" another result."
                    : "Mend it before you compare the times. If it should differ, write check.expect = \"different\"."};
}

}  // namespace

Found wrong_output(const Subject& subject, const Subject* rival) {
  const OutputVerdict& verdict = subject.row->output;
  if (!verdict.is_wrong()) return std::nullopt;
  Finding finding = fault_finding(subject);
  finding.kind = FindingKind::misleads;
  finding.variants = {subject.row->variant->name};
  finding.places = subject.work.places(verdict.fault == OutputFault::out_of_bounds ? loads_global : stores);
  if (!verdict.check || !verdict.check->difference) return finding;

  const OutputDifference& difference = *verdict.check->difference;
  const std::string values = wrong_values_text(
      *verdict.check, verdict.against != nullptr ? "in " + in_quotes(verdict.against->name) : "at its own launch");
  if (!values.empty()) finding.text += " " + values + ".";
  // The text has counted them already, and no tolerance bears on them.
  if (verdict.check->leaves_unwritten()) return finding;
  finding.evidence.push_back({"Values that differ in " + verdict.check->output->name,
                              fmt::format("{} of {}", grouped(verdict.check->beyond()), grouped(difference.compared))});
  if (const Tolerance& tolerance = difference.tolerance; tolerance != Tolerance{})
    finding.evidence.push_back({"Tolerance", fmt::format("atol {:.2g}, rtol {:.2g}", tolerance.atol, tolerance.rtol)});
  if (const Subject* fusing = verdict.disputed && rival != nullptr ? one_that_fuses(subject, *rival) : nullptr) {
    explain_fusing(*fusing, fusing == rival ? subject : *rival, finding);
    finding.advice =
        "Where terms cancel, that one rounding can be the whole difference. Build with -fmad=false to see.";
  }
  return finding;
}

Found rounding_differs(const Subject& subject, const Subject& baseline) {
  const std::vector<OutputCheck>& checks = subject.row->outputs;
  const auto is_rounding = [](Match match) { return match == Match::rounding || match == Match::ill_conditioned; };
  if (!is_rounding(match_of(checks)) || gravest(checks)->agreement != Agreement::differs ||
      gravest(checks)->difference->stated)
    return std::nullopt;

  Finding finding{.id = FindingId::outputs_differ,
                  .kind = FindingKind::remark,
                  .variants = {subject.row->variant->name, baseline.row->variant->name},
                  .against = baseline.row->variant->name,
                  .title = "The outputs differ by rounding",
                  .text = fmt::format("The outputs of {} against those of {}: {}.", subject.name(), baseline.name(),
                                      describe(checks)),
                  .places = subject.work.places(stores)};
  if (const Subject* fusing = one_that_fuses(subject, baseline)) {
    explain_fusing(*fusing, fusing == &subject ? baseline : subject, finding);
    finding.advice = "Neither is wrong. For equal digits build with -fmad=false, or write __fmul_rn.";
  } else {
    finding.text += " Every floating-point operation rounds, so another order or precision changes the last digits.";
    finding.advice =
        "Decide how many digits you need. The Outputs view shows each variant's error against one marked reference = "
        "true.";
  }
  for (const OutputCheck& check : checks) {
    if (is_rounding(check.match))
      finding.evidence.push_back(
          {"Values that differ in " + check.output->name,
           fmt::format("{} of {}", grouped(check.difference->differing), grouped(check.difference->compared))});
  }
  return finding;
}

Found bad_values(const Subject& subject) {
  const auto& outputs = subject.row->point->outputs;
  const auto bad =
      std::ranges::find_if(outputs, [](const Output& output) { return output.written && output.nans.value_or(0) > 0; });
  if (bad == outputs.end()) return std::nullopt;
  return Finding{
      .id = FindingId::bad_values,
      .kind = FindingKind::misleads,
      .variants = {subject.row->variant->name},
      .title = "Its output holds NaN",
      .text = fmt::format("{} leaves {} of the {} values of {} as NaN, not a number. Divisions, roots and library "
                          "functions take other paths on such values, so its time may not hold for good data.",
                          subject.name(), grouped(*bad->nans), grouped(bad->count), bad->name),
      .advice =
          "Look for 0 / 0, the root or logarithm of a negative number, or an overflow, and check that the inputs suit "
          "the kernel.",
      .evidence = {{"NaN in " + bad->name, grouped(*bad->nans)}},
      .places = subject.work.places(stores)};
}

}  // namespace warpmeter::explain
