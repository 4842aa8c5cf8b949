// Suspects among the accesses to memory.
#include <algorithm>

#include "cuts/patterns.hpp"
#include "cuts/survey.hpp"

namespace warpmeter::cuts {
namespace {

using ptx::Space;
using ptx::Watched;
using AccessKind = ptx::MemoryAccess::Kind;

/// An access is a suspect from this much waste, and a kind from a quarter of it over the whole kernel.
constexpr double least_waste = 0.2;

class AccessSurvey {
 public:
  AccessSurvey(const Survey& survey, Suspects& suspects)
      : survey_(&survey), program_(survey.program), suspects_(&suspects), shares_indices_(survey.shares_indices()) {
    for (const std::size_t site : survey.executed()) {
      instructions_ += survey.warps(site);
      if (const auto access = ptx::access_of(program_->at(site))) accesses_.emplace(site, *access);
    }
    for (const Launch& launch : survey.launches) warps_ += volume(launch.shape.grid) * volume(launch.shape.block) / 32;
    find_unseen_waste();
  }

  void run() {
    for (const auto& [site, access] : accesses_) {
      if (access.kind == AccessKind::atomic) {
        atomic(site, access);
      } else if (access.space == Space::global) {
        global(site, access);
      } else if (access.space == Space::shared) {
        shared(site, access);
      } else if (access.space == Space::constant) {
        constant(site);
      } else if (program_->at(site).guard.empty()) {
        suspects_->add(CutKind::local_memory, survey_->warps(site), ptx::in_register(*program_, site));
      }
    }
    describe_loads();
    const CutStudy& facts = suspects_->facts;
    suspects_->require(CutKind::scattered, least_waste / 4 * facts.global_sectors);
    suspects_->require(CutKind::misaligned, least_waste / 4 * facts.global_sectors);
    suspects_->require(CutKind::bank_conflicts, least_waste / 4 * facts.shared_turns);
    suspects_->require(CutKind::local_memory, 0.005 * instructions_);
    suspects_->require(CutKind::aliasing, 0.01 * instructions_);
    for (const CutKind kind : {CutKind::local_memory, CutKind::aliasing, CutKind::cached}) suspects_->merge(kind);
  }

 private:
  [[nodiscard]] AccessPlace place_of(std::size_t site) const {
    const ptx::MemoryAccess& access = accesses_.at(site);
    return {program_->sites()[site].source, access.space, access.kind == AccessKind::store};
  }

  [[nodiscard]] Pattern traced_pattern(std::size_t site, std::uint32_t bytes) const {
    const auto trace = survey_->trace(site, Watched::address);
    return accesses_.at(site).space == Space::global ? global_pattern(trace, bytes) : shared_pattern(trace, bytes);
  }

  /// Counters see every warp, but tell only the line. Where they show waste that no traced warp had, the accesses of
  /// that line share it.
  void find_unseen_waste() {
    std::map<AccessPlace, std::vector<std::size_t>> places;
    for (const auto& [site, access] : accesses_) {
      if (program_->at(site).is("ld st") && survey_->counted.contains(place_of(site)))
        places[place_of(site)].push_back(site);
    }
    for (const auto& [place, sites] : places) {
      const Pattern& counted = survey_->counted.at(place);
      double warps = 0;
      double traced_waste = 0;
      for (const std::size_t site : sites) {
        warps += survey_->warps(site);
        traced_waste += survey_->warps(site) * traced_pattern(site, accesses_.at(site).bytes).wasted();
      }
      if (counted.wasted() <= least_waste * counted.ideal || traced_waste > least_waste / 2 * counted.ideal) continue;
      for (const std::size_t site : sites) unseen_[site] = {counted.actual / warps, counted.ideal / warps};
    }
  }

  /// Of an access that the assembler has widened to `bytes`.
  [[nodiscard]] Pattern pattern_of(std::size_t site, std::uint32_t bytes) const {
    const auto counted = unseen_.find(site);
    if (counted == unseen_.end()) return traced_pattern(site, bytes);
    const double joined = static_cast<double>(bytes) / accesses_.at(site).bytes;
    return {joined * counted->second.actual, joined * counted->second.ideal};
  }

  /// The one that holds all its traced addresses, if any does.
  [[nodiscard]] const SurveyedBuffer* buffer_of(std::size_t site) const {
    const std::vector<std::uint64_t> addresses = survey_->values(site, Watched::address);
    const auto found = std::ranges::find_if(survey_->buffers, [&](const SurveyedBuffer& each) {
      return std::ranges::all_of(addresses,
                                 [&](std::uint64_t at) { return at - each.region.start < each.region.bytes; });
    });
    return addresses.empty() || found == survey_->buffers.end() ? nullptr : &*found;
  }

  [[nodiscard]] bool can_be_dropped(std::size_t site) const {
    const ptx::Statement& instruction = program_->at(site);
    // What is copied into shared memory may be an index.
    if (instruction.is("cp") && shares_indices_) return false;
    return instruction.guard.empty() && !program_->feeds_an_address(site) && !program_->steers_a_loop(site);
  }

  void atomic(std::size_t site, const ptx::MemoryAccess& access) {
    const ptx::Statement& instruction = program_->at(site);
    // A loop that takes its work from a counter would never end.
    if (!instruction.guard.empty() || (program_->steers_a_loop(site) && !instruction.has("cas"))) return;
    const std::vector<std::uint64_t> results = survey_->values(site, Watched::result);
    const std::uint64_t bound = results.empty() ? 0 : std::ranges::max(results);
    suspects_->add(CutKind::atomics, survey_->threads(site) * (access.space == Space::global ? 8 : 1),
                   ptx::dropped(*program_, site, bound));
  }

  void global(std::size_t site, const ptx::MemoryAccess& access) {
    const Pattern pattern = pattern_of(site, access.bytes);
    const double warps = survey_->warps(site);
    const double sectors = pattern.actual > 0 ? warps * pattern.actual : survey_->threads(site) * access.bytes / 32;
    suspects_->facts.global_sectors += sectors;
    suspects_->facts.wasted_sectors += warps * pattern.wasted();
    const SurveyedBuffer* buffer = buffer_of(site);
    if (buffer == nullptr) return;
    const bool stores = access.kind == AccessKind::store;
    if (pattern.unaligned > std::max(0.6 * pattern.wasted(), least_waste / 2 * pattern.ideal)) {
      suspects_->add(CutKind::misaligned, warps * pattern.wasted(), ptx::aligned(*program_, site), buffer->name,
                     stores);
    } else if (pattern.wasted() > least_waste * pattern.ideal) {
      if (auto rewrite = ptx::coalesced(*program_, site, buffer->region))
        suspects_->add(CutKind::scattered, warps * pattern.wasted(), std::move(*rewrite), buffer->name, stores);
    }
    if (can_be_dropped(site))
      suspects_->add(CutKind::dropped_access, sectors - (warps * pattern.wasted()), ptx::dropped(*program_, site),
                     buffer->name, stores);
    if (auto rewrite = ptx::cached(*program_, site, buffer->region); rewrite && !program_->steers_a_loop(site))
      suspects_->add(CutKind::cached, sectors, std::move(*rewrite));
    if (stores ? is_overwritten(site) : !buffer->written && waits_for_a_store(site))
      suspects_->add(CutKind::aliasing, warps, ptx::unaliased(*program_, site));
  }

  /// The first and the last site of the innermost loop around it; of its basic block, where there is none.
  [[nodiscard]] std::pair<std::size_t, std::size_t> surroundings(std::size_t site) const {
    const std::vector<ptx::Site>& sites = program_->sites();
    for (std::size_t end = site; end < sites.size() && sites[end].function == sites[site].function; ++end) {
      if (const auto target = program_->target_of(end); target && *target <= site) return {*target, end};
    }
    const auto block = std::ranges::equal_range(sites, sites[site].block, {}, &ptx::Site::block);
    return {block.begin() - sites.begin(), block.end() - sites.begin() - 1};
  }

  [[nodiscard]] bool is_global_store(std::size_t site) const {
    const auto found = accesses_.find(site);
    return found != accesses_.end() && found->second.kind == AccessKind::store && found->second.space == Space::global;
  }

  /// A load that the compiler may not move past an earlier store, for all it knows to the same address.
  [[nodiscard]] bool waits_for_a_store(std::size_t site) const {
    const ptx::Statement& load = program_->at(site);
    if (!load.text.starts_with("ld.global.") || load.has("nc cv lu")) return false;
    const auto [first, last] = surroundings(site);
    for (std::size_t other = first; other < (program_->target_of(last) == first ? last : site); ++other) {
      if (is_global_store(other)) return true;
    }
    return false;
  }

  /// By a later store to the same address, or by itself in the next trip.
  [[nodiscard]] bool is_overwritten(std::size_t site) const {
    const ptx::Statement& store = program_->at(site);
    if (!store.guard.empty() || store.has("volatile")) return false;
    const std::string base = program_->address_at(site).base;
    const auto [first, last] = surroundings(site);
    const auto sets_base = [&](std::size_t other) {
      return std::ranges::count(ptx::results_of(program_->at(other)), base) > 0;
    };
    for (std::size_t other = site + 1; other <= last; ++other) {
      if (sets_base(other)) return false;
      if (is_global_store(other) && program_->at(other).operands.front() == store.operands.front()) return true;
    }
    for (std::size_t other = first; other < site; ++other) {
      if (sets_base(other)) return false;
    }
    return program_->target_of(last) == first;
  }

  /// The assembler joins accesses of neighbouring words into one wide access, where it can tell that they are aligned.
  [[nodiscard]] std::uint32_t joined_bytes(std::size_t site, std::uint32_t bytes) const {
    const ptx::Address own = program_->address_at(site);
    const std::vector<std::uint64_t> addresses = survey_->values(site, Watched::address);
    const auto has_neighbour = [&](std::int64_t offset) {
      return std::any_of(accesses_.lower_bound(site - std::min<std::size_t>(site, 64)),
                         accesses_.upper_bound(site + 64), [&](const auto& other) {
                           const ptx::Address address = program_->address_at(other.first);
                           return program_->at(other.first).opcode == program_->at(site).opcode &&
                                  address.base == own.base && address.offset == offset;
                         });
    };
    for (std::uint32_t wide = 16; wide > bytes && !addresses.empty(); wide /= 2) {
      const std::uint64_t place = addresses.front() % wide;
      const std::int64_t first = own.offset - static_cast<std::int64_t>(place);
      if (std::ranges::all_of(addresses, [&](std::uint64_t at) { return at % wide == place; }) &&
          has_neighbour(first) && has_neighbour(first + wide - bytes))
        return wide;
    }
    return bytes;
  }

  void shared(std::size_t site, const ptx::MemoryAccess& access) {
    const ptx::Statement& instruction = program_->at(site);
    Pattern pattern = pattern_of(site, access.bytes);
    const std::uint32_t bytes = pattern.wasted() > 0 ? joined_bytes(site, access.bytes) : access.bytes;
    if (bytes != access.bytes) pattern = pattern_of(site, bytes);
    const double warps = survey_->warps(site) * access.bytes / bytes;
    const double turns = warps * std::max(pattern.actual, 1.0);
    suspects_->facts.shared_turns += turns;
    suspects_->facts.wasted_turns += warps * pattern.wasted();
    const bool stores = access.kind == AccessKind::store;
    if (pattern.wasted() > least_waste * pattern.ideal &&
        (!instruction.is("wmma") || !ptx::is_bracketed(instruction.operands.back())))
      suspects_->add(CutKind::bank_conflicts, warps * pattern.wasted(), ptx::without_conflicts(*program_, site, bytes));
    // An integer there may be an index, or say which indices are valid.
    if (can_be_dropped(site) && (!shares_indices_ || instruction.has("f32 f64")))
      suspects_->add(CutKind::dropped_access, turns - (warps * pattern.wasted()), ptx::dropped(*program_, site), "",
                     stores);
  }

  void constant(std::size_t site) {
    const Pattern pattern = constant_pattern(survey_->trace(site, Watched::address));
    if (pattern.wasted() < 0.5) return;
    suspects_->add(CutKind::constant_cache, survey_->warps(site) * pattern.wasted(),
                   ptx::at_one_address(site, survey_->values(site, Watched::address).front()));
  }

  /// Loads are in flight together within a basic block, up to a store that they may not pass.
  void describe_loads() {
    CutStudy& facts = suspects_->facts;
    std::map<std::pair<std::size_t, int>, std::pair<double, double>> batches;  // Their bytes, and their threads.
    int stores = 0;
    bool fills_shared = false;
    for (const auto& [site, access] : accesses_) {
      const ptx::Statement& instruction = program_->at(site);
      const bool repeats = survey_->warps(site) >= 2 * warps_;
      stores += is_global_store(site) ? 1 : 0;
      fills_shared = fills_shared || (repeats && access.space == Space::shared && access.kind == AccessKind::store);
      if (access.space != Space::global || access.kind != AccessKind::load) continue;
      auto& [bytes, threads] = batches[{program_->sites()[site].block, instruction.has("nc") ? -1 : stores}];
      bytes += access.bytes;
      threads = survey_->threads(site);
      facts.stages = facts.stages || repeats;
      facts.copies_ahead = facts.copies_ahead || (repeats && instruction.is("cp"));
    }
    const bool waits_in_loop = std::ranges::any_of(survey_->executed(), [&](std::size_t site) {
      return program_->at(site).is("bar barrier") && survey_->warps(site) >= 2 * warps_;
    });
    facts.stages = facts.stages && waits_in_loop && (fills_shared || facts.copies_ahead);
    double all_bytes = 0;
    for (const auto& [place, batch] : batches) {
      all_bytes += batch.first * batch.second;
      facts.load_bytes += batch.first * batch.first * batch.second;
    }
    facts.load_bytes /= std::max(all_bytes, 1.0);
  }

  const Survey* survey_;
  const ptx::Program* program_;
  Suspects* suspects_;
  bool shares_indices_;
  std::map<std::size_t, ptx::MemoryAccess> accesses_;  ///< Those that ran, by site.
  std::map<std::size_t, Pattern> unseen_;              ///< By site: what the counters show, where the trace missed it.
  double instructions_ = 0;
  double warps_ = 0;  ///< That are launched.
};

}  // namespace

void suspect_accesses(const Survey& survey, Suspects& suspects) { AccessSurvey(survey, suspects).run(); }

}  // namespace warpmeter::cuts
