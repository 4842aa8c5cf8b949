#include "lesson/quantities.hpp"

#include <algorithm>
#include <cmath>

#include "model/metrics.hpp"
#include "sheets/sweep.hpp"
#include "sheets/throughput.hpp"
#include "text/units.hpp"

namespace warpmeter::lesson {
namespace {

using explain::Row;
using sheets::Throughput;
using Value = std::optional<double>;
using Read = decltype(Quantity::read);

Value over(Value top, Value bottom) { return top && bottom && *bottom != 0 ? Value(*top / *bottom) : std::nullopt; }

template <class Holder, class Member>
Value member_of(const auto& holder, Member Holder::* member) {
  return holder ? Value((*holder).*member) : std::nullopt;
}

Read divided(Read top, Read bottom) {
  return [top = std::move(top), bottom = std::move(bottom)](const Result& result, const Row& row) {
    return over(top(result, row), bottom(result, row));
  };
}

Read counted(std::string id, double scale = 1) {
  return [id = std::move(id), scale](const Result&, const Row& row) {
    return over(explain::counter(*row.point, id), scale);
  };
}

Read compiled(std::uint32_t Code::* member) {
  return [member](const Result&, const Row& row) { return member_of(row.code(), member); };
}

template <class Member>
Read rated(Throughput kind, Member explain::Rate::* member) {
  return [=](const Result&, const Row& row) { return member_of(sheets::rate_of(row, kind), member); };
}

template <class Member>
Read of_device(Member Device::* member) {
  return [member](const Result& result, const Row&) { return member_of(result.device, member); };
}

Read launched(double (*read)(const Shape&)) {
  return [read](const Result&, const Row& row) {
    return row.point->timing ? Value(read(row.point->shape)) : std::nullopt;
  };
}

/// The worst of the outputs, against the reference where the group has one.
Read compared(double (*read)(const OutputDifference&)) {
  return [read](const Result&, const Row& row) -> Value {
    Value worst;
    for (const explain::OutputCheck& check : row.accuracy.empty() ? row.outputs : row.accuracy) {
      const bool same = check.agreement == explain::Agreement::identical;
      if (!same && (check.agreement == explain::Agreement::varies || !check.difference)) return std::nullopt;
      worst = std::max(worst.value_or(0), same ? 0 : read(*check.difference));
    }
    return worst;
  };
}

Value time(const Result& /*result*/, const Row& row) { return member_of(row.figures.time_ns, &stats::Interval::value); }
Value instructions(const Result& /*result*/, const Row& row) { return row.figures.warp_instructions; }
Value lane_instructions(const Result& /*result*/, const Row& row) { return row.figures.thread_instructions; }
Value items(const Result& /*result*/, const Row& row) { return row.point->shape.work_items; }

Value cycles(const Result& result, const Row& row) {
  return over(time(result, row), over(1e9, member_of(row.point->timing, &Timing::sm_clock_hz)));
}

Value ops(const Result& /*result*/, const Row& row) {
  if (!row.point->executed) return std::nullopt;
  return row.figures.ops_type ? Value(row.point->executed->ops.at(*row.figures.ops_type)) : 0;
}

Value possible_occupancy(const Result& result, const Row& row) {
  const auto reading = sheets::occupancy_reading(result, row);
  return reading ? Value(reading->theoretical.share) : std::nullopt;
}

using Text = decltype(Quantity::text);

Text as(std::string (*text)(double)) {
  return [text](double value, const Row&) { return text(value); };
}

Text as_rate(Throughput kind) {
  return [kind](double, const Row& row) { return sheets::rate_text(row, kind); };
}

std::string count_text(double value) { return with_prefix(value); }
std::string bytes_text(double value) { return size_text(static_cast<std::uint64_t>(value)); }

void add_rates(std::vector<Quantity>& all) {
  using enum Throughput;
  using explain::Rate;
  for (const auto& [name, kind] : {std::pair("ops", ops), {"bytes", bytes}, {"dram", dram_bytes}, {"work", items}}) {
    all.push_back({name + std::string("_rate"), rated(kind, &Rate::per_second), as_rate(kind)});
    if (kind == ops || kind == dram_bytes)
      all.push_back({name + std::string("_peak"), rated(kind, &Rate::share_of_peak), as(percent_text)});
  }
}

void add_counters(std::vector<Quantity>& all) {
  for (const Metric& metric : metric_table()) {
    const bool percent = metric.unit == MetricUnit::percent;
    const auto text = percent                            ? percent_text
                      : metric.unit == MetricUnit::bytes ? bytes_text
                      : metric.unit == MetricUnit::count ? count_text
                                                         : plain_number;
    all.push_back({std::string(metric.id), counted(std::string(metric.id), percent ? 100 : 1), as(text)});
  }
}

std::vector<Quantity> make_table() {
  const Text number = as(plain_number);
  const Read threads = launched([](const Shape& shape) { return volume(shape.grid) * volume(shape.block); });
  const Read warps =
      launched([](const Shape& shape) { return volume(shape.grid) * std::ceil(volume(shape.block) / 32); });
  const Read sm_count = of_device(&Device::sm_count);
  std::vector<Quantity> all{
      {"time", time, as(duration_text)},
      {"instructions", instructions, as(count_text)},
      {"instructions_per_warp", divided(instructions, warps), number},
      {"lanes", divided(lane_instructions, instructions), number},
      {"ops_per_thread", divided(ops, threads), number},
      {"cycles_per_op", divided(cycles, divided(ops, threads)), number},
      {"ops_per_clock", divided(divided(ops, cycles), sm_count), number},
      {"time_per_item", divided(time, items), as(duration_text)},
      {"cycles_per_item", divided(cycles, items), number},
      {"sectors_per_load", divided(counted("load_sectors"), counted("load_requests")), number},
      {"sectors_per_store", divided(counted("store_sectors"), counted("store_requests")), number},
      {"blocks", launched([](const Shape& shape) { return volume(shape.grid); }), number},
      {"block_size", launched([](const Shape& shape) { return volume(shape.block); }), number},
      {"possible_occupancy", possible_occupancy, as(percent_text)},
      {"registers", compiled(&Code::registers), number},
      {"stack_bytes", compiled(&Code::stack_bytes), number},
      {"spill_bytes", compiled(&Code::spill_store_bytes), number},
      {"ulp", compared([](const OutputDifference& gap) { return static_cast<double>(gap.max_ulp); }), number},
      {"differing", compared([](const OutputDifference& gap) { return over(gap.differing, gap.compared).value_or(0); }),
       as(percent_text)},
      {"sm_count", sm_count, number, true},
      {"l2_size", of_device(&Device::l2_bytes), as(bytes_text), true}};
  add_rates(all);
  add_counters(all);
  return all;
}

const std::vector<Quantity>& table() {
  static const std::vector<Quantity> all = make_table();
  return all;
}

}  // namespace

const Quantity* find_quantity(std::string_view name) {
  const auto found = std::ranges::find(table(), name, &Quantity::name);
  return found == table().end() ? nullptr : &*found;
}

std::vector<std::string> quantity_names() {
  std::vector<std::string> names;
  for (const Quantity& quantity : table()) names.push_back(quantity.name);
  return names;
}

std::string plain_number(double value) {
  const bool whole = value >= 100 || value == std::round(value);
  return whole && value >= 0 && value < 1e18 ? grouped(static_cast<std::uint64_t>(std::round(value)))
                                             : three_digits(value);
}

}  // namespace warpmeter::lesson
