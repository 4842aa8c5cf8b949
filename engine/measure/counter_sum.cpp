#include "measure/counter_sum.hpp"

#include "model/metrics.hpp"

namespace warpmeter::measure {
namespace {

bool is_amount(const std::string& id) {
  const Metric* metric = find_metric(id);
  if (metric == nullptr) return id.ends_with(".sum");
  return metric->unit == MetricUnit::count || metric->unit == MetricUnit::bytes;
}

}  // namespace

Counters sum_counters(std::span<const Counters> launches, std::size_t longest) {
  Counters sum = launches[longest];
  for (std::size_t i = 0; i < launches.size(); ++i) {
    for (const auto& [id, value] : launches[i]) {
      if (i != longest && is_amount(id)) sum[id] += value;
    }
  }
  return sum;
}

}  // namespace warpmeter::measure
