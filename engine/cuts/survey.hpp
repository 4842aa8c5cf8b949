#pragma once

#include "cuts/counted_accesses.hpp"
#include "model/cuts.hpp"
#include "model/device.hpp"
#include "ptx/cuts.hpp"
#include "ptx/trace.hpp"

/// From one instrumented run to the costs that are worth cutting. It touches no GPU.
namespace warpmeter::cuts {

struct SurveyedBuffer {
  std::string name;
  ptx::Region region;
  bool written = false;
};

/// What one run of a variant showed.
struct Survey {
  const ptx::Program* program = nullptr;
  const Device* device = nullptr;
  std::vector<CodePtr> codes;  ///< For each launch.
  Launches launches;
  std::vector<Executions> counts;  ///< Beside the program's sites.
  ptx::Traces traces;
  std::vector<SurveyedBuffer> buffers;
  CountedAccesses counted;  ///< From a run as it is. Empty without counters.

  [[nodiscard]] double warps(std::size_t site) const { return static_cast<double>(counts[site].warps); }
  [[nodiscard]] double threads(std::size_t site) const { return static_cast<double>(counts[site].threads); }
  [[nodiscard]] std::span<const ptx::WarpValues> trace(std::size_t site, ptx::Watched what) const;
  /// The same without the lanes that took no part.
  [[nodiscard]] std::vector<std::uint64_t> values(std::size_t site, ptx::Watched what) const;
  /// The sites that ran.
  [[nodiscard]] std::vector<std::size_t> executed() const;
  /// Whether it reads an index from shared memory, and accesses memory by that.
  [[nodiscard]] bool shares_indices() const;
};

/// What a survey must trace.
std::vector<ptx::Watch> watches_for(const ptx::Program& program);

/// How to remove one suspect.
struct Cut {
  std::vector<ptx::Rewrite> rewrites;
  std::uint64_t more_shared_bytes = 0;
  std::uint64_t blocks = 0;     ///< In place of the grid, unless 0.
  std::uint32_t registers = 0;  ///< In place of the cap and the launch bounds, unless 0.
};

struct Plan {
  CutStudy study;         ///< Without runs.
  std::vector<Cut> cuts;  ///< Beside its suspects.
};

/// `rivals_warps` are the warps on an SM of the variants that it will be held against.
Plan plan_cuts(const Survey& survey, std::span<const double> rivals_warps);

/// The selected cuts, one on top of another.
Cut stacked(const Plan& plan, const Selection& selection);

/// Of the launch with the most threads, on the average SM.
double resident_warps(const Survey& survey);
/// The most registers that a thread can have with as many blocks resident as before.
std::uint32_t register_room(const Survey& survey);

/// Why the cut's time would say nothing about its cost; empty if it is sound. `counts` are those of a run of the cut.
std::string why_other_work(const Survey& survey, const Cut& cut, std::span<const Executions> counts);
std::string why_work_is_lost(const Survey& survey, std::span<const std::size_t> orphans);

/// `spans` are not empty. Nothing where the blocks' clock is too coarse to tell.
std::optional<BlockTimes> block_times(std::span<const ptx::BlockSpan> spans, std::uint32_t sm_count, double tick_ns);

// The parts of plan_cuts.

/// Gathers rewrites into suspects, one for each kind, line and buffer.
class Suspects {
 public:
  explicit Suspects(const Survey& survey) : survey_(&survey) {}

  void add(CutKind kind, double weight, ptx::Rewrite rewrite, const std::string& subject = {}, bool stores = false);
  /// The same for a line that need not be the rewritten instruction's.
  void add_at(SourceLine line, CutKind kind, double weight, ptx::Rewrite rewrite, const std::string& subject = {},
              bool stores = false);
  void add_experiment(CutKind kind, double weight, Cut cut, const std::string& subject = {});
  /// Forgets a kind whose weights add up to less.
  void require(CutKind kind, double least_weight);
  /// Makes a kind one suspect, where cutting it on one line alone would leave the code inconsistent.
  void merge(CutKind kind);

  CutStudy facts;
  [[nodiscard]] Plan plan() const;

 private:
  const Survey* survey_;
  std::vector<std::pair<Suspect, Cut>> found_;
};

void suspect_accesses(const Survey& survey, Suspects& suspects);
void suspect_instructions(const Survey& survey, Suspects& suspects);
void suspect_launch(const Survey& survey, std::span<const double> rivals_warps, Suspects& suspects);

}  // namespace warpmeter::cuts
