#include <gmock/gmock.h>

#include <QApplication>
#include <QClipboard>

#include <QHeaderView>

#include "sheet/sheet_view.hpp"
#include "support/programs.hpp"
#include "tune/tune_dialog.hpp"
#include "window_fixture.hpp"

namespace warpmeter::gui {
namespace {

using testing::HasSubstr;

class TuningWindow : public WindowFixture {
 protected:
  std::string standing(int row) {
    const QAbstractItemModel* model = find<SheetView>("Configurations")->model();
    return model->index(row, model->columnCount() - 1).data().toString().toStdString();
  }
};

TEST_F(TuningWindow, TheDialogCountsWhatIsTypedAndStaysOpenOnAMistake) {
  open(WARPMETER_TEST_DATA "/tuning/gemm.toml");
  auto* dialog = new TuneDialog(session().draft().texts().parsed, {}, 132, window.get());
  photograph("tune-dialog", dialog);
  std::optional<TuneRequest> chosen;
  QObject::connect(dialog, &TuneDialog::chosen, [&](const TuneRequest& request) { chosen = request; });
  dialog->open();
  EXPECT_EQ(label("Size of the search"), "72 configurations.");
  type("Values of n", "512..2048");
  type("Only where", "TM >= TX");
  click("Start tuning");
  EXPECT_THAT(label("Tune problem"), HasSubstr("“TX”"));
  EXPECT_FALSE(chosen);
  type("Only where", "TM >= TN");
  emit find<QLineEdit>("Only where")->editingFinished();
  EXPECT_EQ(label("Size of the search"), "54 configurations, each at 3 sizes.");
  photograph("tune-dialog", dialog);
  click("Start tuning");
  EXPECT_EQ(chosen.value().options.sweeps.at(0).values.size(), 3);
}

TEST_F(TuningWindow, ARecordedSearchListsTheWrongAndItsWinnerIsCopiedAndWritten) {
  open(WARPMETER_TEST_DATA "/tuning/planted.json");
  auto* tabs = find<QTabBar>("Views");
  QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(tabs->count() - 2).center());
  window->resize(1280, 720);
  photograph("tuning");
  auto* view = find<SheetView>("Configurations");
  EXPECT_TRUE(eventually([&] { return view->horizontalHeader()->length() <= view->viewport()->width(); }));
  EXPECT_FALSE(session().stale());
  EXPECT_EQ(standing(0), "winner");
  EXPECT_THAT(standing(71), testing::StartsWith("wrong: "));
  const QAbstractItemModel* table = find<SheetView>("Configurations")->model();
  EXPECT_EQ(table->headerData(1, Qt::Horizontal).toString(), "BM");
  EXPECT_EQ(table->index(0, 1).data().toString(), "128");
  click("Copy as flags");
  EXPECT_THAT(QApplication::clipboard()->text().toStdString(), HasSubstr("--set BM=128"));
  click("Write the winner");
  EXPECT_THAT(session().draft().toml().text, HasSubstr("\nBM = 128\n"));
}

class GpuTuningWindow : public TuningWindow {};

TEST_F(GpuTuningWindow, ASearchShowsItsBestSoFarIsCancelledAndGoesOn) {
  WARPMETER_NEEDS_GPU();
  open(WARPMETER_TEST_DATA "/tuning/gemm.toml", true);
  const auto tuning = [&] { return session().state().result ? session().state().result->tuning : std::nullopt; };
  press("Ctrl+Shift+F6");
  type("Values of n", "512, 1024, 2048");
  click("Start afresh");
  click("Start tuning");
  ASSERT_TRUE(eventually([&] { return tuning().has_value(); }));
  session().cancel();
  ASSERT_TRUE(eventually([&] { return !session().busy(); }));
  EXPECT_THAT(label("Tuning headline"), HasSubstr("best so far"));
  photograph("tuning-stopped");
  const std::size_t measured = tuning()->tried.size();
  EXPECT_LT(measured, 72);
  QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  window->activateWindow();
  ASSERT_TRUE(QTest::qWaitForWindowActive(window.get()));
  press("Ctrl+Shift+F6");
  click("Start tuning");
  ASSERT_TRUE(eventually([&] { return !session().busy(); }));
  EXPECT_EQ(tuning()->resumed, measured);
  EXPECT_EQ(tuning()->tried.size(), 72);
  EXPECT_EQ(standing(0), "winner");
  photograph("tuning-done");
}

}  // namespace
}  // namespace warpmeter::gui
