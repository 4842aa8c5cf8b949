#include "explain/figures.hpp"

#include "isa/peaks.hpp"

namespace warpmeter::explain {
namespace {

Rate rate_of(double amount, double seconds, std::optional<double> peak = std::nullopt) {
  return {amount / seconds, peak ? std::optional(amount / seconds / *peak) : std::nullopt};
}

void add_totals(const Point& point, Figures& figures) {
  if (point.executed) {
    Executions total;
    for (const auto& entry : point.executed->classes) total += entry.second;
    figures.warp_instructions = total.warps;
    figures.thread_instructions = total.threads;
  }
  if (point.ptx_executed) {
    figures.ptx_instructions = 0;
    for (const auto& entry : point.ptx_executed->classes) *figures.ptx_instructions += entry.second.warps;
  }
  // The hardware's totals also cover the driver's routines, such as printf, which have no listing.
  if (const auto warps = counter(point, "warp_instructions"))
    figures.warp_instructions = static_cast<std::uint64_t>(*warps);
  if (const auto threads = counter(point, "thread_instructions"))
    figures.thread_instructions = static_cast<std::uint64_t>(*threads);
}

void add_rates(const Device& device, const Point& point, Figures& figures) {
  const double seconds = figures.time_ns->value * 1e-9;
  if (point.shape.work_items) figures.items = rate_of(*point.shape.work_items, seconds);
  const auto read = counter(point, "dram_read");
  const auto written = counter(point, "dram_written");
  if (read && written) figures.dram_bytes = rate_of(*read + *written, seconds, isa::peak_dram_bytes(device));
  if (!point.executed) return;
  const Executed& executed = *point.executed;
  figures.bytes = rate_of(static_cast<double>(executed.bytes_loaded + executed.bytes_stored), seconds,
                          isa::peak_dram_bytes(device));
  for (const auto& [type, count] : executed.ops) {
    figures.ops_by_type[type] =
        rate_of(static_cast<double>(count), seconds, isa::peak_ops(device, type, point.timing->sm_clock_hz));
  }
  figures.ops_type = main_ops_type(executed);
  figures.ops = figures.ops_type ? figures.ops_by_type[*figures.ops_type] : Rate{};
}

}  // namespace

std::optional<double> counter(const Point& point, const std::string& id) {
  const auto found = point.counters.find(id);
  return found == point.counters.end() ? std::nullopt : std::optional(found->second);
}

std::optional<OpsType> main_ops_type(const Executed& executed) {
  constexpr double integer_weight = 0.05;
  // An integer division borrows one reciprocal from the special unit, which does not make its kernel a float one.
  const bool only_special = !executed.classes.contains(InstructionClass::fp32);
  std::optional<OpsType> main;
  double most = 0;
  for (const auto& [type, count] : executed.ops) {
    const bool minor = type == OpsType::int32 ||
                       (type == OpsType::fp32 && only_special && executed.classes.contains(InstructionClass::convert));
    const double weighed = static_cast<double>(count) * (minor ? integer_weight : 1);
    if (weighed <= most) continue;
    main = type;
    most = weighed;
  }
  return main;
}

Figures figures_of(const Result& result, const Point& point) {
  Figures figures;
  add_totals(point, figures);
  if (!point.timing) return figures;
  figures.time_ns = stats::median_interval(point.timing->samples_ns, result.method.timer_step_ns);
  if (result.device) add_rates(*result.device, point, figures);
  return figures;
}

}  // namespace warpmeter::explain
