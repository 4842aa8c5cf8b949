#include "explain/figures.hpp"

#include <algorithm>
#include <cctype>

#include "isa/peaks.hpp"
#include "text/strings.hpp"
#include "text/units.hpp"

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

/// The ending of the ids of a type's counters: "fp16", or "fp16_narrow" where most of the sums were in FP16.
std::string counted_as(const Point& point, OpsType type) {
  const std::string plain(after(name_of(type), "-"));
  const auto count = [&](const std::string& id) { return counter(point, "tensor_" + id).value_or(0); };
  return count(plain + "_narrow") > count(plain) ? plain + "_narrow" : plain;
}

/// Bulk copies and Blackwell's multiplies keep their sizes in descriptors, so only counters know them.
Executed with_counted_work(const Point& point) {
  const Executed& listed = *point.executed;
  const auto count = [&](const std::string& id) { return static_cast<std::uint64_t>(counter(point, id).value_or(0)); };
  Executed all{listed.classes, listed.ops, listed.bytes_loaded + count("bulk_loaded"),
               listed.bytes_stored + count("bulk_stored")};
  if (std::ranges::any_of(listed.ops, [](const auto& entry) { return is_tensor(entry.first); })) return all;
  for (const OpsType type : all_values<OpsType>()) {
    const std::string id = replaced(std::string(name_of(type)), "-", "_");
    if (const std::uint64_t ops = is_tensor(type) ? count(id) + count(id + "_narrow") : 0; ops > 0) all.ops[type] = ops;
  }
  return all;
}

/// PTX states what the tensor cores do exactly, unlike other arithmetic, which the assembler drops or multiplies.
void add_tensor_rates_from_ptx(const Device& device, const Point& point, double seconds, Figures& figures) {
  for (const auto& [type, count] : point.ptx_executed->ops) {
    if (is_tensor(type))
      figures.ops_by_type[type] = ops_rate(device, point, type, static_cast<double>(count) / seconds);
  }
  const std::optional<OpsType> main = main_ops_type(*point.ptx_executed);
  if (!main || !is_tensor(*main)) return;
  figures.ops_type = main;
  figures.ops = figures.ops_by_type[*main];
}

void add_rates(const Device& device, const Point& point, Figures& figures) {
  const double seconds = figures.time_ns->value * 1e-9;
  if (point.shape.work_items) figures.items = rate_of(*point.shape.work_items, seconds);
  const auto read = counter(point, "dram_read");
  const auto written = counter(point, "dram_written");
  if (read && written) figures.dram_bytes = rate_of(*read + *written, seconds, isa::peak_dram_bytes(device));
  if (point.ptx_executed) add_tensor_rates_from_ptx(device, point, seconds, figures);
  if (!point.executed) return;
  const Executed executed = with_counted_work(point);
  figures.bytes = rate_of(static_cast<double>(executed.bytes_loaded + executed.bytes_stored), seconds,
                          isa::peak_dram_bytes(device));
  for (const auto& [type, count] : executed.ops)
    figures.ops_by_type[type] = ops_rate(device, point, type, static_cast<double>(count) / seconds);
  figures.ops_type = main_ops_type(executed);
  figures.ops = figures.ops_type ? figures.ops_by_type[*figures.ops_type] : Rate{};
}

}  // namespace

std::string type_label(OpsType type) {
  std::string label(name_of(type));
  std::ranges::transform(label, label.begin(), [](unsigned char c) { return static_cast<char>(std::toupper(c)); });
  return replaced(replaced(label, "TENSOR", "tensor"), "-", " ");
}

std::string share_text(const Rate& rate) {
  return rate.share_of_peak ? (rate.peak_is_certain ? "" : "about ") + percent_text(*rate.share_of_peak) : "";
}

Peak peak_of(const Device& device, const Point& point, OpsType type, double clock_hz) {
  const double a_clock = is_tensor(type) ? counter(point, "peak_" + counted_as(point, type)).value_or(0) : 0;
  if (const double counted = a_clock * device.sm_count * clock_hz; counted > 0) return {counted};
  const std::optional<double> known = isa::peak_ops(device, type, clock_hz);
  return {known, !known || isa::is_peak_certain(device, type)};
}

Rate ops_rate(const Device& device, const Point& point, OpsType type, double per_second) {
  const Peak peak = peak_of(device, point, type, point.timing->sm_clock_hz);
  Rate rate = rate_of(per_second, 1, peak.per_second);
  rate.peak_is_certain = peak.certain;
  return rate;
}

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

// Launches of a 2.4 µs kernel differ by up to 0.5 µs on an H200. Other load leaves time for few samples, which may all
// fall at one end of that.
stats::Interval time_interval(const Timing& timing, const Method& method) {
  const double slack_ns = method.other_load ? 250 : 0;
  const stats::Interval time = stats::median_interval(timing.samples_ns, method.timer_step_ns);
  return {time.value, std::max(time.low - slack_ns, time.low / 2), time.high + slack_ns};
}

Figures figures_of(const Result& result, const Point& point) {
  Figures figures;
  add_totals(point, figures);
  if (!point.timing) return figures;
  figures.time_ns = time_interval(*point.timing, result.method);
  if (result.device) add_rates(*result.device, point, figures);
  return figures;
}

}  // namespace warpmeter::explain
