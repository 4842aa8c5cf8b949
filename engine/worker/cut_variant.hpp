#pragma once

#include <future>

#include "cuts/survey.hpp"
#include "worker/collectors.hpp"

namespace warpmeter::worker {

/// Machine code on the GPU, ready to be launched.
struct LoadedJob {
  /// Throws LaunchFailure.
  LoadedJob(const measure::JobContext& context, std::size_t variant, std::span<const CodeObject* const> objects,
            const Launches& launches)
      : kernel(variant, objects, launches), job(context, kernel, launches) {}

  measure::Kernel kernel;
  measure::Job job;
};

/// Their symbols, each once.
std::vector<std::string> kernels_of(const Launches& launches);

/// One variant, and the copies of it that have been instrumented or cut. Copies are assembled on other threads.
class CutVariant {
 public:
  /// Why its code cannot be cut; empty if it can.
  static std::string obstacle(std::span<const LaunchCode> code);

  /// Launches it once as it is. Throws LaunchFailure.
  CutVariant(const measure::JobContext& context, std::size_t variant, const PreparedVariant& prepared);

  [[nodiscard]] std::size_t index() const { return index_; }
  [[nodiscard]] measure::Job& original() { return original_.job; }
  [[nodiscard]] CutStudy& study() { return plan_.study; }
  [[nodiscard]] double resident_warps() const { return cuts::resident_warps(survey_); }

  void start_survey();
  /// Runs the instrumented copies, and finds the suspects. Throws LaunchFailure and SetupError.
  void finish_survey(std::span<const double> rivals_warps, double timer_step_ns);
  /// The same kernel, assembled again with no cut.
  [[nodiscard]] measure::Job& control() { return control_->job; }

  /// A cut on its way to being timed.
  struct Attempt {
    CutRun run;
    cuts::Cut cut;
    std::vector<CutKind> untried;  ///< The kinds in it that have not been seen to do the same work.
    std::future<std::pair<std::string, std::string>> timed;  ///< Its cubin, or else why it is discarded.
    std::future<std::pair<ptx::ProbedPtx, std::string>> counted;
    std::unique_ptr<LoadedJob> loaded;
  };

  Attempt start(const Selection& selection) const;
  /// These two launch it, and may discard it. They throw only a fatal LaunchFailure.
  void load(Attempt& attempt);
  void verify(Attempt& attempt);

  /// Leaves its buffers as they were before any kernel ran.
  void repair_buffers() const;
  [[nodiscard]] bool has_strayed() const { return strayed_; }

 private:
  [[nodiscard]] std::unique_ptr<LoadedJob> launched(std::string cubin, const cuts::Cut& cut = {}) const;
  [[nodiscard]] std::string assemble(const ptx::Statements& module, std::uint32_t registers = 0) const;
  [[nodiscard]] std::pair<ptx::ProbedPtx, std::string> counting_copy(ptx::Statements module) const;
  void discarding_on_failure(Attempt& attempt, const std::function<void()>& work);

  measure::JobContext context_;
  std::size_t index_;
  const PreparedVariant* prepared_;
  LoadedJob original_;
  std::vector<std::string> kernels_;
  ptx::Program program_;
  ptx::Tracer tracer_;
  cuts::Survey survey_;
  cuts::Plan plan_;
  std::set<std::uint32_t> sound_;  ///< Suspects whose cuts have been seen to do the same work.
  bool strayed_ = false;
  std::unique_ptr<LoadedJob> surveyed_;  ///< Cuts may use its device variables.
  std::unique_ptr<LoadedJob> control_;
  // These use the members above while they run.
  std::future<std::pair<ptx::ProbedPtx, std::string>> surveying_;
  std::future<std::string> timing_blocks_;
  std::shared_future<std::string> reassembled_;
};

}  // namespace warpmeter::worker
