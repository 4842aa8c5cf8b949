#include "cuts/survey.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "stats/interval.hpp"

namespace warpmeter::cuts {
namespace {

using ptx::Watched;

/// A cut may change this share of the work, since it computes other values.
constexpr double work_tolerance = 0.15;

bool is_wide_integer(const ptx::Statement& instruction) {
  return instruction.has("s64 u64 b64") && !instruction.has("f32 f64");
}

/// Blocks or warps that wait for each other could wait for ever under most cuts.
bool synchronises_by_hand(const Survey& survey) {
  const auto waits = [](const CodePtr& code) {
    return std::ranges::any_of(
        std::array{"mbarrier", "ld.volatile.global", "ld.acquire", "ld.relaxed", "%cluster", "bar.arrive"},
        [&](const char* sign) { return code->mentions(sign); });
  };
  return std::ranges::any_of(survey.launches, &Launch::cooperative) || std::ranges::any_of(survey.codes, waits);
}

/// Its threads draw their places in a queue from a counter, and index memory with what they then find in it. A cut that
/// leaves a place unfilled makes that a wild index.
bool queues_its_work(const Survey& survey) {
  return survey.shares_indices() && std::ranges::any_of(survey.executed(), [&](std::size_t site) {
           return survey.program->at(site).is("atom") && survey.program->feeds_an_address(site);
         });
}

double total_threads(const Survey& survey) {
  double sum = 0;
  for (std::size_t site = 0; site < survey.counts.size(); ++site) sum += survey.threads(site);
  return sum;
}

}  // namespace

std::span<const ptx::WarpValues> Survey::trace(std::size_t site, Watched what) const {
  const auto found = traces.find({site, what});
  return found == traces.end() ? std::span<const ptx::WarpValues>() : found->second;
}

std::vector<std::uint64_t> Survey::values(std::size_t site, Watched what) const {
  std::vector<std::uint64_t> all;
  for (const std::optional<std::uint64_t>& value : std::views::join(trace(site, what))) {
    if (value) all.push_back(*value);
  }
  return all;
}

std::vector<std::size_t> Survey::executed() const {
  std::vector<std::size_t> sites;
  for (std::size_t site = 0; site < counts.size(); ++site) {
    if (counts[site].warps > 0) sites.push_back(site);
  }
  return sites;
}

bool Survey::shares_indices() const {
  return std::ranges::any_of(executed(), [&](std::size_t site) {
    const auto access = ptx::access_of(program->at(site));
    return access && access->space == ptx::Space::shared && access->kind == ptx::MemoryAccess::Kind::load &&
           program->feeds_an_address(site);
  });
}

std::vector<ptx::Watch> watches_for(const ptx::Program& program) {
  std::vector<ptx::Watch> watches;
  std::vector<ptx::Watch> wide;
  bool computes_wide = false;
  for (std::size_t site = 0; site < program.sites().size(); ++site) {
    const ptx::Statement& instruction = program.at(site);
    const auto access = ptx::access_of(instruction);
    const auto results = ptx::results_of(instruction);
    const unsigned bits = results.size() == 1 ? program.bits_of(site, results.front()) : 0;
    if (access && access->space != ptx::Space::local && program.address_at(site).bits >= 32) watches.push_back({site});
    if (instruction.is("atom") && instruction.has("u32 s32 u64") && bits >= 32)
      watches.push_back({site, Watched::result});
    if (instruction.is("div rem") && !instruction.has("f32 f64") &&
        program.bits_of(site, instruction.operands.back()) > 1)
      watches.push_back({site, Watched::divisor});
    if (!is_wide_integer(instruction) && !instruction.has("wide")) continue;
    computes_wide = computes_wide || (instruction.is("mul mad div rem setp") && !instruction.has("wide"));
    if (bits == 64 && !instruction.is("cvta atom") && !instruction.text.ends_with("retval0+0];"))
      wide.push_back({site, Watched::result});
  }
  if (computes_wide) watches.insert(watches.end(), wide.begin(), wide.end());
  return watches;
}

void Suspects::add(CutKind kind, double weight, ptx::Rewrite rewrite, const std::string& subject, bool stores) {
  const SourceLine line = survey_->program->sites()[rewrite.site].source;
  add_at(line, kind, weight, std::move(rewrite), subject, stores);
}

void Suspects::add_at(SourceLine line, CutKind kind, double weight, ptx::Rewrite rewrite, const std::string& subject,
                      bool stores) {
  const ptx::Site& site = survey_->program->sites()[rewrite.site];
  const std::string& symbol = survey_->program->functions()[site.function].symbol;
  const auto launch = static_cast<std::size_t>(std::ranges::find(survey_->launches, symbol, &Launch::kernel) -
                                               survey_->launches.begin());
  const Suspect wanted{kind, launch % survey_->launches.size(), line, 0, subject, stores};
  const auto key = [](const Suspect& each) {
    return std::tie(each.kind, each.launch, each.source, each.subject, each.stores);
  };
  auto own = std::ranges::find_if(found_, [&](const auto& each) { return key(each.first) == key(wanted); });
  if (own == found_.end()) own = found_.insert(own, {wanted, {}});
  own->first.weight += weight;
  own->second.rewrites.push_back(std::move(rewrite));
  if (kind == CutKind::bank_conflicts) own->second.more_shared_bytes = ptx::bank_row_bytes;
}

void Suspects::add_experiment(CutKind kind, double weight, Cut cut, const std::string& subject) {
  found_.emplace_back(Suspect{.kind = kind, .weight = weight, .subject = subject}, std::move(cut));
}

void Suspects::require(CutKind kind, double least_weight) {
  double weight = 0;
  for (const auto& [suspect, cut] : found_) weight += suspect.kind == kind ? suspect.weight : 0;
  if (weight <= least_weight) std::erase_if(found_, [&](const auto& each) { return each.first.kind == kind; });
}

void Suspects::merge(CutKind kind) {
  const auto own = std::ranges::stable_partition(found_, [&](const auto& each) { return each.first.kind != kind; });
  if (own.empty()) return;
  std::ranges::stable_sort(own, std::greater(),
                           [](const auto& each) { return std::pair(each.first.source.line != 0, each.first.weight); });
  for (auto& [suspect, cut] : own | std::views::drop(1)) {
    own.front().first.weight += suspect.weight;
    own.front().first.on_other_lines = own.front().first.on_other_lines || suspect.weight > 0;
    std::ranges::move(cut.rewrites, std::back_inserter(own.front().second.rewrites));
  }
  found_.erase(own.begin() + 1, own.end());
}

Plan Suspects::plan() const {
  std::vector<std::pair<Suspect, Cut>> all = found_;
  std::ranges::stable_sort(all, {}, [](const auto& each) { return std::pair(each.first.kind, -each.first.weight); });
  Plan plan{facts};
  for (auto& [suspect, cut] : all | std::views::take(most_suspects)) {
    plan.study.suspects.push_back(std::move(suspect));
    plan.cuts.push_back(std::move(cut));
  }
  return plan;
}

Plan plan_cuts(const Survey& survey, std::span<const double> rivals_warps) {
  using enum CutKind;
  Suspects suspects(survey);
  suspect_accesses(survey, suspects);
  suspect_instructions(survey, suspects);
  suspect_launch(survey, rivals_warps, suspects);
  const auto withhold = [&](std::initializer_list<CutKind> kinds, const char* reason) {
    for (const CutKind kind : kinds) suspects.require(kind, HUGE_VAL);
    suspects.facts.missing = reason;
  };
  if (queues_its_work(survey)) {
    withhold({atomics, bank_conflicts, divergence, barriers},
             "Its threads pass indices through a queue, so only cuts that keep those valid were run.");
  }
  if (synchronises_by_hand(survey)) {
    withhold({atomics, aliasing, misaligned, scattered, divergence, barriers, more_blocks, block_order, multiply_adds,
              dropped_access, fewer_warps, cached},
             "Its warps or blocks wait for each other by hand, so only cuts that cannot hang it were run.");
  }
  return suspects.plan();
}

Cut stacked(const Plan& plan, const Selection& selection) {
  Cut all;
  for (const std::uint32_t index : selection) {
    const Cut& each = plan.cuts.at(index);
    all.rewrites.insert(all.rewrites.end(), each.rewrites.begin(), each.rewrites.end());
    all.more_shared_bytes = std::max(all.more_shared_bytes, each.more_shared_bytes);
    all.blocks = std::max(all.blocks, each.blocks);
    all.registers = std::max(all.registers, each.registers);
  }
  return all;
}

std::string why_other_work(const Survey& survey, const Cut& cut, std::span<const Executions> counts) {
  std::set<std::size_t> cut_blocks;
  for (const ptx::Rewrite& rewrite : cut.rewrites) {
    // The tries of a compare-and-swap, and the paths inside a math function, are part of their cost.
    if (survey.program->at(rewrite.site).has("cas") || (!rewrite.text && !rewrite.readdress))
      cut_blocks.insert(survey.program->sites()[rewrite.site].block);
  }
  double all = 0;
  double changed = 0;
  for (std::size_t site = 0; site < counts.size(); ++site) {
    const ptx::Statement& instruction = survey.program->at(site);
    // More blocks repeat what each does to start.
    if (cut.blocks != 0 && !ptx::access_of(instruction) && (!instruction.has("f32 f64") || instruction.is("ld mov")))
      continue;
    all += survey.threads(site);
    const double difference = static_cast<double>(counts[site].threads) - survey.threads(site);
    const ptx::Site& own = survey.program->sites()[site];
    if (!cut_blocks.contains(own.block) && !survey.program->functions()[own.function].symbol.starts_with("__internal_"))
      changed += difference;
  }
  return std::abs(changed) > work_tolerance * all ? "it changed how often loops and branches ran" : "";
}

std::string why_work_is_lost(const Survey& survey, std::span<const std::size_t> orphans) {
  double lost = 0;
  for (const std::size_t site : orphans) lost += survey.program->at(site).is("mov") ? 0 : survey.threads(site);
  return lost > work_tolerance * total_threads(survey) ? "it would let the compiler delete other work" : "";
}

std::optional<BlockTimes> block_times(std::span<const ptx::BlockSpan> spans, std::uint32_t sm_count, double tick_ns) {
  constexpr double fewest_ticks = 16;
  std::map<std::uint64_t, std::uint64_t> ends;
  std::vector<double> lengths;
  for (const ptx::BlockSpan& span : spans) {
    if (span.start_ns == 0 || span.end_ns < span.start_ns) return std::nullopt;
    ends[span.sm] = std::max(ends[span.sm], span.end_ns);
    lengths.push_back(static_cast<double>(span.end_ns - span.start_ns));
  }
  const std::uint64_t start = std::ranges::min(spans, {}, &ptx::BlockSpan::start_ns).start_ns;
  const std::uint64_t length = std::ranges::max(std::views::values(ends)) - start;
  if (static_cast<double>(length) <= fewest_ticks * tick_ns) return std::nullopt;
  double busy = 0;
  for (const std::uint64_t end : std::views::values(ends)) busy += static_cast<double>(end - start);
  return BlockTimes{std::min(1.0, busy / sm_count / static_cast<double>(length)), stats::median(lengths),
                    std::ranges::max(lengths)};
}

}  // namespace warpmeter::cuts
