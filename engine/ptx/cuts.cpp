#include "ptx/cuts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "text/strings.hpp"

namespace warpmeter::ptx {
namespace {

/// The text with the address of its access replaced; unchanged where a cut has left none.
std::string readdressed(const Program& program, std::size_t site, std::string text,
                        std::span<const Rewrite* const> rewrites) {
  const auto open = text.rfind('[');
  if (open == std::string::npos || std::ranges::none_of(rewrites, [](auto* each) { return bool(each->readdress); }))
    return text;
  Address address = program.address_at(site);
  std::string code = "{ ";
  for (const Rewrite* rewrite : rewrites) {
    if (rewrite->readdress) code += rewrite->readdress(address);
  }
  text.replace(open + 1, text.find(']', open) - open - 1, fmt::format("{}+{}", address.base, address.offset));
  return code + text + " }";
}

std::vector<std::string> registers_in(std::string_view text) {
  std::vector<std::string> names;
  for (auto at = text.find('%'); at != std::string_view::npos; at = text.find('%', at + 1))
    names.emplace_back(until(text.substr(at), ",;+-]}| \t\n"));
  return names;
}

/// Beside the sites: whether each has an effect, or a result that leads to one.
std::vector<bool> live_sites(const Program& program, const Statements& module) {
  const auto scoped = [&](std::size_t site, std::string_view name) {
    return fmt::format("{}{}", program.sites()[site].function, name);
  };
  DataFlow back;
  std::vector<std::string> needed;
  for (std::size_t site = 0; site < program.sites().size(); ++site) {
    const Statement& instruction = program.at(site);
    const std::string node = scoped(site, "#" + std::to_string(site));
    if (!is_pure(instruction) && !instruction.is("ld")) needed.push_back(node);
    for (const std::string& result : results_of(instruction)) back.add(scoped(site, result), node);
    for (const std::string& name : registers_in(module[program.sites()[site].statement].text))
      back.add(node, scoped(site, name));
  }
  const std::set<std::string> reached = back.reached_from(std::move(needed));
  std::vector<bool> live(program.sites().size());
  for (std::size_t site = 0; site < live.size(); ++site)
    live[site] = reached.contains(scoped(site, "#" + std::to_string(site)));
  return live;
}

}  // namespace

CutProgram apply_cuts(const Program& program, std::span<const Rewrite> rewrites, bool frees_registers) {
  std::map<std::size_t, std::vector<const Rewrite*>> by_site;
  std::set<std::string> prologues;
  for (const Rewrite& rewrite : rewrites) {
    by_site[rewrite.site].push_back(&rewrite);
    prologues.insert(rewrite.prologue);
  }
  CutProgram cut{program.with_prologue(joined(std::vector(prologues.begin(), prologues.end()), "\n"))};
  for (const auto& [site, own] : by_site) {
    std::string& text = cut.module[program.sites()[site].statement].text;
    for (const Rewrite* rewrite : own) text = rewrite->text.value_or(text);
    text = readdressed(program, site, std::move(text), own);
  }
  for (Statement& statement : cut.module) {
    if (frees_registers && statement.is(".maxnreg .minnctapersm .maxntid")) statement.text.clear();
  }
  if (rewrites.empty()) return cut;
  const std::vector<bool> before = live_sites(program, program.module());
  const std::vector<bool> now = live_sites(program, cut.module);
  for (std::size_t site = 0; site < before.size(); ++site) {
    if (before[site] && !now[site] && !by_site.contains(site)) cut.orphans.push_back(site);
  }
  return cut;
}

}  // namespace warpmeter::ptx
