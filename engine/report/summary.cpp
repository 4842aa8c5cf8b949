#include "report/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include "explain/figures.hpp"
#include "explain/output_wording.hpp"
#include "explain/replay.hpp"
#include "explain/wording.hpp"
#include "report/table_report.hpp"
#include "sheets/counter_sheet.hpp"
#include "sheets/mix.hpp"
#include "sheets/sweep.hpp"
#include "sheets/throughput.hpp"
#include "text/units.hpp"

namespace warpmeter::report {
namespace {

using explain::Row;

template <class T, class Format>
std::string cell(const std::optional<T>& value, Format format) {
  return value ? std::string(format(*value)) : std::string();
}

std::string time_cell(const Row& row) {
  if (explain::is_not_replayed(*row.point)) return "not replayed";
  if (row.error()) return row.point->illegal ? "illegal" : "failed";
  return cell(row.figures.time_ns, [](const stats::Interval& time) { return duration_text(time.value); });
}

/// A library's kernel may have a name of hundreds of characters, whose two ends tell the most.
std::string name_cell(const Variant& variant) {
  constexpr std::size_t end = 28;
  const std::string& name = variant.name;
  const bool ascii = std::ranges::all_of(name, [](unsigned char c) { return c < 0x80; });
  if (!explain::is_prebuilt(variant) || !ascii || name.size() <= (2 * end) + 1) return name;
  return name.substr(0, end) + "…" + name.substr(name.size() - end);
}

/// Where launches overlap, the time is their span.
std::string sum_cell(const Point& point) {
  return point.timing && point.in_program && point.in_program->overlapped
             ? duration_text(explain::replayed_sum_ns(point))
             : "";
}

bool has_program_times(const Result& result) {
  return std::ranges::any_of(result.variants, [](const Variant& variant) {
    return std::ranges::any_of(variant.points, [](const Point& point) { return point.in_program.has_value(); });
  });
}

std::string static_count(const Variant& variant) {
  return variant.code && !variant.code->instructions.empty() ? grouped(variant.code->instructions.size()) : "";
}

std::string count_title(bool is_static, bool is_ptx) {
  if (is_ptx) return "PTX instructions";
  return is_static ? "Static instructions" : "Warp instructions";
}

/// What is wrong stands in the findings below.
std::string outputs_cell(const Row& row) {
  return row.output.is_wrong() ? explain::status_text(row) : explain::outputs_text(row);
}

std::string sweep_mark(const Row& row, bool best) { return row.output.is_wrong() ? " !" : best ? " *" : "  "; }

std::vector<std::string> full_row(const Result& result, const Row& row, std::size_t point) {
  const explain::Figures& figures = row.figures;
  const auto whole = [](std::uint64_t count) { return std::to_string(count); };
  const auto rate = [](const explain::Rate& each) { return number_text(each.per_second); };
  const auto part = [](const std::optional<stats::Interval>& interval, double stats::Interval::* member) {
    return cell(interval, [&](const stats::Interval& each) { return number_text(each.*member); });
  };
  using stats::Interval;
  std::vector<std::string> cells{row.variant->group,
                                 row.variant->name,
                                 row.variant->kernel,
                                 extent_text(row.point->shape.grid, "x"),
                                 extent_text(row.point->shape.block, "x"),
                                 part(figures.time_ns, &Interval::value),
                                 part(figures.time_ns, &Interval::low),
                                 part(figures.time_ns, &Interval::high),
                                 part(row.ratio, &Interval::value),
                                 part(row.ratio, &Interval::low),
                                 part(row.ratio, &Interval::high),
                                 cell(row.verdict, stats::verdict_name),
                                 cell(figures.warp_instructions, whole),
                                 cell(figures.thread_instructions, whole),
                                 cell(figures.ops_type, name_of<OpsType>),
                                 cell(figures.ops, rate),
                                 cell(figures.bytes, rate),
                                 cell(figures.dram_bytes, rate),
                                 cell(figures.items, rate),
                                 describe(row.outputs),
                                 row.error().value_or(""),
                                 result.device ? result.device->name : "",
                                 cell(figures.ptx_instructions, whole),
                                 std::string(name_of(row.output.status))};
  const std::vector<std::size_t> at = coordinates(result.axes, point);
  for (std::size_t i = 0; i < at.size(); ++i) cells.push_back(result.axes[i].values[at[i]]);
  return cells;
}

}  // namespace

Table summary_table(const Result& result, const explain::Comparison& comparison) {
  const sheets::Throughput kind = sheets::fitting_throughput(comparison);
  const bool is_static = sheets::only_static(result);
  const bool is_ptx = sheets::counts_ptx(result);
  const auto count = is_ptx ? &explain::Figures::ptx_instructions : &explain::Figures::warp_instructions;
  const bool steps = comparison.kind == GroupKind::steps;
  const bool launches_differ = explain::launch_text(comparison) == "launches differ";
  Table table{{{steps ? "Step" : "Variant"},
               {"Grid"},
               {"Block"},
               {"GPU time", true},
               {"±", true},
               {"Sum of launches", true},
               {"In program", true},
               {"Share", true},
               {"Limit"},
               {"Verdict"},
               {"Ratio (95%)"},
               {count_title(is_static, is_ptx), true},
               {is_ptx && follows_from_counts(kind) ? "Throughput (PTX)" : "Throughput", true},
               {"Of peak", true},
               {"Outputs"},
               {"Against reference"}}};
  for (const Row& row : comparison.rows) {
    table.rows.push_back(
        {name_cell(*row.variant), launches_differ ? extent_text(row.point->shape.grid) : "",
         launches_differ ? extent_text(row.point->shape.block) : "", time_cell(row),
         cell(explain::is_preview(*row.point) ? std::nullopt : row.figures.time_ns,
              [](const stats::Interval& time) { return fmt::format("{:.2f}%", 100 * time.relative_half_width()); }),
         sum_cell(*row.point), cell(explain::in_program_ns(*row.point), duration_text),
         explain::step_share_text(comparison, row), steps ? explain::limit_text(result, row) : "",
         explain::verdict_text(row),
         row.verdict == stats::Verdict::baseline ? "" : cell(row.ratio, explain::ratio_range_text),
         is_static ? static_count(*row.variant) : cell(row.figures.*count, grouped), rate_text(row, kind),
         peak_text(comparison, row, kind), steps ? "" : outputs_cell(row), describe(row.accuracy)});
  }
  table.drop_empty_columns();
  return table;
}

Table sweep_table(const Result& result, const std::vector<explain::Comparison>& points) {
  Table table;
  for (const Axis& axis : result.axes) table.columns.push_back({axis.name, true});
  std::vector<std::optional<std::size_t>> best;
  for (const Row& row : points.front().rows) {
    table.columns.push_back({name_cell(*row.variant) + "  ", true});
    best.push_back(sheets::best_point(points, best.size()));
  }
  for (const explain::Comparison& comparison : points) {
    auto& cells = table.rows.emplace_back();
    const std::vector<std::size_t> at = coordinates(result.axes, comparison.point);
    for (std::size_t i = 0; i < at.size(); ++i) cells.push_back(result.axes[i].values[at[i]]);
    for (std::size_t i = 0; i < best.size(); ++i)
      cells.push_back(time_cell(comparison.rows[i]) + sweep_mark(comparison.rows[i], best[i] == comparison.point));
  }
  return table;
}

Table code_table(const Result& result) {
  Table table{{{"Group"},
               {"Variant"},
               {"Target"},
               {"Compiler"},
               {"Static instructions", true},
               {"Registers", true},
               {"Stack bytes", true},
               {"Spilled bytes", true},
               {"Shared bytes", true}}};
  for (const Variant& variant : result.variants) {
    auto& cells = table.rows.emplace_back(std::vector{variant.group, name_cell(variant)});
    if (const auto& code = variant.code) {
      cells.insert(
          cells.end(),
          {code->arch, code->compiler, static_count(variant), grouped(code->registers), grouped(code->stack_bytes),
           explain::is_prebuilt(*code) ? "" : grouped(code->spill_store_bytes), grouped(code->shared_bytes)});
    } else {
      cells.emplace_back(std::ranges::any_of(variant.points, explain::is_not_replayed) ? "not replayed" : "failed");
    }
    cells.resize(table.columns.size());
  }
  table.drop_empty_columns();
  return table;
}

Table full_table(const Result& result, const explain::Choices& choices) {
  if (const auto instructions = sheets::instruction_table(result)) return table_records(*instructions);
  Table table{{{"group"},
               {"variant"},
               {"kernel"},
               {"grid"},
               {"block"},
               {"time_ns", true},
               {"time_low_ns", true},
               {"time_high_ns", true},
               {"ratio", true},
               {"ratio_low", true},
               {"ratio_high", true},
               {"verdict"},
               {"warp_instructions", true},
               {"thread_instructions", true},
               {"ops_type"},
               {"ops_per_second", true},
               {"bytes_per_second", true},
               {"dram_bytes_per_second", true},
               {"items_per_second", true},
               {"outputs"},
               {"error"},
               {"device"},
               {"ptx_instructions", true},
               {"output_check"}}};
  for (const Axis& axis : result.axes) table.columns.push_back({"sweep_" + axis.name});
  const bool captured = has_program_times(result);
  if (captured) table.columns.insert(table.columns.end(), {{"in_program_ns", true}, {"replay"}});
  for (const explain::Comparison& comparison : explain::compare_all(result, choices)) {
    for (const Row& row : comparison.rows) {
      auto& cells = table.rows.emplace_back(full_row(result, row, comparison.point));
      if (!captured) continue;
      cells.push_back(cell(explain::in_program_ns(*row.point), number_text));
      cells.emplace_back(name_of(explain::replay_of(*row.point)));
    }
  }
  return table;
}

Table counters_table(const Result& result, const explain::Comparison& comparison) {
  Table table{{{"Counter"}}};
  for (const explain::Row& row : comparison.rows) table.columns.push_back({name_cell(*row.variant), true});
  const sheets::CounterSheet sheet = sheets::counter_sheet(&result, comparison, result.options.extra_metrics);
  for (const sheets::CounterLine& line : sheet.lines) {
    auto& cells = table.rows.emplace_back(1, line.label);
    for (const auto& reading : line.readings) cells.push_back(reading ? reading->text : "");
  }
  return table;
}

}  // namespace warpmeter::report
