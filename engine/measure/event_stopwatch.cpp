#include <atomic>

#include "measure/set_up.hpp"
#include "measure/stopwatch.hpp"

namespace warpmeter::measure {
namespace {

/// A word of host memory on which the GPU waits.
class Gate {
 public:
  Gate() : word_(nullptr, cu().cuMemFreeHost) {
    // The gate opens after the launch call has returned.
    if (launches_block()) throw TimerUnusable("a launch waits for its kernel");
    void* memory = nullptr;
    if (cu().cuMemHostAlloc(&memory, sizeof(std::uint32_t), CU_MEMHOSTALLOC_DEVICEMAP) == CUDA_SUCCESS)
      word_.reset(memory);
    if (!word_ || cu().cuMemHostGetDevicePointer(&address_, memory, 0) != CUDA_SUCCESS)
      throw TimerUnusable("the GPU cannot read the host's memory");
    open();
    if (wait_for(turn_) != CUDA_SUCCESS) throw TimerUnusable("the driver cannot hold a stream");
  }

  void close() { check(wait_for(++turn_)); }
  void open() { std::atomic_ref(*static_cast<std::uint32_t*>(word_.get())).store(turn_); }

 private:
  [[nodiscard]] CUresult wait_for(std::uint32_t value) const {
    return cu().cuStreamWaitValue32(nullptr, address_, value, CU_STREAM_WAIT_VALUE_GEQ);
  }

  std::unique_ptr<void, CUresult (*)(void*)> word_;
  CUdeviceptr address_ = 0;
  std::uint32_t turn_ = 0;
};

class EventStopwatch final : public Stopwatch {
 public:
  explicit EventStopwatch(bool gated) {
    if (gated) gate_.emplace();
  }

  ~EventStopwatch() override { cu().cuCtxSynchronize(); }

  std::vector<LaunchTimes> time(std::span<Job* const> jobs) override {
    std::vector<LaunchTimes> times;
    for (Job* job : jobs) {
      job->prepare();
      LaunchTimes each;
      job->launch([&](std::size_t, const auto& start) {
        // The driver may wait for a kernel that prints inside the launch call, and the gate would never open.
        between_events(start, gate_ && !job->prints());
        check(cu().cuCtxSynchronize());
        if (const double time = nanoseconds_between(before_, after_); time > 0) each.push_back(time);
      });
      if (each.size() != job->length()) continue;
      job->note_times(each);
      times.push_back(std::move(each));
    }
    return times;
  }

  double time_copy(const std::function<void()>& start) override {
    between_events(start, gate_.has_value());
    check(cu().cuCtxSynchronize());
    return nanoseconds_between(before_, after_);
  }

 private:
  void between_events(const std::function<void()>& start, bool gated) {
    const std::unique_ptr<Gate, void (*)(Gate*)> opener(gated ? &*gate_ : nullptr, [](Gate* gate) { gate->open(); });
    if (gated) gate_->close();
    check(cu().cuEventRecord(before_.get(), nullptr));
    start();
    check(cu().cuEventRecord(after_.get(), nullptr));
  }

  Event before_ = make_event();
  Event after_ = make_event();
  std::optional<Gate> gate_;
};

}  // namespace

std::unique_ptr<Stopwatch> event_stopwatch(bool gated) { return std::make_unique<EventStopwatch>(gated); }

}  // namespace warpmeter::measure
