#pragma once

#include <optional>

#include "sheets/panels.hpp"
#include "view/chart.hpp"

namespace warpmeter::gui {

/// Time, instructions and throughput side by side, with one row for each variant across all three.
class ComparisonChart : public Chart {
 public:
  /// With `only`, that one panel alone.
  explicit ComparisonChart(sheets::PanelOptions options = {}, std::optional<std::size_t> only = std::nullopt);

  /// Call it before the chart is first presented.
  void set_panels(std::vector<std::size_t> panels);
  void set_options(const sheets::PanelOptions& options) { options_ = options; }

  [[nodiscard]] static int least_height(std::size_t rows);
  [[nodiscard]] static int roomy_height(std::size_t rows);

  /// The value that a panel plots for each row, read back from its bars or dots; 0 where there is none.
  [[nodiscard]] std::vector<double> plotted(std::size_t panel) const;

 protected:
  void populate() override;
  [[nodiscard]] QString tip_at(QPoint position) const override;

 private:
  /// Where things go, in pixels.
  struct Geometry {
    int label_width = 0;
    int panel_width = 0;
    int top = 0;
    int row_height = 0;
    int bottom = 0;

    [[nodiscard]] double centre(std::size_t row) const { return top + (row_height * (static_cast<double>(row) + 0.5)); }
  };

  void lay_out();
  void add_label(std::size_t row);
  void add_heading(const sheets::Panel& panel, int left);
  void add_footer(const sheets::Panel& panel, int left);
  void add_values(const sheets::Panel& panel, QCPAxisRect* area, int left);
  void add_mark(const sheets::Bar& bar, std::size_t row, QCPAxisRect* area);
  QCPBars* add_bar(QCPAxisRect* area, std::size_t row, double value, const QColor& colour) const;
  void add_square(QPointF centre, double side, const QColor& colour);
  [[nodiscard]] QColor family_colour(sheets::Family family) const;

  sheets::PanelOptions options_;
  std::vector<std::size_t> panels_;
  explain::Comparison comparison_;
  QStringList statuses_;  ///< Under each row's name.
  Geometry geometry_;
};

}  // namespace warpmeter::gui
