// What the listing alone shows. Without a run, nothing says how often it matters.
#include <algorithm>

#include "explain/rules/rule.hpp"

namespace warpmeter::explain {
namespace {

/// The math library holds FP64 code and a local array on paths that ordinary numbers never take.
StepFilter outside_library(const Subject& subject, const StepFilter& filter) {
  std::set<SourceLine> library;
  for (const Step& step : subject.work.steps) {
    if (step.is(Role::math)) library.insert(step.source);
  }
  return [=](const Step& step) { return filter(step) && !library.contains(step.source); };
}

Finding suspected(FindingId id, const Subject& subject, std::string title, const std::string& text, std::string advice,
                  const StepFilter& filter) {
  return {.id = id,
          .variants = {subject.row->variant->name},
          .title = std::move(title),
          .text = fmt::format("{} {} Only a run can tell what that costs.", subject.name(), text),
          .advice = std::move(advice),
          .evidence = {{"Such instructions in the listing", number_text(subject.work.warps(filter))}},
          .places = subject.work.places(filter)};
}

bool takes_doubles(const Parameter& parameter) {
  return std::ranges::any_of(parameter.pointers, [](const PointerField& pointer) {
    return std::ranges::count(pointer.pointee.fields, Scalar::f64, &Field::scalar) > 0;
  });
}

}  // namespace

Found static_local_memory(const Subject& subject) {
  const Code& code = subject.code();
  if (code.spill_store_bytes > 0) {
    return suspected(FindingId::spills, subject, "It runs out of registers",
                     fmt::format("has {} registers a thread, and spills {} bytes to local memory.", code.registers,
                                 code.spill_store_bytes),
                     mechanism_of(FindingId::spills).advice, of(InstructionClass::local));
  }
  // printf stores its arguments on the stack, and loads none.
  const StepFilter loads = outside_library(subject, [](const Step& step) { return step.opcode == "LDL"; });
  if (subject.work.warps(loads) == 0) return std::nullopt;
  // A recursive call's frames are in no report of the assembler's.
  if (code.stack_bytes == 0) {
    return suspected(FindingId::local_memory, subject, "Its calls keep their frames in local memory",
                     "calls a function that uses the stack, as a recursive one does.", "Write the recursion as a loop.",
                     loads);
  }
  return suspected(FindingId::local_memory, subject, "An array lives in local memory",
                   fmt::format("keeps {} bytes a thread in local memory, as happens to an array with a computed index.",
                               code.stack_bytes),
                   "Use only indices that the compiler knows, or keep the array in shared memory.", loads);
}

Found static_fp64(const Subject& subject) {
  // printf converts each float to double, and does no arithmetic on it.
  const StepFilter arithmetic = outside_library(subject, of(InstructionClass::fp64));
  if (is_prebuilt(subject.code()) || std::ranges::any_of(subject.code().parameters, takes_doubles) ||
      subject.work.warps(arithmetic) == 0 || subject.work.warps(with(Role::widening)) == 0)
    return std::nullopt;
  return suspected(FindingId::fp64, subject, "It computes in double precision",
                   "has no array of doubles, yet converts floats to double and computes with those.",
                   "A literal such as 0.9 is a double, and lifts the whole expression. Write 0.9f.", arithmetic);
}

}  // namespace warpmeter::explain
