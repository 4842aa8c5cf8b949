#include "measure/range_profiler.hpp"

namespace warpmeter::measure {

RangeProfiler::RangeProfiler(const Cupti& cupti, CUcontext context) : cupti_(&cupti) {
  auto enable = WARPMETER_CUPTI_PARAMS(CUpti_RangeProfiler_Enable_Params, .ctx = context);
  cupti.check(cupti.cuptiRangeProfilerEnable(&enable));
  profiler_ = enable.pRangeProfilerObject;
}

RangeProfiler::~RangeProfiler() {
  auto disable = WARPMETER_CUPTI_PARAMS(CUpti_RangeProfiler_Disable_Params, .pRangeProfilerObject = profiler_);
  cupti_->cuptiRangeProfilerDisable(&disable);
}

std::vector<std::uint8_t> RangeProfiler::availability(const Cupti& cupti, CUcontext context) {
  auto request = WARPMETER_CUPTI_PARAMS(CUpti_Profiler_GetCounterAvailability_Params, .ctx = context);
  cupti.check(cupti.cuptiProfilerGetCounterAvailability(&request));
  std::vector<std::uint8_t> image(request.counterAvailabilityImageSize);
  request.pCounterAvailabilityImage = image.data();
  cupti.check(cupti.cuptiProfilerGetCounterAvailability(&request));
  return image;
}

void RangeProfiler::configure(const CounterConfig& config) {
  std::vector<const char*> names = config.cupti_names();
  auto size = WARPMETER_CUPTI_PARAMS(CUpti_RangeProfiler_GetCounterDataSize_Params, .pRangeProfilerObject = profiler_,
                                     .pMetricNames = names.data(), .numMetrics = names.size(), .maxNumOfRanges = 1,
                                     .maxNumRangeTreeNodes = 1);
  cupti_->check(cupti_->cuptiRangeProfilerGetCounterDataSize(&size));
  data_.assign(size.counterDataSize, 0);
  auto initialise =
      WARPMETER_CUPTI_PARAMS(CUpti_RangeProfiler_CounterDataImage_Initialize_Params, .pRangeProfilerObject = profiler_,
                             .counterDataSize = data_.size(), .pCounterData = data_.data());
  cupti_->check(cupti_->cuptiRangeProfilerCounterDataImageInitialize(&initialise));
  // Replaying the passes ourselves is twice as quick as CUPTI's saving and restoring all device memory.
  auto set = WARPMETER_CUPTI_PARAMS(
      CUpti_RangeProfiler_SetConfig_Params, .pRangeProfilerObject = profiler_, .configSize = config.image().size(),
      .pConfig = config.image().data(), .counterDataImageSize = data_.size(), .pCounterDataImage = data_.data(),
      .range = CUPTI_AutoRange, .replayMode = CUPTI_UserReplay, .maxRangesPerPass = 1, .numNestingLevels = 1,
      .minNestingLevel = 1, .passIndex = 0, .targetNestingLevel = 1);
  cupti_->check(cupti_->cuptiRangeProfilerSetConfig(&set));
}

Counters RangeProfiler::count(Job& job, std::size_t index, const CounterConfig& config) {
  constexpr double slowdown = 4;
  configure(config);
  for (bool done = false; !done;) {
    job.prepare();
    check(cu().cuCtxSynchronize());
    job.launch(
        [&](std::size_t at, const auto& start) {
          if (at != index) {
            start();
            check(cu().cuCtxSynchronize());
            return;
          }
          auto begin = WARPMETER_CUPTI_PARAMS(CUpti_RangeProfiler_Start_Params, .pRangeProfilerObject = profiler_);
          cupti_->check(cupti_->cuptiRangeProfilerStart(&begin));
          start();
          auto end = WARPMETER_CUPTI_PARAMS(CUpti_RangeProfiler_Stop_Params, .pRangeProfilerObject = profiler_);
          cupti_->check(cupti_->cuptiRangeProfilerStop(&end));
          done = end.isAllPassSubmitted != 0;
        },
        slowdown);
  }
  auto decode = WARPMETER_CUPTI_PARAMS(CUpti_RangeProfiler_DecodeData_Params, .pRangeProfilerObject = profiler_);
  cupti_->check(cupti_->cuptiRangeProfilerDecodeData(&decode));
  return config.evaluate(data_);
}

}  // namespace warpmeter::measure
