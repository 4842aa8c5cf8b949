#pragma once

#include "explain/comparison.hpp"
#include "sheets/waterfall.hpp"

/// The parts of the web page. Their classes are those of page.css and page.js.
namespace warpmeter::report {

/// Gives an element a variant's colour.
std::string colour_style(std::size_t ordinal);
std::string heading_html(const std::string& title, const std::string& caption);

/// Time, instructions and throughput side by side.
std::string charts_html(const Result& result, const explain::Comparison& comparison);
/// Empty for a sheet without bars.
std::string waterfall_html(const sheets::WaterfallSheet& sheet);
/// Time and throughput along each axis, through `point`. `points` are those of one group, which has rows.
std::string sweep_lines_html(const Result& result, const std::vector<explain::Comparison>& points, std::size_t point);

/// The sources, with `costs` under their lines, beside a listing for each launch of the rows of `comparisons`.
std::string code_html(const Result& result, std::span<const explain::Comparison> comparisons,
                      std::span<const sheets::LineCost> costs);
/// The ids by which a finding links to these.
std::string source_line_id(SourceLine line);
std::string listing_id(std::size_t variant, std::size_t launch);

}  // namespace warpmeter::report
