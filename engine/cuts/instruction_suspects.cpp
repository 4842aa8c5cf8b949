// Suspects in arithmetic and control. Arithmetic is weighed by threads, so that divergence does not add to it.
#include <algorithm>

#include "cuts/survey.hpp"
#include "isa/ptx_classes.hpp"

namespace warpmeter::cuts {
namespace {

using ptx::Watched;

void suspect_divisions(const Survey& survey, Suspects& suspects) {
  for (const std::size_t site : survey.executed()) {
    const ptx::Statement& instruction = survey.program->at(site);
    if (!ptx::is_long_division(instruction) || instruction.has("full")) continue;
    const std::vector<std::uint64_t> divisors = survey.values(site, Watched::divisor);
    if (divisors.empty() && !instruction.has("f32 f64")) continue;
    const bool constant = !divisors.empty() && divisors.front() != 0 &&
                          std::ranges::count(divisors, divisors.front()) == std::ssize(divisors);
    suspects.add(
        CutKind::division, survey.threads(site),
        ptx::without_division(*survey.program, site, constant ? std::optional(divisors.front()) : std::nullopt));
  }
}

void suspect_math(const Survey& survey, Suspects& suspects) {
  const ptx::Program& program = *survey.program;
  std::set<std::pair<std::size_t, SourceLine>> lines;
  for (const std::size_t site : survey.executed()) {
    const ptx::Site& own = program.sites()[site];
    if (own.source.line != 0 && ptx::marks_math_function(program.at(site))) lines.emplace(own.function, own.source);
  }
  for (const auto& [function, line] : lines) {
    for (ptx::Rewrite& rewrite : ptx::without_math(program, survey.counts, function, line)) {
      const ptx::Statement& instruction = program.at(rewrite.site);
      const double length = instruction.is("call sqrt") ? 10 : instruction.is("mov") ? 0 : 1;
      const double weight = length * survey.threads(rewrite.site);
      suspects.add_at(line, CutKind::math, weight, std::move(rewrite));
    }
  }
}

void suspect_doubles(const Survey& survey, Suspects& suspects) {
  for (std::size_t site = 0; site < survey.counts.size(); ++site) {
    if (auto rewrite = ptx::in_single_precision(*survey.program, site))
      suspects.add(CutKind::fp64, survey.program->at(site).is("mov ld selp") ? 0 : survey.threads(site),
                   std::move(*rewrite));
  }
  suspects.merge(CutKind::fp64);
}

/// 64-bit arithmetic on numbers that were all seen to fit into 31 bits.
void suspect_wide_integers(const Survey& survey, Suspects& suspects) {
  const ptx::Program& program = *survey.program;
  const std::vector<std::size_t> sites = survey.executed();
  std::map<std::pair<std::size_t, std::string_view>, bool> small;
  for (const std::size_t site : sites) {
    const std::vector<std::uint64_t> values = survey.values(site, Watched::result);
    for (const std::string& result : ptx::results_of(program.at(site))) {
      bool& fits = small.try_emplace({program.sites()[site].function, result}, true).first->second;
      fits = fits && !values.empty() && std::ranges::max(values) >> 31 == 0;
    }
  }
  for (const std::size_t site : sites) {
    const ptx::Statement& instruction = program.at(site);
    const auto fits = [&](const std::string& name) {
      const unsigned bits = program.bits_of(site, name);
      return bits == 0 ? ptx::integer_in(name) >> 31 == 0 : bits < 64 || small[{program.sites()[site].function, name}];
    };
    if (!instruction.has("s64 u64 b64") || instruction.has("hi cc") || ptx::results_of(instruction).size() != 1)
      continue;
    // The low half of these results depends on the low halves alone.
    const bool suits =
        instruction.is("add sub mul mad and or xor")
            ? fits(instruction.operands.front())
            : instruction.is("div rem shr min max setp") && std::ranges::all_of(instruction.operands, fits);
    const double length = instruction.is("div rem") ? 10 : instruction.is("mul mad") ? 3 : 1;
    if (suits) suspects.add(CutKind::wide_index, length * survey.threads(site), ptx::in_32_bits(program, site));
  }
  suspects.merge(CutKind::wide_index);
}

/// In a tile of products, each value is a factor many times. The multiply-adds that stay use every value once, so that
/// all are still loaded. The weight is in warps, like that of the accesses which are dropped with them.
void suspect_products(const Survey& survey, Suspects& suspects) {
  const ptx::Program& program = *survey.program;
  std::map<std::size_t, std::vector<std::size_t>> blocks;
  for (const std::size_t site : survey.executed()) {
    if (program.at(site).is("fma dp4a") && !program.feeds_an_address(site) && !program.steers_a_loop(site))
      blocks[program.sites()[site].block].push_back(site);
  }
  for (auto& [block, spare] : blocks) {
    std::set<std::string> used;
    for (const std::ptrdiff_t new_factors : {2, 1}) {
      std::vector<std::size_t> left;
      for (const std::size_t site : spare) {
        const std::span factors = ptx::sources_of(program.at(site)).first(2);
        if (std::ranges::count_if(factors, [&](const std::string& each) { return !used.contains(each); }) >=
            new_factors) {
          used.insert(factors.begin(), factors.end());
        } else {
          left.push_back(site);
        }
      }
      spare = std::move(left);
    }
    for (const std::size_t site : spare)
      suspects.add(CutKind::multiply_adds, survey.warps(site), ptx::without_product(program, site));
  }
}

/// Against the lanes that the launch fills, so that a block of 8 threads is no divergence.
void suspect_divergence(const Survey& survey, Suspects& suspects) {
  const ptx::Program& program = *survey.program;
  const std::vector<std::size_t> sites = survey.executed();
  const auto lanes = [&](std::size_t site) { return survey.threads(site) / std::max(survey.warps(site), 1.0); };
  double full = 0;
  for (const std::size_t site : sites) {
    const std::size_t function = program.sites()[site].function;
    const bool is_first = site == 0 || program.sites()[site - 1].function != function;
    if (is_first && program.functions()[function].kernel) full = std::max(full, lanes(site));
  }
  double all = 0;
  std::vector<double> idle_before(survey.counts.size() + 1);
  for (std::size_t site = 0; site < survey.counts.size(); ++site) {
    all += full * survey.warps(site);
    idle_before[site + 1] = idle_before[site] + std::max(0.0, (full * survey.warps(site)) - survey.threads(site));
  }
  const double idle = idle_before.back();
  if (idle <= 0.2 * all) return;
  // A branch has a share of the idle lanes as far as they lie between it and its target.
  std::map<std::size_t, double> spanned;
  double all_spanned = 0;
  for (const std::size_t site : sites) {
    const std::optional<std::size_t> target = program.target_of(site);
    if (!target || program.at(site).guard.empty() || std::max(site + 1, *target) >= survey.counts.size()) continue;
    const auto is_thin = [&](std::size_t at) { return survey.warps(at) > 0 && lanes(at) < 0.95 * full; };
    if (!is_thin(site) && !is_thin(site + 1) && !is_thin(*target)) continue;
    all_spanned += spanned[site] = 1 + std::abs(idle_before[*target] - idle_before[site]);
  }
  for (const auto& [site, share] : spanned)
    suspects.add(CutKind::divergence, idle * share / all_spanned, ptx::following_one_lane(program, site));
  suspects.merge(CutKind::divergence);
}

}  // namespace

void suspect_instructions(const Survey& survey, Suspects& suspects) {
  double threads = 0;
  double warps = 0;
  for (const std::size_t site : survey.executed()) {
    threads += survey.threads(site);
    warps += survey.warps(site);
    const ptx::Statement& instruction = survey.program->at(site);
    if (isa::classify_ptx(instruction) == InstructionClass::tensor)
      suspects.facts.tensor_instructions += survey.warps(site);
    if (instruction.is("bar barrier") && instruction.has("sync") && !instruction.has("warp") &&
        instruction.guard.empty())
      suspects.add(CutKind::barriers, survey.warps(site), ptx::without_barrier(site));
  }
  suspect_divisions(survey, suspects);
  suspect_math(survey, suspects);
  suspect_doubles(survey, suspects);
  suspect_wide_integers(survey, suspects);
  suspect_divergence(survey, suspects);
  suspect_products(survey, suspects);
  suspects.require(CutKind::multiply_adds, 0.15 * warps);
  suspects.require(CutKind::division, 0.002 * threads);
  suspects.require(CutKind::math, 0.02 * threads);
  suspects.require(CutKind::fp64, 0.005 * threads);
  suspects.require(CutKind::wide_index, 0.08 * threads);
}

}  // namespace warpmeter::cuts
