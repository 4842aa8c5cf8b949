#pragma once

#include <QImage>
#include <QStringList>
#include <filesystem>
#include <functional>
#include <memory>

#include "formats/figure_style.hpp"
#include "sheets/panels.hpp"
#include "style/theme.hpp"
#include "view/view_state.hpp"

class QCPPainter;

namespace warpmeter::gui {

class Chart;

enum class FigureSize : std::uint8_t { slide, paper };
constexpr auto enum_names(FigureSize) { return spelled("slide", "paper"); }

/// The words around a figure's chart.
struct Caption {
  std::string title;
  std::string headline;
  std::string conditions;
  std::vector<std::string> remarks;
};

/// A chart that can be exported.
struct Subject {
  QString name;
  std::function<std::unique_ptr<Chart>()> make;
  bool by_rows = false;            ///< Its height follows the number of variants.
  std::optional<Caption> caption;  ///< In place of the comparison's.
};

/// The three charts together, then each alone, then the waterfall.
std::vector<Subject> comparison_subjects(const sheets::PanelOptions& options);

/// A picture that stands alone: headline, conditions, a chart, and remarks. It is composed, not grabbed.
class Figure {
 public:
  /// It follows the [figure] table of the result's experiment. Throws InputError where that cannot be drawn.
  Figure(const ViewState& state, const Subject& subject, FigureSize size, const Theme& theme);
  Figure(const Figure&) = delete;
  Figure& operator=(const Figure&) = delete;
  ~Figure();

  /// At twice its size.
  [[nodiscard]] QImage image() const;
  /// PNG, SVG or PDF, by the extension. Throws InputError.
  void save(const std::filesystem::path& path) const;

 private:
  struct Block {
    QString text;
    QFont font;
    QColor colour;
    double top = 0;
  };

  [[nodiscard]] bool slide() const { return size_ == FigureSize::slide; }
  void compose(const ViewState& state, const Subject& subject);
  void add_heading(const Caption& caption, const std::string& day);
  /// `rows` is set for a chart whose height follows them; `below` is the height kept free under it.
  void place_chart(std::optional<std::size_t> rows, double below);
  /// Returns the block's height.
  double add_block(const QString& text, const QFont& font, const QColor& colour, int most_lines, double top);
  void paint(QCPPainter& painter) const;
  [[nodiscard]] QByteArray svg() const;
  [[nodiscard]] QByteArray pdf() const;

  FigureStyle style_;
  Theme theme_;
  FigureSize size_;
  QStringList names_;
  double scale_;  ///< From the layout to the output, which gives the font its size.
  QSize pixels_;  ///< Of the output.
  QSize page_;    ///< Of the layout.
  double margin_;
  double zoom_ = 1;
  double chart_top_ = 0;
  std::vector<Block> blocks_;
  std::unique_ptr<Chart> chart_;
};

}  // namespace warpmeter::gui
