#pragma once

#include <cupti_activity.h>
#include <cupti_pcsampling.h>
#include <cupti_profiler_host.h>
#include <cupti_profiler_target.h>
#include <cupti_range_profiler.h>
#include <cupti_sass_metrics.h>
#include <cupti_target.h>
#include <cupti_version.h>

#include <stdexcept>

#include "os/shared_library.hpp"

namespace warpmeter::measure {

/// A collector cannot work. The message gives the reason and the remedy; the run goes on without it.
class CuptiError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Cupti {
  os::SharedLibrary library;
  WARPMETER_IMPORT(cuptiGetResultString);
  WARPMETER_IMPORT(cuptiGetVersion);
  WARPMETER_IMPORT(cuptiProfilerDeviceSupported);
  WARPMETER_IMPORT(cuptiActivitySetAttribute);
  WARPMETER_IMPORT(cuptiActivityRegisterCallbacks);
  WARPMETER_IMPORT(cuptiActivityEnable);
  WARPMETER_IMPORT(cuptiActivityDisable);
  WARPMETER_IMPORT(cuptiActivityFlushAll);
  WARPMETER_IMPORT(cuptiActivityGetNextRecord);
  WARPMETER_IMPORT(cuptiProfilerInitialize);
  WARPMETER_IMPORT(cuptiProfilerGetCounterAvailability);
  WARPMETER_IMPORT(cuptiDeviceGetChipName);
  WARPMETER_IMPORT(cuptiProfilerHostInitialize);
  WARPMETER_IMPORT(cuptiProfilerHostDeinitialize);
  WARPMETER_IMPORT(cuptiProfilerHostGetMetricProperties);
  WARPMETER_IMPORT(cuptiProfilerHostGetSubMetrics);
  WARPMETER_IMPORT(cuptiProfilerHostGetNumOfPasses);
  WARPMETER_IMPORT(cuptiProfilerHostConfigAddMetrics);
  WARPMETER_IMPORT(cuptiProfilerHostGetConfigImageSize);
  WARPMETER_IMPORT(cuptiProfilerHostGetConfigImage);
  WARPMETER_IMPORT(cuptiProfilerHostEvaluateToGpuValues);
  WARPMETER_IMPORT(cuptiRangeProfilerEnable);
  WARPMETER_IMPORT(cuptiRangeProfilerDisable);
  WARPMETER_IMPORT(cuptiRangeProfilerGetCounterDataSize);
  WARPMETER_IMPORT(cuptiRangeProfilerCounterDataImageInitialize);
  WARPMETER_IMPORT(cuptiRangeProfilerSetConfig);
  WARPMETER_IMPORT(cuptiRangeProfilerStart);
  WARPMETER_IMPORT(cuptiRangeProfilerStop);
  WARPMETER_IMPORT(cuptiRangeProfilerDecodeData);
  WARPMETER_IMPORT(cuptiRangeProfilerGetCounterDataInfo);
  WARPMETER_IMPORT(cuptiSassMetricsGetProperties);
  WARPMETER_IMPORT(cuptiSassMetricsSetConfig);
  WARPMETER_IMPORT(cuptiSassMetricsEnable);
  WARPMETER_IMPORT(cuptiSassMetricsDisable);
  WARPMETER_IMPORT(cuptiSassMetricsGetDataProperties);
  WARPMETER_IMPORT(cuptiSassMetricsFlushData);
  WARPMETER_IMPORT(cuptiPCSamplingEnable);
  WARPMETER_IMPORT(cuptiPCSamplingDisable);
  WARPMETER_IMPORT(cuptiPCSamplingGetNumStallReasons);
  WARPMETER_IMPORT(cuptiPCSamplingGetStallReasons);
  WARPMETER_IMPORT(cuptiPCSamplingSetConfigurationAttribute);
  WARPMETER_IMPORT(cuptiPCSamplingStart);
  WARPMETER_IMPORT(cuptiPCSamplingStop);
  WARPMETER_IMPORT(cuptiPCSamplingGetData);

  /// Throws CuptiError.
  void check(CUptiResult code) const;
};

/// Loads CUPTI once. Throws CuptiError.
const Cupti& load_cupti(const std::filesystem::path& path);

/// Starts the profiling interfaces, and returns the name of a GPU's chip. Throws CuptiError.
std::string start_profiler(const Cupti& cupti, int ordinal);

}  // namespace warpmeter::measure

/// One of CUPTI's parameter structs, zeroed, with the size by which CUPTI knows its version.
#define WARPMETER_CUPTI_PARAMS(Type, ...) \
  Type { .structSize = Type##_STRUCT_SIZE __VA_OPT__(, ) __VA_ARGS__ }
