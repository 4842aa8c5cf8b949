#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "measure/cupti.hpp"
#include "model/metrics.hpp"
#include "model/result.hpp"

namespace warpmeter::measure {

/// A set of metrics, resolved for one chip and scheduled into passes. It needs no GPU.
class CounterConfig {
 public:
  /// Takes a part of the metric table, and the user's extra CUPTI names.
  /// `availability` may be empty. Throws CuptiError.
  CounterConfig(const Cupti& cupti, const std::string& chip, std::span<const std::uint8_t> availability,
                MetricSet wanted, std::span<const std::string> extra);

  [[nodiscard]] std::span<const std::uint8_t> image() const { return image_; }
  [[nodiscard]] std::vector<const char*> cupti_names() const;
  /// How often a kernel must be launched for all of them.
  [[nodiscard]] std::size_t passes() const;
  /// The ids that this chip lacks. One unknown name would fail the whole request, so they are left out.
  [[nodiscard]] const std::vector<std::string>& missing() const { return missing_; }

  [[nodiscard]] Counters evaluate(std::span<const std::uint8_t> counter_data, std::size_t range) const;

 private:
  [[nodiscard]] bool exists(const std::string& name) const;
  void choose(std::string_view id, std::string_view alternatives);
  bool schedule(std::vector<const char*> names);
  void schedule_all();

  const Cupti* cupti_;
  std::shared_ptr<CUpti_Profiler_Host_Object> host_;
  std::vector<std::string> ids_;
  std::vector<std::string> names_;
  std::vector<std::string> missing_;
  std::vector<std::uint8_t> image_;
};

}  // namespace warpmeter::measure
