#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "sheets/mix.hpp"
#include "sheets/throughput.hpp"

namespace warpmeter::sheets {

enum class Scale : std::uint8_t { absolute, relative, per_operation };
constexpr auto enum_names(Scale) { return spelled("Absolute", "Relative to baseline", "Per operation"); }

struct PanelOptions {
  Scale scale = Scale::absolute;
  bool logarithmic = false;
  std::optional<Throughput> throughput;  ///< Absent: the one that fits.

  bool operator==(const PanelOptions&) const = default;
};

struct Bar {
  stats::Interval value;  ///< A count has no width.
  std::string label;
  std::optional<Mix> parts;     ///< They sum to the value.
  std::optional<double> start;  ///< Of a step, on the timeline of all.
  std::string remark;           ///< "21.0 µs in program". A launch that was not replayed has only this.
};

/// What one of the three charts shows: a bar for each row that has the figure.
struct Panel {
  std::string title;
  std::string caption;
  std::string note;
  std::vector<std::optional<Bar>> bars;
  std::string short_title;  ///< For a narrow chart; empty where the title is short.
};

/// Time, instructions and throughput.
std::array<Panel, 3> panels_of(const Result& result, const explain::Comparison& comparison,
                               const PanelOptions& options);

/// What stands under a row's name: "25.6× faster · agrees", "output differs", "failed".
std::string row_status(const Result& result, const explain::Comparison& comparison, const explain::Row& row);

/// 0xRRGGBB, by Variant::ordinal. The first eight stay apart under the common kinds of colour blindness.
std::uint32_t variant_colour(std::size_t ordinal);

/// A kernel's whole name, over as many lines as it needs.
std::string full_name(const Code& code);

/// A row's figures with all their digits, and the spread of its samples, over several lines.
std::string row_details(const explain::Row& row);

}  // namespace warpmeter::sheets
