#include <QTabBar>

#include "code/listing_area.hpp"
#include "library/library.hpp"
#include "report/json.hpp"
#include "sheet_fixture.hpp"
#include "table/beside_box.hpp"
#include "table/table_chart.hpp"
#include "window_fixture.hpp"

namespace warpmeter::gui {
namespace {

using test::row_text;
using test::says;

class TableWindow : public WindowFixture {
 protected:
  void SetUp() override {
    open("instruction-table");
    window->resize(1280, 720);
  }

  SheetView* sheet() { return find<SheetView>("Instruction table"); }

  void click_tab(const QString& bar, int index) {
    auto* tabs = find<QTabBar>(bar);
    QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(index).center());
  }

  std::string sass() {
    const auto* listing = find<ListingArea>("Row SASS");
    QStringList rows;
    for (int i = 0; i < listing->row_count(); ++i) rows << listing->row_text(i);
    return rows.join('\n').toStdString();
  }

  QString file_of(const Result& result) { return folder.put("other.json", report::result_json(result, {})).c_str(); }
};

TEST_F(TableWindow, ShowsTheSassOfTheChosenRow) {
  EXPECT_TRUE(sheet()->isVisible());
  EXPECT_FALSE(find<ComparisonChart>("Comparison charts")->isVisible());
  test::click_row(sheet(), 10);
  EXPECT_TRUE(says(row_text(sheet(), 10), {"multiply-add | 12", "confirmed"}));
  EXPECT_EQ(line("Row title"), "FP32: multiply-add");
  EXPECT_TRUE(says(sass(), {"FFMA", "more times"}));
  photograph("table");
  QTest::keyClick(sheet(), Qt::Key_Down);
  EXPECT_TRUE(says(label("Row check"), {"No single instruction", "MUFU.RCP"}));
  apply_theme(dark_theme());
  photograph("table-dark");
}

TEST_F(TableWindow, ShowsTheMatrixAndTheBandwidths) {
  click_tab("Table parts", 1);
  QTest::mouseClick(sheet()->viewport(), Qt::LeftButton, {},
                    sheet()->visualRect(sheet()->model()->index(2, 4)).center());
  EXPECT_EQ(line("Row title"), "At once: FP64 + INT32");
  EXPECT_TRUE(says(sass(), {"DFMA", "IMAD"}));
  photograph("table-matrix");
  click_tab("Table parts", 2);
  test::click_row(sheet(), 3);
  EXPECT_TRUE(says(row_text(sheet(), 3), {"DRAM copy", "of cudaMemcpy"}));
  photograph("table-memory");
  test::click_row(sheet(), 4);
  EXPECT_EQ(line("Row title"), "");
}

TEST_F(TableWindow, LaysAnotherTableBeside) {
  auto* beside = find<BesideBox>("Beside");
  beside->open_file(file_of(*library::recording("three-loops")));
  ASSERT_TRUE(eventually([&] { return says(label("Table notes"), {"no measured instruction table"}); }));
  Result other = *library::recording("instruction-table");
  other.device->name = "<b>Another</b>";
  for (Variant& variant : other.variants) test::scale_times(variant, 2);
  beside->open_file(file_of(other));
  ASSERT_TRUE(eventually([&] { return beside->chosen() != nullptr; }));
  EXPECT_TRUE(says(line("Table headline"), {"B is <b>Another</b>"}));
  EXPECT_TRUE(says(row_text(sheet(), 0), {"0.500×"}));
  photograph("table-beside");
  choose("Beside", "No other table");
  EXPECT_TRUE(says(row_text(sheet(), 0), {"confirmed"}));
}

TEST_F(TableWindow, TakesThePlaceOfTheChartsAndTheHeightOfTheDrawer) {
  session().open_builtin("three-loops");
  EXPECT_FALSE(sheet()->isVisible());
  EXPECT_TRUE(find<ComparisonChart>("Comparison charts")->isVisible());
  click_tab("Views", 1);
  ASSERT_TRUE(find<QWidget>("Outputs view")->isVisible());
  session().open_builtin("instruction-table");
  EXPECT_TRUE(sheet()->isVisible());
  EXPECT_FALSE(find<QWidget>("Outputs view")->isVisible() || find<QWidget>("Comparison charts")->isVisible());
  press("Alt+2");
  EXPECT_TRUE(sheet()->isVisible());
  photograph("table-edit");
}

TEST_F(TableWindow, ExportsTheWholeTable) {
  const Subject subject = table_subject(*session().state().result).value();
  Figure(session().state(), subject, FigureSize::slide, light_theme()).save(folder.path() / "table.svg");
  EXPECT_TRUE(says(os::read_file(folder.path() / "table.svg"), {"SMs at", "popcount", "cudaMemcpy", "At once"}));
}

}  // namespace
}  // namespace warpmeter::gui
