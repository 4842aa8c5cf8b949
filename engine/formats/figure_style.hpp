#pragma once

#include <map>

#include "model/bundle.hpp"

namespace warpmeter {

/// The table [figure] of an experiment: how its exported figures look. It names variants in any group, and a name
/// that no variant has is passed over.
struct FigureStyle {
  enum class Panel : std::uint8_t { time, instructions, throughput };

  /// The pixels that a number may have. Each number may also be 0, which leaves it to the chosen size.
  struct Range {
    int least = 0;
    int most = 0;
  };
  static constexpr Range width_range{400, 4000};
  static constexpr Range height_range{240, 4000};
  static constexpr Range font_range{9, 32};
  static constexpr int usual_font_size = 13;

  std::string title;                          ///< In place of the experiment's.
  std::map<std::string, std::string> labels;  ///< By variant.
  std::vector<std::string> order;             ///< These variants come first.
  std::vector<std::string> hidden;
  std::vector<Panel> panels;  ///< None: all three.
  int width = 0;
  int height = 0;
  int font_size = 0;
  bool grey = false;

  bool operator==(const FigureStyle&) const = default;
};
constexpr auto enum_names(FigureStyle::Panel) { return spelled("time", "instructions", "throughput"); }

/// Throws InputError.
FigureStyle figure_style_of(const TextFile& toml);
/// The usual style where the experiment does not parse.
FigureStyle figure_style_of(const Bundle& bundle);
/// Changes only the keys that differ. Throws InputError.
TextFile with_figure_style(const TextFile& toml, const FigureStyle& style);
/// The texts that decide what is measured: those of the bundle, less its [figure] and its blank lines. They are for
/// comparing, and are not parsed again.
Bundle without_figure_style(Bundle bundle);

}  // namespace warpmeter
