#include "ptx/program.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "text/strings.hpp"

namespace warpmeter::ptx {
namespace {

constexpr std::string_view common_prologue = R"(
.reg .b32 %wm_lane, %wm_block, %wm_thread, %wm_threads, %wm_zero;
{ .reg .b32 %wm_a, %wm_b, %wm_c;
mov.u32 %wm_lane, %laneid;
mov.u32 %wm_zero, %dynamic_smem_size; shr.u32 %wm_zero, %wm_zero, 24;
mov.u32 %wm_block, %ctaid.z; mov.u32 %wm_threads, %nctaid.z;
mov.u32 %wm_a, %nctaid.y; mov.u32 %wm_b, %ctaid.y;
mad.lo.u32 %wm_block, %wm_block, %wm_a, %wm_b; mul.lo.u32 %wm_threads, %wm_threads, %wm_a;
mov.u32 %wm_a, %nctaid.x; mov.u32 %wm_b, %ctaid.x;
mad.lo.u32 %wm_block, %wm_block, %wm_a, %wm_b; mul.lo.u32 %wm_threads, %wm_threads, %wm_a;
mov.u32 %wm_a, %ntid.z; mov.u32 %wm_b, %tid.z;
mad.lo.u32 %wm_thread, %wm_block, %wm_a, %wm_b; mul.lo.u32 %wm_threads, %wm_threads, %wm_a;
mov.u32 %wm_a, %ntid.y; mov.u32 %wm_b, %tid.y;
mad.lo.u32 %wm_thread, %wm_thread, %wm_a, %wm_b; mul.lo.u32 %wm_threads, %wm_threads, %wm_a;
mov.u32 %wm_a, %ntid.x; mov.u32 %wm_b, %tid.x;
mad.lo.u32 %wm_thread, %wm_thread, %wm_a, %wm_b; mul.lo.u32 %wm_threads, %wm_threads, %wm_a; }
)";

/// "%rd<" for "%rd12", as a series is declared.
std::string stem_of(std::string_view name) {
  return std::string(name.substr(0, name.find_last_not_of("0123456789") + 1)) + "<";
}

void read_registers(const Statement& declaration, std::map<std::string, unsigned, std::less<>>& bits) {
  const std::string type(until(trimmed(after(declaration.text, ".reg")), " \t%"));
  const unsigned width =
      type == ".pred" ? 1 : leading_number(type.substr(std::min(type.size(), type.find_first_of("136"))));
  for (const std::string_view each : split(until(after(declaration.text, type), ";"), ',')) {
    const std::string_view name = trimmed(each);
    bits[contains(name, "<") ? std::string(until(name, "<")) + "<" : std::string(name)] =
        type.ends_with("x2") ? 2 * width : width;
  }
}

}  // namespace

Program::Program(std::string_view ptx, std::vector<Function> functions, std::span<const std::string> kernels)
    : module_(parse(ptx)), functions_(std::move(functions)) {
  std::erase_if(functions_,
                [&](const Function& each) { return each.kernel && std::ranges::count(kernels, each.symbol) == 0; });
  for (std::size_t i = 0; i < functions_.size(); ++i) read_function(i);
}

void Program::read_function(std::size_t index) {
  const Function& function = functions_[index];
  Scope& scope = scopes_.emplace_back();
  const std::size_t first_site = sites_.size();
  std::size_t next = function.opening;
  for (const Block& block : function.blocks) {
    const std::size_t number = sites_.empty() ? 0 : sites_.back().block + 1;
    for (const Place& place : block) {
      for (; next < place.statement; ++next) {
        if (module_[next].is(".reg")) read_registers(module_[next], scope.bits);
        if (module_[next].kind == Statement::Kind::label) scope.labels[module_[next].opcode] = sites_.size();
      }
      sites_.push_back({place.statement, index, number, function.lines[place.line].source});
    }
  }
  follow_uses(first_site, scope);
}

void Program::follow_uses(std::size_t first_site, Scope& scope) const {
  DataFlow back;
  std::vector<std::string> addresses;
  std::vector<std::string> tests;
  for (std::size_t site = first_site; site < sites_.size(); ++site) {
    const Statement& instruction = at(site);
    // An integer that goes into shared memory may come out of it anywhere.
    const bool shares = instruction.is("ld st") && instruction.has("shared") && instruction.has("u32 s32 u64 s64");
    if (shares && instruction.is("ld")) back.add(instruction.operands.front(), "#shared");
    if (shares && instruction.is("st")) back.add("#shared", instruction.operands.back());
    for (const std::string& source : sources_of(instruction)) {
      if (is_bracketed(source)) {
        addresses.emplace_back(name_in(source));
        continue;
      }
      for (const std::string& result : results_of(instruction)) back.add(result, std::string(name_in(source)));
    }
    if (!instruction.guard.empty() && target_of(site).value_or(sites_.size()) <= site)
      tests.emplace_back(name_in(instruction.guard));
  }
  scope.addressing = back.reached_from(std::move(addresses));
  scope.steering = back.reached_from(std::move(tests));
}

unsigned Program::bits_of(std::size_t site, std::string_view name) const {
  const auto& bits = scopes_[sites_[site].function].bits;
  auto found = bits.find(name);
  if (found == bits.end()) found = bits.find(stem_of(name));
  return found == bits.end() ? 0 : found->second;
}

bool Program::is_lasting(std::size_t site, std::string_view name) const {
  const auto& bits = scopes_[sites_[site].function].bits;
  return !bits.contains(name) && bits.contains(stem_of(name));
}

Address Program::address_at(std::size_t site) const {
  const std::string& operand = at(site).operands.at(access_of(at(site)).value().operand);
  const std::string_view base = name_in(operand);
  std::string_view offset = after(operand, base);
  if (offset.starts_with('+')) offset.remove_prefix(1);
  return {std::string(base), integer_in(offset), bits_of(site, base)};
}

std::optional<std::size_t> Program::target_of(std::size_t site) const {
  const Statement& branch = at(site);
  if (!branch.is("bra") || branch.operands.empty()) return std::nullopt;
  const auto& labels = scopes_[sites_[site].function].labels;
  const auto found = labels.find(branch.operands.front());
  return found == labels.end() ? std::nullopt : std::optional(found->second);
}

bool Program::has_result_in(std::size_t site, const std::set<std::string>& names) const {
  return std::ranges::any_of(results_of(at(site)), [&](const std::string& result) { return names.contains(result); });
}

bool Program::feeds_an_address(std::size_t site) const {
  return has_result_in(site, scopes_[sites_[site].function].addressing);
}

bool Program::steers_a_loop(std::size_t site) const {
  return has_result_in(site, scopes_[sites_[site].function].steering);
}

Statements Program::with_prologue(std::string_view code) const {
  Statements copy = module_;
  for (const Function& function : functions_) copy[function.opening].text.append(common_prologue).append(code);
  return copy;
}

std::string address_into(std::string_view into, const Address& address) {
  return fmt::format("{0} {1}, {2}; add.s64 {1}, {1}, {3};\n", address.bits == 32 ? "cvt.u64.u32" : "mov.b64", into,
                     address.base, address.offset);
}

}  // namespace warpmeter::ptx
