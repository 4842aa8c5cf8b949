#include "formats/result_file.hpp"
#include "outputs/outputs_view.hpp"
#include "roofline/roofline_view.hpp"
#include "sheet_fixture.hpp"
#include "view/chart.hpp"

namespace warpmeter::gui {
namespace {

using test::says;

std::vector<QCPItemText*> labels_in(const Chart& chart) {
  std::vector<QCPItemText*> labels;
  for (int i = 0; i < chart.itemCount(); ++i) {
    auto* label = qobject_cast<QCPItemText*>(chart.item(i));
    if (label != nullptr && label->realVisibility()) labels.push_back(label);
  }
  return labels;
}

std::string words_in(const Chart& chart) {
  QString words;
  for (const QCPItemText* label : labels_in(chart)) words += label->text().simplified() + "\n";
  return words.toStdString();
}

void expect_labels_apart(const Chart& chart) {
  std::vector<QRectF> taken;
  for (const QCPItemText* label : labels_in(chart)) {
    if (label->rotation() != 0) continue;
    const QRectF box =
        QRectF(label->topLeft->pixelPosition(), label->bottomRight->pixelPosition()).adjusted(0, 1, 0, -1);
    EXPECT_TRUE(QRectF(chart.rect()).contains(box)) << label->text().toStdString();
    for (const QRectF& other : taken) EXPECT_FALSE(box.intersects(other)) << label->text().toStdString();
    taken.push_back(box);
  }
}

std::unique_ptr<Chart> drawn(std::unique_ptr<Chart> chart, const ViewState& state, QSize size) {
  chart->resize(size);
  chart->present(state, dark_theme());
  chart->toPixmap(size.width(), size.height());
  return chart;
}

class OutputsTab : public test::ShownView<OutputsView> {
 protected:
  SheetView* table = child<SheetView>("Output agreement");
  QComboBox* against = child<QComboBox>("Compare outputs against");
  Chart* chart = dynamic_cast<Chart*>(child<QWidget>("Histogram of differences"));
  QTextBrowser* elements = child<QTextBrowser>("First differing elements");
  Result result = test::first_group_of("division-order");
};

TEST_F(OutputsTab, StartsAgainstTheReference) {
  EXPECT_TRUE(says(words_in(*chart), {"Nothing has run"}));
  present(result);
  EXPECT_EQ(against->currentText().toStdString(), "104-bit reference (reference)");
  EXPECT_TRUE(says(test::row_text(table, 0), {"divide in the loop", "ULP"}));
  EXPECT_GT(chart->plottableCount(), 1);
  EXPECT_TRUE(elements->toPlainText().contains(" ULP"));
  EXPECT_TRUE(elements->toHtml().contains(light_theme().highlight.name()));
}

TEST_F(OutputsTab, UnwrittenElementsAreToldInWords) {
  view.set_state(
      {std::make_shared<const Result>(load_result(WARPMETER_TEST_DATA "/recorded/outputs-wrong.json")), "skip"});
  QCoreApplication::processEvents();
  EXPECT_EQ(child<QLabel>("Agreement in full")->text().toStdString(),
            "8,388,608 of 16,777,216 elements were never written, from index 8,388,608");
  EXPECT_TRUE(says(elements->toPlainText().toStdString(), {"1.48138881", "not written", "[8388608]"}));
  EXPECT_FALSE(elements->toPlainText().contains("ULP"));
  EXPECT_EQ(chart->plottableCount(), 2);
  EXPECT_EQ(chart->yAxis->label(), QString());
}

TEST_F(OutputsTab, ChoicesOutlastARefreshAndReachTheExport) {
  present(result);
  QTest::keyClick(against, Qt::Key_Home);
  test::click_row(table, 1);
  const ViewState state = present(result);
  EXPECT_EQ(table->currentIndex().row(), 1);
  EXPECT_TRUE(says(words_in(*chart), {"divide first", "against “divide in the loop”"}));
  const auto exported = drawn(view.make_chart(), state, {900, 500});
  EXPECT_TRUE(says(words_in(*exported), {"divide first", "against “divide in the loop”"}));
  expect_labels_apart(*exported);
}

TEST_F(OutputsTab, AnOutputThatVariesIsNotDrawnAsADifference) {
  result.variants[0].points[0].outputs[0].varies = true;
  present(result);
  test::click_row(table, 0);
  EXPECT_TRUE(says(test::row_text(table, 0), {"vary from run to run"}));
  EXPECT_EQ(chart->plottableCount(), 0);
  EXPECT_FALSE(elements->isVisible());
}

using RooflineTab = test::ShownView<RooflineView>;

TEST_F(RooflineTab, LabelsStayApartAtAnySize) {
  for (const char* recording : {"float-vs-int", "division-order"}) {
    for (const std::size_t count : {2U, 16U}) {
      const ViewState state = present(test::with_long_names(test::first_group_of(recording), count));
      for (const QSize size : {QSize(1050, 220), QSize(1050, 300), QSize(1700, 500), QSize(640, 400)}) {
        const auto chart = drawn(view.make_chart(), state, size);
        EXPECT_TRUE(says(words_in(*chart), {"DRAM", "Top/s", "at the measured"}));
        expect_labels_apart(*chart);
      }
    }
  }
}

TEST_F(RooflineTab, HoveringOverADotGivesItsFigures) {
  present(test::first_group_of("three-loops"));
  auto* chart = dynamic_cast<Chart*>(child<QWidget>("Roofline"));
  const QPoint dot = chart->graph()->dataPixelPosition(0).toPoint();
  QHelpEvent hover(QEvent::ToolTip, dot, chart->mapToGlobal(dot));
  QCoreApplication::sendEvent(chart, &hover);
  EXPECT_TRUE(says(QToolTip::text().toStdString(), {"100 in body", "FP32 operations a second", "DRAM"}));
  view.set_state({});
  EXPECT_TRUE(says(words_in(*chart), {"Nothing has run"}));
}

}  // namespace
}  // namespace warpmeter::gui
