// The comparison misleads: the variants do not compute the same.
#include <algorithm>
#include <cmath>

#include "explain/rule.hpp"
#include "model/toml_values.hpp"
#include "os/errors.hpp"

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

/// The one that fuses what the other rounds twice, where that is all that sets their arithmetic apart.
const Subject* one_that_fuses(const Subject& a, const Subject& b) {
  const double fused = a.work.warps(is_fused) - b.work.warps(is_fused);
  const double separate = b.work.warps(is_separate) - a.work.warps(is_separate);
  if (fused == 0 || std::abs(fused - separate) > 0.25 * std::abs(fused)) return nullptr;
  return fused > 0 ? &a : &b;
}

/// The arguments that both take, and that the experiment gives differently. A captured program often runs each kernel
/// on what the last one left.
std::vector<std::string> differing_inputs(const Result& result, const Variant& a, const Variant& b) {
  std::vector<std::string> names;
  try {
    const Experiment experiment = experiment_of(result.experiment);
    const auto args_of = [&](const Variant& variant) {
      const auto spec = std::ranges::find_if(experiment.variants, [&](const VariantSpec& each) {
        return each.group == variant.group && each.name == variant.name;
      });
      return spec == experiment.variants.end() ? Args{} : setup_of(experiment, *spec).args;
    };
    const Args others = args_of(b);
    for (const auto& [name, arg] : args_of(a)) {
      const auto other = others.find(name);
      if (other != others.end() && toml_values::argument(arg) != toml_values::argument(other->second))
        names.push_back(name);
    }
  } catch (const InputError&) {
    // A result stays readable even where the experiment in it is not.
    names.clear();
  }
  return names;
}

}  // namespace

Found outputs_differ(const Result& result, const Subject& subject, const Subject& baseline) {
  std::vector<OutputCheck> checks = subject.row->outputs;
  std::erase_if(checks, [](const OutputCheck& check) { return check.agreement < Agreement::differs; });
  if (checks.empty()) return std::nullopt;
  const Subject* fusing = one_that_fuses(subject, baseline);
  const Subject& first = fusing != nullptr ? *fusing : subject;
  const Subject& second = &first == &subject ? baseline : subject;
  const bool rounding = likeness_of(checks) == Likeness::rounding;
  Finding finding{.id = FindingId::outputs_differ,
                  .kind = FindingKind::misleads,
                  .variants = {first.row->variant->name, second.row->variant->name},
                  .against = second.row->variant->name,
                  .title = rounding || fusing != nullptr ? "The outputs differ by rounding" : "The outputs differ",
                  .text = fmt::format("The outputs of {} against those of {}: {}.", subject.name(), baseline.name(),
                                      describe(checks)),
                  .places = first.work.places(fusing != nullptr ? is_fused : stores)};
  if (fusing != nullptr) {
    finding.text += fmt::format(" {} fuses a multiply with an add and rounds once, where {} rounds the product first.",
                                first.name(), second.name());
    finding.advice = "Neither is wrong. For equal digits build with -fmad=false, or write __fmul_rn.";
    finding.remedy = adding_flag(*first.row->variant, "-fmad=false");
  } else if (rounding) {
    finding.text += " Every floating-point operation rounds, so another order or precision changes the last digits.";
    finding.advice =
        "Decide how many digits you need. The Outputs view shows each variant's error against one marked reference = "
        "true.";
  } else if (const auto inputs = differing_inputs(result, *subject.row->variant, *baseline.row->variant);
             !inputs.empty()) {
    finding.text +=
        fmt::format(" They do not start from the same {}, which may be all there is to it.", joined(inputs, ", "));
    finding.advice = "To check that they compute the same, give both the same arguments.";
  } else {
    finding.text += " That is more than rounding usually does, so they may not compute the same thing.";
    finding.advice = "Look at the differing elements in the Outputs view before you compare the times.";
  }
  for (const OutputCheck& check : checks) {
    if (check.difference)
      finding.evidence.push_back(
          {"Values that differ in " + check.output.name,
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
