#include "measure/counter_config.hpp"

#include <algorithm>
#include <cmath>

#include "os/trace.hpp"
#include "text/strings.hpp"

namespace warpmeter::measure {

CounterConfig::CounterConfig(const Cupti& cupti, const std::string& chip, std::span<const std::uint8_t> availability,
                             MetricSet wanted, std::span<const std::string> extra)
    : cupti_(&cupti) {
  auto start = WARPMETER_CUPTI_PARAMS(
      CUpti_Profiler_Host_Initialize_Params, .profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER,
      .pChipName = chip.c_str(), .pCounterAvailabilityImage = availability.empty() ? nullptr : availability.data());
  cupti.check(cupti.cuptiProfilerHostInitialize(&start));
  host_.reset(start.pHostObject, [api = &cupti](CUpti_Profiler_Host_Object* host) {
    auto end = WARPMETER_CUPTI_PARAMS(CUpti_Profiler_Host_Deinitialize_Params, .pHostObject = host);
    api->cuptiProfilerHostDeinitialize(&end);
  });
  for (const Metric& metric : metric_table()) {
    if (wanted.has(metric)) choose(metric.id, metric.cupti_names);
  }
  for (const std::string& name : extra) choose(name, name);
  schedule_all();
  if (names_.empty()) throw CuptiError("CUPTI knows none of this GPU's counters. Use a newer CUDA Toolkit.");

  auto size = WARPMETER_CUPTI_PARAMS(CUpti_Profiler_Host_GetConfigImageSize_Params, .pHostObject = host_.get());
  cupti.check(cupti.cuptiProfilerHostGetConfigImageSize(&size));
  image_.resize(size.configImageSize);
  auto get = WARPMETER_CUPTI_PARAMS(CUpti_Profiler_Host_GetConfigImage_Params, .pHostObject = host_.get(),
                                    .configImageSize = image_.size(), .pConfigImage = image_.data());
  cupti.check(cupti.cuptiProfilerHostGetConfigImage(&get));
}

bool CounterConfig::exists(const std::string& name) const {
  const auto dot = name.find('.');
  if (dot == std::string::npos) return false;
  const std::string base = name.substr(0, dot);
  auto kind = WARPMETER_CUPTI_PARAMS(CUpti_Profiler_Host_GetMetricProperties_Params, .pHostObject = host_.get(),
                                     .pMetricName = base.c_str());
  if (cupti_->cuptiProfilerHostGetMetricProperties(&kind) != CUPTI_SUCCESS) return false;
  auto forms = WARPMETER_CUPTI_PARAMS(CUpti_Profiler_Host_GetSubMetrics_Params, .pHostObject = host_.get(),
                                      .metricType = kind.metricType, .pMetricName = base.c_str());
  if (cupti_->cuptiProfilerHostGetSubMetrics(&forms) != CUPTI_SUCCESS) return false;
  return std::ranges::count(std::span(forms.ppSubMetrics, forms.numOfSubmetrics), name.substr(dot)) > 0;
}

void CounterConfig::choose(std::string_view id, std::string_view alternatives) {
  for (const std::string_view name : split(alternatives, '|')) {
    if (!exists(std::string(name))) continue;
    ids_.emplace_back(id);
    names_.emplace_back(name);
    return;
  }
  missing_.emplace_back(id);
}

bool CounterConfig::schedule(std::vector<const char*> names) {
  auto request = WARPMETER_CUPTI_PARAMS(CUpti_Profiler_Host_ConfigAddMetrics_Params, .pHostObject = host_.get(),
                                        .ppMetricNames = names.data(), .numMetrics = names.size());
  return cupti_->cuptiProfilerHostConfigAddMetrics(&request) == CUPTI_SUCCESS;
}

// Metrics share passes only when they are added in one call. Singly, the one that this GPU cannot give is found.
void CounterConfig::schedule_all() {
  if (schedule(cupti_names())) return;
  for (auto i = std::ssize(names_); i-- > 0;) {
    if (schedule({names_.begin()[i].c_str()})) continue;
    missing_.push_back(ids_.begin()[i]);
    ids_.erase(ids_.begin() + i);
    names_.erase(names_.begin() + i);
  }
}

std::size_t CounterConfig::passes() const {
  std::vector<std::uint8_t> image = image_;
  auto request = WARPMETER_CUPTI_PARAMS(CUpti_Profiler_Host_GetNumOfPasses_Params, .configImageSize = image.size(),
                                        .pConfigImage = image.data());
  cupti_->check(cupti_->cuptiProfilerHostGetNumOfPasses(&request));
  return request.numOfPasses;
}

std::vector<const char*> CounterConfig::cupti_names() const {
  std::vector<const char*> names;
  names.reserve(names_.size());
  for (const std::string& name : names_) names.push_back(name.c_str());
  return names;
}

Counters CounterConfig::evaluate(std::span<const std::uint8_t> counter_data, std::size_t range) const {
  const os::Span span("CUPTI: reading counters");
  std::vector<const char*> names = cupti_names();
  std::vector<double> values(names.size());
  auto request = WARPMETER_CUPTI_PARAMS(
      CUpti_Profiler_Host_EvaluateToGpuValues_Params, .pHostObject = host_.get(),
      .pCounterDataImage = counter_data.data(), .counterDataImageSize = counter_data.size(), .rangeIndex = range,
      .ppMetricNames = names.data(), .numMetrics = names.size(), .pMetricValues = values.data());
  cupti_->check(cupti_->cuptiProfilerHostEvaluateToGpuValues(&request));
  Counters counters;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::isfinite(values[i])) counters[ids_[i]] = values[i];
  }
  return counters;
}

}  // namespace warpmeter::measure
