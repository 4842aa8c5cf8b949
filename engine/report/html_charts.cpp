#include <fmt/core.h>

#include "report/html_parts.hpp"
#include "report/table.hpp"
#include "sheets/panels.hpp"

namespace warpmeter::report {
namespace {

/// `from` and `to` are shares of the track's width.
std::string span_style(double from, double to) {
  return fmt::format("left:{:.2f}%;width:{:.2f}%", 100 * from, 100 * (to - from));
}

std::string value_html(double at, const std::string& label, const std::string& remark = {}) {
  return fmt::format(R"(<span class="value" style="left:{:.2f}%">{}<small>{}</small></span>)", 100 * at,
                     html_text(label), html_text(remark));
}

double longest_bar(const sheets::Panel& panel) {
  double longest = 0;
  for (const auto& bar : panel.bars) {
    if (bar) longest = std::max(longest, bar->start.value_or(0) + bar->value.high);
  }
  return longest > 0 ? longest : 1;
}

std::string bar_html(const sheets::Bar& bar, double longest) {
  const double start = bar.start.value_or(0) / longest;
  std::string html;
  if (bar.parts) {
    double at = 0;
    for (std::size_t family = 0; family < bar.parts->size(); ++family) {
      const double from = std::exchange(at, at + (bar.parts->at(family) / longest));
      if (at > from) html += fmt::format(R"(<i class="bar family{}" style="{}"></i>)", family, span_style(from, at));
    }
  } else if (bar.value.value > 0) {
    html = fmt::format(R"(<i class="bar" style="{}"></i>)", span_style(start, start + (bar.value.value / longest)));
  }
  const double end = start + (bar.value.high / longest);
  if (bar.value.low != bar.value.high && !bar.start)
    html += fmt::format(R"(<i class="interval" style="{}"></i>)", span_style(bar.value.low / longest, end));
  return html + value_html(end, bar.label, bar.remark);
}

std::string footer_html(const sheets::Panel& panel) {
  std::string html = html_text(panel.note);
  for (const sheets::Family family : all_values<sheets::Family>()) {
    const auto index = static_cast<std::size_t>(family);
    const auto visible = [&](const auto& bar) {
      return bar && bar->parts && bar->parts->at(index) > 0.01 * bar->value.value;
    };
    if (std::ranges::any_of(panel.bars, visible))
      html += fmt::format(R"( <span class="key family{}">{}</span>)", index, name_of(family));
  }
  return R"(<div class="note">)" + html + "</div>";
}

}  // namespace

std::string colour_style(std::size_t ordinal) {
  return fmt::format("--colour:#{:06x}", sheets::variant_colour(ordinal));
}

std::string heading_html(const std::string& title, const std::string& caption) {
  return fmt::format(R"(<div class="heading"><b>{}</b><small>{}</small></div>)", html_text(title), html_text(caption));
}

std::string charts_html(const Result& result, const explain::Comparison& comparison) {
  const std::array<sheets::Panel, 3> panels = sheets::panels_of(result, comparison, {});
  std::string html = R"(<div class="scroll"><div class="charts"><div></div>)";
  for (const sheets::Panel& panel : panels) html += heading_html(panel.title, panel.caption);
  for (std::size_t i = 0; i < comparison.rows.size(); ++i) {
    const explain::Row& row = comparison.rows[i];
    html += fmt::format(
        "\n"
        R"(<div class="row{}" style="{}" title="{}"><div class="name"><b class="key">{}</b><small>{}</small></div>)",
        row.error() || row.output.is_wrong() ? " wrong" : "", colour_style(row.variant->ordinal),
        html_text(sheets::row_details(row)), html_text(row.variant->name),
        html_text(sheets::row_status(result, comparison, row)));
    for (const sheets::Panel& panel : panels) {
      const bool has_bar = i < panel.bars.size() && panel.bars[i];
      html += R"(<div class="track">)" + (has_bar ? bar_html(*panel.bars[i], longest_bar(panel)) : "") + "</div>";
    }
    html += "</div>";
  }
  html += "\n<div></div>";
  for (const sheets::Panel& panel : panels) html += footer_html(panel);
  return html + "</div></div>\n";
}

std::string waterfall_html(const sheets::WaterfallSheet& sheet) {
  if (sheet.bars.empty()) return {};
  std::string html = heading_html(sheet.title, sheet.note) + R"(<div class="waterfall">)";
  for (const sheets::WaterfallBar& bar : sheet.bars) {
    constexpr std::array kinds{"variant", "measured", "estimated", "unexplained"};
    const double end = bar.high_ns() / sheet.longest_ns;
    html += fmt::format(
        "\n"
        R"(<div class="row {}" style="{}"><div class="name">{}</div><div class="track"><i class="bar" style="{}"></i>{}</div></div>)",
        kinds.at(static_cast<std::size_t>(bar.kind)), colour_style(bar.ordinal), html_text(bar.label),
        span_style(bar.low_ns() / sheet.longest_ns, end), value_html(end, bar.value));
  }
  return html + "</div>\n";
}

}  // namespace warpmeter::report
