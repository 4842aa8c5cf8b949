#include "capture/inject/kernel_times.hpp"

#include <cstdlib>

namespace warpmeter::capture {
namespace {

/// CUPTI's callbacks take no context pointer.
KernelTimes*& only_timer() {
  static KernelTimes* timer = nullptr;
  return timer;
}

void CUPTIAPI lend_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* most_records) {
  *buffer = static_cast<std::uint8_t*>(std::calloc(64 << 10, 1));
  *size = *buffer == nullptr ? 0 : 64 << 10;
  *most_records = 0;
}

}  // namespace

KernelTimes::KernelTimes(const Cupti& cupti, const LaunchLog& log) : cupti_(&cupti), log_(&log) {
  only_timer() = this;
  on_ = cupti.cuptiActivityRegisterCallbacks(lend_buffer, read_buffer) == CUPTI_SUCCESS &&
        cupti.cuptiActivityEnable(CUPTI_ACTIVITY_KIND_KERNEL) == CUPTI_SUCCESS;
  static_cast<void>(std::atexit([] { only_timer()->flush(); }));
}

// Kernels run one at a time, so those of one name end in the order of their launches.
void KernelTimes::read_buffer(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer,
                              std::size_t /*size*/, std::size_t used) {
  KernelTimes& self = *only_timer();
  const std::scoped_lock lock(self.mutex_);
  CUpti_Activity* record = nullptr;
  while (self.cupti_->cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS) {
    if (record->kind != CUPTI_ACTIVITY_KIND_KERNEL) continue;
    // Later versions of this record only add fields at its end.
    const auto* kernel = reinterpret_cast<const CUpti_ActivityKernel9*>(record);
    const auto waiting = self.expected_.find(kernel->name == nullptr ? "" : kernel->name);
    if (waiting == self.expected_.end() || waiting->second.empty()) continue;
    const std::optional<std::uint64_t> owner = waiting->second.front();
    waiting->second.pop_front();
    if (owner && kernel->start != 0 && kernel->end > kernel->start)
      self.log_->add_time(*owner, static_cast<double>(kernel->end - kernel->start));
  }
  std::free(buffer);
}

void KernelTimes::expect(const std::string& symbol, std::optional<std::uint64_t> owner) {
  constexpr std::uint64_t patience = 2000;
  unowned_ = owner ? 0 : unowned_ + 1;
  if (on_ && unowned_ > patience) on_ = cupti_->cuptiActivityDisable(CUPTI_ACTIVITY_KIND_KERNEL) != CUPTI_SUCCESS;
  const std::scoped_lock lock(mutex_);
  if (on_) expected_[symbol].push_back(owner);
}

void KernelTimes::retract(const std::string& symbol) {
  const std::scoped_lock lock(mutex_);
  if (auto& waiting = expected_[symbol]; !waiting.empty()) waiting.pop_back();
}

void KernelTimes::resume() {
  flush();
  on_ = on_ || cupti_->cuptiActivityEnable(CUPTI_ACTIVITY_KIND_KERNEL) == CUPTI_SUCCESS;
  const std::scoped_lock lock(mutex_);
  expected_.clear();
}

void KernelTimes::flush() const { cupti_->cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED); }

}  // namespace warpmeter::capture
