#include "explain/step_roles.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

#include "isa/classes.hpp"
#include "isa/peaks.hpp"
#include "isa/ptx_classes.hpp"
#include "ptx/operands.hpp"
#include "text/strings.hpp"

namespace warpmeter::explain {
namespace {

using enum InstructionClass;

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); });
}

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

/// SASS has no instruction for these, but its lines lead to the PTX that has.
struct RoutineLines {
  std::set<SourceLine> division;
  std::set<SourceLine> math;

  RoutineLines(const Code& code, const ptx::Statements& statements) {
    for (const ptx::Statement& statement : statements) {
      const SourceLine source = code.ptx[statement.line].source;
      if (source.line == 0 || !statement.is_instruction()) continue;
      if (ptx::is_long_division(statement)) division.insert(source);
      if (ptx::marks_math_function(statement)) math.insert(source);
    }
  }
};

Pipe pipe_of(InstructionClass kind, bool multiplies) {
  switch (kind) {
    case fp32: return Pipe::fp32;
    case fp64: return Pipe::fp64;
    case fp16: return Pipe::fp16;
    case tensor: return Pipe::tensor;
    case integer: return multiplies ? Pipe::multiply : Pipe::logic;
    case compare: return Pipe::logic;
    case special:
    case convert: return Pipe::special;
    case global:
    case shared:
    case local:
    case atomic: return Pipe::memory;
    default: return Pipe::none;
  }
}

Pipe sass_pipe(const std::string& opcode, InstructionClass kind) {
  if (opcode.starts_with('U') || opcode == "VIADD") return Pipe::none;
  if (opcode == "DSETP") return Pipe::fp64;
  if (opcode == "SHFL") return Pipe::memory;
  if (opcode == "POPC" || opcode == "FLO") return Pipe::special;
  const bool slow_conversion = opcode == "F2F" || opcode == "I2F" || opcode == "F2I" || opcode == "FRND";
  if (opcode == "FMNMX" || (kind == convert && !slow_conversion)) return Pipe::logic;
  return pipe_of(kind, opcode == "IMAD" || opcode == "IDP");
}

/// The operands, without the marks around a register's name.
std::vector<std::string_view> registers_of(std::string_view operands) {
  std::vector<std::string_view> names = split(operands, ',');
  for (std::string_view& name : names) {
    name = trimmed(name);
    name.remove_prefix(std::min(name.size(), name.find_first_not_of("@!-|")));
    name = name.substr(0, name.find_first_of(".|; \t"));
  }
  return names;
}

/// A loop's own instructions are its backward branch, the compare that guards it, and the integer add before that.
void mark_loop(std::span<Step> body, std::span<const std::string_view> operands, std::string_view guard) {
  body.back().mark(Role::loop);
  body.back().mark(Role::back_branch);
  std::vector<std::string_view> wanted = registers_of(guard);
  for (const InstructionClass kind : {compare, integer}) {
    for (std::size_t i = body.size() - 1; i-- > 0;) {
      if (body[i].kind != kind) continue;
      const std::vector<std::string_view> named = registers_of(operands[i]);
      if (named.empty() || std::ranges::count(wanted, named.front()) == 0) continue;
      body[i].mark(Role::loop);
      wanted.assign(named.begin() + 1, named.end());
      break;
    }
  }
}

Step counted(std::uint32_t index, SourceLine source, const Executions& count) {
  return {.index = index,
          .source = source,
          .warps = static_cast<double>(count.warps),
          .lanes = static_cast<double>(count.enabled)};
}

void mark_routines(const Instruction& instruction, const RoutineLines& lines, Step& step) {
  const bool computes = step.pipe != Pipe::memory;
  const bool of_compiler = contains_any(instruction.routine, {"__cuda_", "__internal_"});
  const bool in_divider = of_compiler && contains_any(instruction.routine, {"_div", "_rem", "rcp"});
  step.mark(Role::division, in_divider || (computes && lines.division.contains(step.source)));
  step.mark(Role::math, (of_compiler && !in_divider) || (computes && lines.math.contains(step.source)));
}

void describe_sass(const Instruction& instruction, Step& step) {
  const std::string& opcode = step.opcode = instruction.opcode;
  step.kind = isa::classify(instruction);
  step.pipe = sass_pipe(opcode, step.kind);
  step.on_shared = step.kind == shared || opcode == "ATOMS";
  step.mark(Role::widening, opcode == "F2F" && contains(instruction.modifiers, "F64"));
  step.mark(Role::fp64, step.pipe == Pipe::fp64 ||
                            (step.pipe == Pipe::special && contains_any(instruction.modifiers, {"F64", "64H"})));
  step.mark(Role::indexed, step.kind == local && !contains_any(instruction.operands, {"[R1]", "[R1+"}));
  step.mark(Role::indexed,
            opcode == "LDC" && contains(instruction.operands, "][R") && !contains(instruction.operands, "][RZ"));
  step.mark(Role::effect,
            step.kind == atomic || starts_with_any(opcode, {"STG", "SUST", "CALL", "UBLK", "UTMA"}) || opcode == "ST");
  if (step.pipe == Pipe::memory && step.kind != sync)
    step.turns = step.on_shared ? step.warps : step.lanes * static_cast<double>(isa::access_bytes(instruction)) / 32;
}

/// Lengths of the usual expansions, on the path that ordinary numbers take.
double ptx_length(const ptx::Statement& instruction, InstructionClass kind) {
  const std::string opcode = instruction.mnemonic();
  if (kind == move || opcode.starts_with("cvt.u64") || opcode.starts_with("cvt.s64")) return 0;
  if (contains(opcode, ".full") || (!ptx::is_long_division(instruction) && !opcode.starts_with("sqrt.rn"))) return 1;
  return opcode.ends_with("f32") ? 10 : 18;
}

void describe_ptx(const ptx::Statement& instruction, const RoutineLines& lines, Step& step) {
  const std::string& opcode = step.opcode = instruction.mnemonic();
  const InstructionClass kind = step.kind = isa::classify_ptx(instruction);
  step.length = ptx_length(instruction, kind);
  step.pipe = pipe_of(kind, starts_with_any(opcode, {"mul", "mad"}));
  if (step.length > 1) step.pipe = Pipe::none;
  if (starts_with_any(opcode, {"min.f32", "max.f32"})) step.pipe = Pipe::logic;
  if (starts_with_any(opcode, {"popc.", "clz.", "bfind."})) step.pipe = Pipe::special;
  step.on_shared = contains(opcode, ".shared") && step.pipe == Pipe::memory;
  step.mark(Role::division, ptx::is_long_division(instruction));
  step.mark(Role::math, step.pipe != Pipe::memory && lines.math.contains(step.source));
  step.mark(Role::widening, kind == convert && contains(opcode, "f64") && contains(opcode, "f32"));
  step.mark(Role::fp64, step.pipe != Pipe::memory && kind != move && contains(opcode, ".f64"));
  step.mark(Role::indexed, (kind == local || kind == constant) && contains(instruction.text, "[%r"));
  step.mark(Role::effect, kind == atomic || (kind == global && !opcode.starts_with("ld")) ||
                              starts_with_any(opcode, {"call", "wmma.store"}));
  if (step.pipe == Pipe::memory)
    step.turns = step.lanes * static_cast<double>(isa::access_bytes(instruction)) / (step.on_shared ? 128 : 32);
}

/// Code::arch begins as in sm_86.
bool has_slow_conversions(const Code& code) {
  const std::string_view digits = std::string_view(code.arch).substr(code.arch.find('_') + 1);
  int capability = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), capability);
  return isa::converts_in_fp64_pipe(capability);
}

std::vector<Step> without_idle(std::vector<Step> steps) {
  std::erase_if(steps, [](const Step& step) { return step.warps == 0; });
  return steps;
}

}  // namespace

std::vector<Step> sass_steps(const Code& code, const Executed& executed) {
  const RoutineLines lines(code, ptx::parse(code.ptx));
  std::vector<Step> steps;
  std::vector<std::string_view> operands;
  for (std::uint32_t i = 0; i < code.instructions.size(); ++i) {
    const Instruction& instruction = code.instructions[i];
    Step& step = steps.emplace_back(counted(i, instruction.source, executed.instructions[i]));
    operands.emplace_back(instruction.operands);
    if (step.warps == 0) continue;
    describe_sass(instruction, step);
    if (step.kind == convert && contains(instruction.modifiers, "64") && has_slow_conversions(code))
      step.pipe = Pipe::fp64;
    mark_routines(instruction, lines, step);
    if (instruction.opcode != "BRA" || instruction.target.value_or(i) >= i) continue;
    const std::uint32_t first = *instruction.target;
    mark_loop(std::span(steps).subspan(first), std::span(operands).subspan(first),
              instruction.guard.empty() ? instruction.operands : instruction.guard);
  }
  for (const Access& access : executed.accesses) {
    if (access.instruction >= steps.size() || code.instructions[access.instruction].opcode == "LDGSTS") continue;
    steps[access.instruction].turns = static_cast<double>(access.actual);
    steps[access.instruction].wasted_turns = static_cast<double>(access.actual - std::min(access.actual, access.ideal));
  }
  return without_idle(std::move(steps));
}

std::vector<Step> ptx_steps(const Code& code, const Executed& executed) {
  const ptx::Statements statements = ptx::parse(code.ptx);
  const RoutineLines lines(code, statements);
  std::vector<Step> steps;
  std::vector<std::string_view> operands;
  std::map<std::string_view, std::size_t> labels;
  for (const ptx::Statement& statement : statements) {
    const auto line = static_cast<std::uint32_t>(statement.line);
    if (statement.kind == ptx::Statement::Kind::label) labels[statement.opcode] = steps.size();
    // A line has the count of its first instruction.
    if (!statement.is_instruction() || (!steps.empty() && steps.back().index == line)) continue;
    Step& step = steps.emplace_back(counted(line, code.ptx[line].source, executed.instructions[line]));
    operands.push_back(after(statement.text, statement.mnemonic()));
    if (step.warps == 0) continue;
    describe_ptx(statement, lines, step);
    if (step.kind == convert && step.is(Role::fp64) && has_slow_conversions(code)) step.pipe = Pipe::fp64;
    if (!statement.is("bra") || statement.operands.empty() || !labels.contains(statement.operands[0])) continue;
    const std::size_t first = labels.at(statement.operands[0]);
    mark_loop(std::span(steps).subspan(first), std::span(operands).subspan(first), statement.guard);
  }
  return without_idle(std::move(steps));
}

}  // namespace warpmeter::explain
