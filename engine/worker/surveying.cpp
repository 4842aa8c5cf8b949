#include "worker/surveying.hpp"

#include <algorithm>

#include "capture/launch_log.hpp"
#include "lineup/ranges.hpp"
#include "measure/access_survey.hpp"
#include "os/trace.hpp"
#include "worker/watchdog.hpp"

namespace warpmeter::worker {
namespace {

using Clock = std::chrono::steady_clock;

class Surveyor final : private measure::Supervisor {
 public:
  Surveyor(OpenCapture& open, measure::Gpu& gpu, protocol::Resume resume, const Link& link)
      : open_(&open), launches_(&open.capture().launches), gpu_(&gpu), resume_(std::move(resume)), link_(&link) {}

  void run() {
    std::vector<bool> unknown(launches_->size());
    std::vector<Launch> plans;
    for (std::size_t i = 0; i < launches_->size(); ++i) unknown[i] = !declare((*launches_)[i]) && i >= resume_.step;
    for (const CapturedLaunch& done : std::span(*launches_).first(std::min(resume_.step, launches_->size())))
      surveyed_.try_emplace(key_of(done), &done);
    os::for_each_in_parallel(unknown.size(), [&](std::size_t i) {
      if (unknown[i]) (*launches_)[i].uses = lineup::pieces_of((*launches_)[i], open_->pages());
    });
    // Where NVTX ranges name the variants, the launches outside them are only listed.
    std::vector<std::string> unused;
    const bool named =
        !lineup::units_of_ranges(lineup::observe_launches(open_->capture(), open_->kernels()), unused).empty();
    for (std::size_t i = 0; i < unknown.size(); ++i) {
      unknown[i] = unknown[i] && (!named || !(*launches_)[i].ranges.empty());
      if (unknown[i])
        plans.push_back(lineup::survey_launch((*launches_)[i], (*launches_)[i].uses, open_->source().folder));
    }
    if (plans.empty() || !host(plans)) return;
    const auto give_up = Clock::now() + std::chrono::seconds(20);
    auto plan = plans.begin();
    for (std::size_t i = 0; i < unknown.size() && Clock::now() < give_up; ++i) {
      if (unknown[i]) survey(i, *plan++);
    }
  }

 private:
  using Key = std::tuple<std::uint32_t, std::uint64_t, std::uint64_t>;

  static Key key_of(const CapturedLaunch& launch) { return {launch.process, launch.family(), launch.argument_key()}; }

  /// Says whether that needs no survey.
  bool declare(CapturedLaunch& launch) {
    const lineup::OwnKernel* own = lineup::kernel_of(open_->kernels(), launch);
    if (own != nullptr && launch.refusal.empty()) launch.refusal = lineup::host_pointer_refusal(launch, *own->code);
    if (own == nullptr || !lineup::is_describable(launch, *own->code)) return !launch.refusal.empty();
    launch.uses = lineup::declared_uses(launch, *own->code, open_->pages());
    return true;
  }

  bool host(std::span<const Launch> plans) try {
    std::vector<const Launch*> all(plans.size());
    std::ranges::transform(plans, all.begin(), [](const Launch& each) { return &each; });
    gpu_->host_program(all);
    return true;
  } catch (const measure::NeedsFreshProcess&) {
    if (++resume_.attempts < most_attempts) hand_over(resume_.step);
    return false;
  }

  void survey(std::size_t index, const Launch& plan) {
    CapturedLaunch& launch = (*launches_)[index];
    const auto [entry, added] = surveyed_.try_emplace(key_of(launch), &launch);
    const auto place = [](const CapturedMemory& each) { return std::tie(each.address, each.bytes); };
    if (!added && std::ranges::equal(entry->second->memory, launch.memory, {}, place, place)) {
      launch.uses = entry->second->uses;
      return;
    }
    // A kernel that faulted in the program would again.
    if (launch.memory.empty() || !launch.memory.front().after) return;
    resume_.step = index;
    std::vector<bool> alterable;
    for (const MemoryUse& piece : launch.uses) {
      const CapturedMemory& memory = launch.memory[piece.memory];
      alterable.push_back(memory.symbol.empty() && !memory.holds_pointers && !memory.indirect);
    }
    try {
      const Launches one{plan};
      gpu_->pool().keep_for(std::array{&plan});
      const LaunchCode code = open_->code_of(launch, gpu_->device().arch());
      measure::Kernel kernel(0, std::array{code.object.get()}, one);
      measure::Job job({&gpu_->device(), &gpu_->helpers(), &gpu_->pool(), this, Cache::warm}, kernel, one);
      measure::survey_accesses(
          job, plan, alterable, gpu_->helpers(), [&](std::size_t i, const measure::SurveyedAccess& found) {
            std::tie(launch.uses[i].access, launch.uses[i].bytes) = std::tie(found.access, found.bytes);
          });
    } catch (const measure::LaunchFailure& failure) {
      if (failure.severity() == measure::Severity::fatal) hand_over(index + 1);
    }
  }

  void hand_over(std::size_t next) {
    resume_.step = next;
    capture::save_capture(open_->capture(), open_->source().folder);
    link_->leave(protocol::Restart{resume_});
  }

  void begin_launch(std::size_t /*variant*/, double /*slowdown*/) override {
    link_->check_cancelled();
    const std::vector<double>& times = (*launches_)[resume_.step].times_ns;
    const double in_program = times.empty() ? 1 : 1e-9 * times.front();
    watchdog_.arm(std::chrono::duration<double>(2 + (20 * in_program)), [this] { hand_over(resume_.step + 1); });
  }

  void end_launch() noexcept override { watchdog_.disarm(); }

  OpenCapture* open_;
  std::vector<CapturedLaunch>* launches_;
  measure::Gpu* gpu_;
  protocol::Resume resume_;
  const Link* link_;
  std::map<Key, const CapturedLaunch*> surveyed_;
  Watchdog watchdog_;
};

}  // namespace

void survey_capture(OpenCapture& open, measure::Gpu& gpu, protocol::Resume resume, const Link& link) {
  const os::Span span("surveying the launches");
  const std::unique_ptr<measure::Gpu, void (*)(measure::Gpu*)> tidy(&gpu,
                                                                    [](measure::Gpu* own) { own->release_program(); });
  Surveyor(open, gpu, std::move(resume), link).run();
  lineup::settle_uses(open.capture().launches, open.kernels());
}

}  // namespace warpmeter::worker
