#pragma once

#include "sheets/panels.hpp"
#include "sheets/waterfall.hpp"
#include "view/result_view.hpp"

class QCheckBox;
class QComboBox;
class QLabel;
class QTabBar;

namespace warpmeter::gui {

class ComparisonChart;
class LineLabel;
class WaterfallChart;

/// The headline, the groups, why any figure is missing, the three charts, the waterfall and the cards.
class ComparisonView : public ResultView {
  Q_OBJECT

 public:
  /// How much of it is shown: less while another view stands below it.
  enum class Extent : std::uint8_t { heading, charts, all };

  /// It owns `cards`, which scroll with the charts.
  explicit ComparisonView(QWidget* cards);

  [[nodiscard]] sheets::PanelOptions options() const;
  [[nodiscard]] const ComparisonChart& chart() const { return *chart_; }
  /// The experiment's title stands in for the headline until there is one.
  void set_title(const QString& title);
  /// The headline with its cause, which is shown while the one without stays the same.
  void set_explained_headline(const QString& headline);
  /// It stands under the charts, while it has bars.
  void set_waterfall(const sheets::WaterfallSheet& sheet);
  void set_extent(Extent extent);
  /// Fades the charts.
  void set_stale(bool stale);

  void next_group();
  void next_scale();
  void next_throughput();
  void step_point(int by);
  void toggle_logarithmic();

 signals:
  void group_chosen(const std::string& group);
  void point_chosen(std::size_t point);

 protected:
  void refresh() override;

 private:
  QLayout* make_controls();
  void refresh_controls();

  void refresh_headline(const explain::Comparison& comparison);

  QString title_;
  QString explained_;
  QString unexplained_;  ///< The headline that `explained_` stands for.
  std::vector<std::string> groups_;
  LineLabel* headline_;
  LineLabel* conditions_;
  LineLabel* reason_;
  QTabBar* group_tabs_;
  QComboBox* point_;
  QComboBox* scale_;
  QComboBox* throughput_;
  QCheckBox* logarithmic_;
  ComparisonChart* chart_;
  WaterfallChart* waterfall_;
  QLabel* gaps_;
  QWidget* cards_;
  QWidget* body_;
  Extent extent_ = Extent::all;
  bool has_waterfall_ = false;
};

}  // namespace warpmeter::gui
