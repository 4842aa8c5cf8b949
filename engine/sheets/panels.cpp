#include "sheets/panels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "explain/figures.hpp"
#include "explain/replay.hpp"
#include "explain/wording.hpp"
#include "text/demangle.hpp"
#include "text/strings.hpp"
#include "text/units.hpp"

namespace warpmeter::sheets {
namespace {

void multiply(Bar& bar, double factor) {
  bar.value = {bar.value.value * factor, bar.value.low * factor, bar.value.high * factor};
  if (bar.parts) std::ranges::for_each(*bar.parts, [&](double& part) { part *= factor; });
}

/// Each step starts where the one before it ends.
void make_timeline(Panel& panel, const explain::Comparison& comparison) {
  panel.caption = "one after another";
  panel.note = "Medians, " + duration_text(comparison.total_ns()) + " in all";
  double elapsed = 0;
  for (std::size_t i = 0; i < panel.bars.size(); ++i) {
    auto& bar = panel.bars[i];
    if (bar && !comparison.rows[i].variant->trial) bar->start = std::exchange(elapsed, elapsed + bar->value.value);
  }
}

Panel time_panel(const explain::Comparison& comparison) {
  Panel panel{"GPU time", "lower is better", "Median, with its 95% interval"};
  for (const explain::Row& row : comparison.rows) {
    const auto& time = row.figures.time_ns;
    panel.bars.push_back(time ? std::optional(Bar{*time, duration_text(time->value)}) : std::nullopt);
  }
  return panel;
}

Panel instruction_panel(const Result& result, const explain::Comparison& comparison) {
  Panel panel{.title = "Instructions executed", .caption = "by warps", .short_title = "Instructions"};
  auto* mix_of = executed_mix;
  if (counts_ptx(result)) {
    panel = {"PTX executed", "by warps; not SASS"};
    mix_of = ptx_mix;
  } else if (only_static(result)) {
    panel = {.title = "Instructions, static", .caption = "in the listing", .short_title = "Static count"};
    mix_of = static_mix;
  }
  for (const explain::Row& row : comparison.rows) {
    const std::optional<Mix> mix = mix_of(row);
    const double total = mix ? std::accumulate(mix->begin(), mix->end(), 0.0) : 0;
    panel.bars.push_back(mix ? std::optional(Bar{{total, total, total}, with_prefix(total), mix}) : std::nullopt);
  }
  return panel;
}

Panel throughput_panel(const Result& result, const explain::Comparison& comparison, Throughput kind) {
  Panel panel{"Throughput", throughput_caption(comparison, kind), peak_note(comparison, kind)};
  for (const explain::Row& row : comparison.rows) {
    const auto rate = rate_interval(row, kind);
    panel.bars.push_back(rate ? std::optional(Bar{*rate, rate_text(row, kind)}) : std::nullopt);
  }
  if (std::ranges::any_of(panel.bars, [](const auto& bar) { return bar.has_value(); })) return panel;
  if (kind == Throughput::items && !comparison.rows.empty() && comparison.rows.front().variant->work_unit.empty()) {
    panel.note = "Unavailable: the experiment states no [work]";
  } else if (only_static(result) || (result.method.counters_missing && kind == Throughput::dram_bytes)) {
    panel.note = result.device ? "Unavailable without counters" : "Unavailable until it is run";
  }
  return panel;
}

/// Steps have no baseline, and their amounts are set against their sum.
void make_shares(Panel& panel) {
  double total = 0;
  for (const auto& bar : panel.bars) total += bar ? bar->value.value : 0;
  panel.caption = "share of all steps";
  for (auto& bar : panel.bars) {
    if (!bar || total == 0) continue;
    multiply(*bar, 1 / total);
    bar->label = percent_text(bar->value.value);
  }
}

void add_program_times(Panel& panel, const explain::Comparison& comparison) {
  for (std::size_t i = 0; i < panel.bars.size(); ++i) {
    const auto time = explain::in_program_ns(*comparison.rows[i].point);
    if (!time) continue;
    if (!panel.bars[i]) panel.bars[i].emplace();
    panel.bars[i]->remark = duration_text(*time) + " in program";
  }
}

void make_relative(Panel& panel, const explain::Comparison& comparison) {
  const double base =
      comparison.baseline && panel.bars[*comparison.baseline] ? panel.bars[*comparison.baseline]->value.value : 0;
  panel.caption = "baseline = 1";
  for (auto& bar : panel.bars) {
    if (base == 0) bar.reset();
    if (!bar) continue;
    multiply(*bar, 1 / base);
    bar->label = three_digits(bar->value.value) + "×";
  }
}

/// Of the same kind, SASS or PTX, as the row's other counts; 0 without any.
std::uint64_t thread_instructions(const explain::Row& row) {
  if (!row.point->ptx_executed) return row.figures.thread_instructions.value_or(0);
  std::uint64_t threads = 0;
  for (const auto& entry : row.point->ptx_executed->classes) threads += entry.second.threads;
  return threads;
}

/// An operation is one thread's, so the instructions that it costs are counted by threads too.
void make_per_unit(Panel& panel, const explain::Comparison& comparison, Throughput kind, bool is_time) {
  const bool of_bytes = kind == Throughput::bytes || kind == Throughput::dram_bytes;
  panel.caption = of_bytes ? "per byte" : "per operation";
  if (!of_bytes && kind != Throughput::items && counts_ptx(comparison)) panel.caption = "per PTX operation";
  for (std::size_t i = 0; i < panel.bars.size(); ++i) {
    const explain::Figures& figures = comparison.rows[i].figures;
    auto& bar = panel.bars[i];
    const double rate = rate_of(comparison.rows[i], kind).value_or(explain::Rate{}).per_second;
    const std::uint64_t threads = thread_instructions(comparison.rows[i]);
    if (rate == 0 || (!is_time && threads == 0)) bar.reset();
    if (!bar) continue;
    const double lanes = is_time ? 1 : static_cast<double>(threads) / bar->value.value;
    multiply(*bar, lanes / (rate * figures.time_ns->value * 1e-9));
    const double value = bar->value.value;
    bar->label = three_digits(value);
    if (is_time) bar->label = value < 1 ? three_digits(1000 * value) + " ps" : duration_text(value);
  }
}

/// A histogram in block characters, from the quickest sample to the slowest.
std::string spread_text(const std::vector<double>& samples) {
  constexpr std::array blocks{"·", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const auto [low, high] = std::ranges::minmax(samples);
  if (low == high) return fmt::format("{} samples, all {:.0f} ns", samples.size(), low);
  std::array<std::size_t, 16> bins{};
  for (const double sample : samples)
    ++bins.at(static_cast<std::size_t>((sample - low) / (high - low) * (bins.size() - 0.001)));
  const std::size_t fullest = std::ranges::max(bins);
  std::string picture;
  for (const std::size_t count : bins) picture += blocks.at(((8 * count) + fullest - 1) / fullest);
  return fmt::format("{} samples: {:.0f} ns {} {:.0f} ns", samples.size(), low, picture, high);
}

void add_rate(std::vector<std::string>& lines, const std::string& what, const std::optional<explain::Rate>& rate) {
  if (!rate || rate->per_second == 0) return;
  lines.push_back(fmt::format("{}: {:.5g} a second{}", what, rate->per_second,
                              rate->share_of_peak ? ", " + explain::share_text(*rate) + " of peak" : ""));
}

void add_in_program(std::vector<std::string>& lines, const Point& point) {
  if (const auto time = explain::in_program_ns(point)) lines.push_back(fmt::format("In the program: {:.0f} ns", *time));
  const explain::Replay replay = explain::replay_of(point);
  if (replay == explain::Replay::none) return;
  lines.push_back(fmt::format("Replay: {}; bytes {}", name_of(replay),
                              replaced(std::string(name_of(point.in_program->bytes)), "-", " ")));
  if (point.in_program->overlapped)
    lines.push_back(fmt::format("Its launches overlap: this is their span, and their sum is {:.0f} ns",
                                explain::replayed_sum_ns(point)));
}

}  // namespace

std::array<Panel, 3> panels_of(const Result& result, const explain::Comparison& comparison,
                               const PanelOptions& options) {
  const Throughput kind = options.throughput.value_or(fitting_throughput(comparison));
  std::array panels{time_panel(comparison), instruction_panel(result, comparison),
                    throughput_panel(result, comparison, kind)};
  if (!result.device) panels[0].note = "Unavailable until it is run";
  const bool steps = comparison.kind == GroupKind::steps && result.device;
  if (steps && options.scale == Scale::absolute && !options.logarithmic) make_timeline(panels[0], comparison);
  if (options.scale == Scale::absolute) add_program_times(panels[0], comparison);
  if (steps && options.scale == Scale::relative) {
    make_shares(panels[0]);
    make_shares(panels[1]);
  } else if (options.scale == Scale::relative) {
    for (Panel& panel : panels) make_relative(panel, comparison);
  }
  if (options.scale == Scale::per_operation) {
    make_per_unit(panels[0], comparison, kind, true);
    make_per_unit(panels[1], comparison, kind, false);
    if (only_static(result) && kind != Throughput::items) panels[0].note = "Unavailable without counters";
  }
  return panels;
}

std::string row_status(const Result& result, const explain::Comparison& comparison, const explain::Row& row) {
  if (explain::is_not_replayed(*row.point)) return "not replayed";
  if (row.error()) return row.point->illegal ? "illegal launch" : "failed";
  if (row.output.is_wrong()) return "output differs";
  std::vector parts{explain::verdict_text(row), explain::status_text(row)};
  if (comparison.kind == GroupKind::steps)
    parts = {explain::step_share_text(comparison, row), explain::limit_text(result, row)};
  std::erase(parts, "");
  return joined(parts, " · ");
}

// Okabe and Ito's palette, with grey for its black, then eight of Paul Tol's.
std::uint32_t variant_colour(std::size_t ordinal) {
  constexpr std::array<std::uint32_t, 16> colours{0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00,
                                                  0xd4c430, 0x808891, 0x5544aa, 0x44aa99, 0x882255, 0x999933,
                                                  0xcc6677, 0x117733, 0xaa4499, 0x8c6d46};
  return colours.at(ordinal % colours.size());
}

std::string full_name(const Code& code) {
  constexpr std::size_t width = 100;
  constexpr std::size_t most_lines = 12;
  const std::string name = demangled(code.symbol);
  std::vector<std::string> lines;
  for (std::size_t at = 0; at < name.size() && lines.size() < most_lines; at += width)
    lines.push_back(name.substr(at, width));
  return joined(lines, "\n") + (name.size() > width * most_lines ? "…" : "");
}

std::string row_details(const explain::Row& row) {
  const explain::Figures& figures = row.figures;
  std::vector<std::string> lines{row.variant->name};
  if (const auto& code = row.code(); code && explain::is_prebuilt(*code)) lines.push_back(full_name(*code));
  if (row.error()) lines.push_back(*row.error());
  add_in_program(lines, *row.point);
  if (const auto& time = figures.time_ns) {
    lines.push_back(fmt::format("Grid {}, block {}, SM clock {}", extent_text(row.point->shape.grid),
                                extent_text(row.point->shape.block),
                                with_prefix(row.point->timing->sm_clock_hz, "Hz")));
    if (!explain::is_preview(*row.point))
      lines.push_back(
          fmt::format("Median {:.0f} ns; 95% interval {:.0f} to {:.0f} ns", time->value, time->low, time->high));
    lines.push_back(spread_text(row.point->timing->samples_ns));
  }
  if (row.ratio && row.verdict != stats::Verdict::baseline)
    lines.push_back(fmt::format("Time over the baseline's: {} ({})", explain::ratio_range_text(*row.ratio),
                                explain::verdict_text(row)));
  if (figures.ptx_instructions) {
    lines.push_back(fmt::format("PTX instructions: {} by warps, {} by threads", grouped(*figures.ptx_instructions),
                                grouped(thread_instructions(row))));
    add_rate(lines, "PTX operations", rate_of(row, Throughput::ops));
    add_rate(lines, "Bytes loaded and stored, by the PTX", rate_of(row, Throughput::bytes));
  } else if (figures.warp_instructions && figures.thread_instructions) {
    lines.push_back(fmt::format("Instructions: {} by warps, {} by threads", grouped(*figures.warp_instructions),
                                grouped(*figures.thread_instructions)));
  }
  for (const auto& [type, rate] : figures.ops_by_type) add_rate(lines, explain::type_label(type) + " operations", rate);
  if (figures.bytes) add_rate(lines, "Bytes loaded and stored", explain::Rate{figures.bytes->per_second});
  add_rate(lines, "DRAM bytes", figures.dram_bytes);
  add_rate(lines, "Useful work (" + row.variant->work_unit + ")", figures.items);
  if (const std::string outputs = explain::outputs_text(row); !outputs.empty()) lines.push_back("Output " + outputs);
  return joined(lines, "\n");
}

}  // namespace warpmeter::sheets
