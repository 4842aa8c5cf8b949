// The collectors behind the pictures. Each runs a copy of the kernel that notes what it does.
#include <algorithm>

#include "compile/ptxas.hpp"
#include "cuts/timeline.hpp"
#include "isa/occupancy.hpp"
#include "os/errors.hpp"
#include "ptx/warp_log.hpp"
#include "worker/collectors.hpp"
#include "worker/cut_variant.hpp"

namespace warpmeter::worker {
namespace {

/// A variant's code, with the copy that notes its warps or its blocks.
struct TracingCopy {
  TracingCopy(const std::vector<LaunchCode>& code, const Launches& launches, std::uint64_t blocks)
      : program(code.front().module->translation().ptx, code.front().module->functions(), kernels_of(launches)),
        log(program) {
    std::uint32_t registers = 0;
    for (const LaunchCode& each : code) registers = std::max(registers, each.code->registers);
    const ptx::Statements module = blocks == 0 ? log.logging() : ptx::with_block_spans(program, blocks);
    object = {
        code.front().module->assemble({ptx::print(module), kernels_of(launches), compile::register_cap(registers)}),
        code.front().object->kernels};
  }

  ptx::Program program;
  ptx::WarpLog log;
  CodeObject object;
};

class TraceCollector final : public Collector {
 public:
  TraceCollector(const RunContext& run, bool of_blocks) : run_(run), of_blocks_(of_blocks) {
    const std::size_t points = point_count(run.preparation->result.axes);
    for (std::size_t variant = 0; variant < run.preparation->variants.size(); ++variant) {
      for (std::size_t point = 0; point < points && is_detailed(point, points); ++point) start({variant, point});
    }
  }

  const CodeObject* substitute(protocol::Cell cell) override { return &copy_of(cell).object; }

  void collect(const Batch& batch, std::span<measure::Job> jobs) override {
    for (measure::Job& job : jobs) {
      protocol::Traced traced{{job.variant(), batch.point}};
      job.prepare();
      job.launch(
          [&](std::size_t launch, const auto& start) {
            traced.launches.push_back(of_blocks_ ? time_blocks(job, launch, start)
                                                 : log_warps(job, copy_of(traced.cell).log, start));
          },
          measure::counting_slowdown);
      run_.link->send(traced);
    }
  }

 private:
  using Key = std::pair<std::size_t, CodePtr>;

  [[nodiscard]] const PreparedVariant& prepared(protocol::Cell cell) const {
    return run_.preparation->variants[cell.variant];
  }

  static double largest_grid(const Launches& launches) {
    double most = 1;
    for (const Launch& launch : launches) most = std::max(most, volume(launch.shape.grid));
    return most;
  }

  /// One copy serves all the points that have the same code, and few enough blocks to be timed.
  static double most_blocks(const PreparedVariant& variant) {
    double most = 1;
    for (std::size_t point = 0; point < variant.launches.size() && is_detailed(point, variant.launches.size());
         ++point) {
      if (const double own = largest_grid(variant.launches[point]); own <= cuts::most_timed_blocks)
        most = std::max(most, own);
    }
    return most;
  }

  /// Null where the cell cannot be traced.
  const std::shared_future<std::unique_ptr<TracingCopy>>* start(protocol::Cell cell) {
    const std::vector<LaunchCode>& code = prepared(cell).code_at(cell.point);
    const Launches& launches = prepared(cell).launches[cell.point];
    const double blocks = of_blocks_ ? most_blocks(prepared(cell)) : 0;
    if (launches.empty() || !CutVariant::obstacle(code).empty()) return nullptr;
    if (of_blocks_ && largest_grid(launches) > cuts::most_timed_blocks) return nullptr;
    auto& copy = copies_[{cell.variant, code.front().code}];
    if (!copy.valid()) {
      copy = std::async(std::launch::async, [=] {
        return std::make_unique<TracingCopy>(code, launches, static_cast<std::uint64_t>(blocks));
      });
    }
    return &copy;
  }

  const TracingCopy& copy_of(protocol::Cell cell) try {
    const auto* copy = start(cell);
    if (copy == nullptr) throw SetupError("It cannot be traced.");
    run_.link->wait_for(*copy);
    return *copy->get();
  } catch (const SetupError& error) {
    throw measure::LaunchFailure(cell.variant, measure::Severity::illegal, error.what());
  }

  static Trace log_warps(const measure::Job& job, const ptx::WarpLog& log, const std::function<void()>& start) {
    std::vector<ptx::WarpLog::Buffer> buffers;
    for (const measure::Job::Binding& binding : job.bindings())
      buffers.push_back({binding.buffer->plan().name, binding.buffer->address(), binding.buffer->plan().bytes()});
    return {log.read(noted_by<std::uint64_t>(job, ptx::WarpLog::variable, log.words(), start), buffers)};
  }

  Trace time_blocks(const measure::Job& job, std::size_t launch, const std::function<void()>& start) const {
    const Shape& shape = job.shape(launch);
    const auto spans =
        noted_by<ptx::BlockSpan>(job, ptx::block_spans_variable, static_cast<std::size_t>(volume(shape.grid)), start);
    const auto occupancy = isa::occupancy_of(run_.gpu->device(), *job.kernel().entry(launch).code, shape);
    return {.timeline = cuts::timeline_of(spans, occupancy ? occupancy->blocks_per_sm : 1,
                                          run_.preparation->result.method.timer_step_ns)};
  }

  RunContext run_;
  bool of_blocks_;
  std::map<Key, std::shared_future<std::unique_ptr<TracingCopy>>> copies_;
};

}  // namespace

std::unique_ptr<Collector> trace_collector(Phase phase, const RunContext& run) {
  return std::make_unique<TraceCollector>(run, phase == Phase::blocks);
}

}  // namespace warpmeter::worker
