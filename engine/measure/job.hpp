#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "measure/kernel.hpp"
#include "measure/launch_setting.hpp"
#include "model/kernel_traits.hpp"
#include "model/options.hpp"

namespace warpmeter::measure {

/// Watches launches from outside, since a kernel that never ends cannot be stopped from within its process.
class Supervisor {
 public:
  Supervisor() = default;
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  virtual ~Supervisor() = default;

  /// Comes before each launch, and may throw to cancel the run. `slowdown` stretches the time limit.
  virtual void begin_launch(std::size_t variant, double slowdown) = 0;
  virtual void end_launch() noexcept = 0;
};

class Supervised {
 public:
  Supervised(Supervisor& supervisor, std::size_t variant, double slowdown) : supervisor_(&supervisor) {
    supervisor.begin_launch(variant, slowdown);
  }
  Supervised(const Supervised&) = delete;
  Supervised& operator=(const Supervised&) = delete;
  ~Supervised() { supervisor_->end_launch(); }

 private:
  Supervisor* supervisor_;
};

/// What jobs share.
struct JobContext {
  const Device* device;
  const Helpers* helpers;
  BufferPool* pool;
  Supervisor* supervisor;
  Cache cache;
};

/// One variant at one point, ready to be launched again and again from the same state.
/// Whatever goes wrong in a launch is thrown as a LaunchFailure.
class Job {
 public:
  struct Binding {
    std::shared_ptr<Buffer> buffer;
    bool written = false;
    std::vector<std::pair<std::size_t, PointerSite>> sites;  ///< Each launch that gets it, in order, and how.
  };

  /// Called for each launch, with its index and a function that starts it, to put events or a profiler's range around
  /// it.
  using Wrapper = std::function<void(std::size_t index, const std::function<void()>& start)>;

  Job(const JobContext& context, Kernel& kernel, const Launches& launches);

  /// The same variant at other launches.
  [[nodiscard]] Job with(const Launches& launches) const { return {context_, *kernel_, launches}; }
  [[nodiscard]] Job with(Cache cache) const;

  [[nodiscard]] std::size_t variant() const { return kernel_->variant(); }
  [[nodiscard]] const Kernel& kernel() const { return *kernel_; }
  [[nodiscard]] Cache cache() const { return context_.cache; }
  [[nodiscard]] bool prints() const { return kernel_->prints(); }
  [[nodiscard]] const std::vector<Binding>& bindings() const { return bindings_; }
  [[nodiscard]] const Shape& shape(std::size_t launch) const { return steps_[launch].shape; }
  /// A digest of the arguments that are no pointers.
  [[nodiscard]] std::uint64_t scalars() const { return scalars_; }
  /// How many kernels one launch of the variant starts, and how many have been started so far.
  [[nodiscard]] std::size_t length() const { return steps_.size(); }
  [[nodiscard]] std::size_t launches() const { return launches_; }
  /// What it printed at the first warm-up, capped.
  [[nodiscard]] const std::string& printed() const { return printed_; }

  /// Takes the nanoseconds of each of its kernels.
  void note_times(std::span<const double> each);
  /// At the last warm-up, by the host's clock, or at a later timed launch.
  [[nodiscard]] double rough_seconds() const { return rough_seconds_; }

  /// An untimed launch, which learns what the kernel writes and checks the guard zones. Until then, every buffer
  /// counts as written. It leaves the outputs in the buffers.
  void warm_up();
  /// Makes a warm-up of the launch that has just ended.
  void note_writes();

  /// Throws where the last launch wrote into a guard zone.
  void check_guards() const;
  /// Restores what earlier launches overwrote.
  void restore();
  /// Restores, and flushes or warms the caches.
  void prepare();
  /// How many kernels that starts.
  [[nodiscard]] std::size_t preparing_launches() const;
  /// Launches and waits.
  void launch(const Wrapper& wrapper = {}, double slowdown = 1) { launch_on({}, wrapper, slowdown); }
  /// The same, with each kernel on the stream beside it; with none, on the legacy stream.
  void launch_on(std::span<const CUstream> streams, const Wrapper& wrapper, double slowdown = 1);

 private:
  struct Step {
    Shape shape;
    std::vector<std::vector<std::byte>> arguments;
    bool packed = false;
    LaunchSetting setting;
  };

  void add_step(const Launch& launch);
  void bind(const std::shared_ptr<Buffer>& buffer, PointerSite site);
  [[nodiscard]] std::shared_ptr<Buffer> allocate(const BufferPlan& plan) const;
  void start(std::size_t index, CUstream stream);
  void launch_and_listen();

  JobContext context_;
  Kernel* kernel_;
  std::vector<Step> steps_;
  std::string printed_;
  std::vector<Binding> bindings_;
  std::uint64_t scalars_ = 0;
  double rough_seconds_ = 0;
  std::size_t launches_ = 0;
  bool warmed_up_ = false;
};

}  // namespace warpmeter::measure
