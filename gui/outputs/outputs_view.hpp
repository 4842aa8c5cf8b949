#pragma once

#include <memory>
#include <vector>

#include "outputs/distance_chart.hpp"
#include "view/result_view.hpp"

class QComboBox;
class QGridLayout;
class QLabel;

namespace warpmeter::sheets {
struct OutputReview;
}

namespace warpmeter::gui {

class Chart;
class DistanceChart;
class ElementList;
class SheetView;

/// Whether the variants compute the same: agreement for each buffer, a histogram, and the first differing elements.
class OutputsView : public ResultView {
 public:
  explicit OutputsView(QWidget* parent = nullptr);

  /// The histogram of the selected variant and buffer, ready for Chart::present().
  [[nodiscard]] std::unique_ptr<Chart> make_chart() const;

 protected:
  void refresh() override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  void lay_out();
  void offer_standards(const explain::Comparison& comparison, const Variant* standard);
  void show_line(const sheets::OutputReview& review);
  void choose_standard(int index);
  void choose_line(const QModelIndex& index);

  OutputChoice choice_;
  std::vector<OutputChoice> lines_;  ///< What a click on each row of the table chooses.
  QComboBox* against_;
  SheetView* table_;
  QLabel* sentence_;
  DistanceChart* chart_;
  ElementList* elements_;
  QWidget* agreement_pane_;
  QWidget* elements_pane_;
  QGridLayout* grid_;
};

}  // namespace warpmeter::gui
