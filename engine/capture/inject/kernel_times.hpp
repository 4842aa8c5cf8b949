#pragma once

#include <cupti.h>

#include <deque>
#include <map>
#include <mutex>
#include <optional>

#include "capture/launch_log.hpp"
#include "os/shared_library.hpp"

namespace warpmeter::capture {

struct Cupti {
  os::SharedLibrary library;
  WARPMETER_IMPORT(cuptiSubscribe);
  WARPMETER_IMPORT(cuptiEnableDomain);
  WARPMETER_IMPORT(cuptiActivityRegisterCallbacks);
  WARPMETER_IMPORT(cuptiActivityEnable);
  WARPMETER_IMPORT(cuptiActivityDisable);
  WARPMETER_IMPORT(cuptiActivityFlushAll);
  WARPMETER_IMPORT(cuptiActivityGetNextRecord);
};

/// Logs how long the program's own launches take, by the timer that a replay uses. That timer runs kernels one at a
/// time, so it is switched off while nothing is being saved. There is one in a process, and it is never destroyed.
class KernelTimes {
 public:
  KernelTimes(const Cupti& cupti, const LaunchLog& log);

  /// The next launch of that kernel counts for the saved launch `owner`, or for none.
  void expect(const std::string& symbol, std::optional<std::uint64_t> owner);
  /// That launch did not start after all.
  void retract(const std::string& symbol);
  /// Before a launch is saved, with the GPU idle.
  void resume();
  void flush() const;

 private:
  static void CUPTIAPI read_buffer(CUcontext context, std::uint32_t stream, std::uint8_t* buffer, std::size_t size,
                                   std::size_t used);

  const Cupti* cupti_;
  const LaunchLog* log_;
  bool on_ = false;
  std::uint64_t unowned_ = 0;  ///< Launches in a row.
  std::mutex mutex_;
  std::map<std::string, std::deque<std::optional<std::uint64_t>>, std::less<>> expected_;
};

}  // namespace warpmeter::capture
