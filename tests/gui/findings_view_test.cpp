#include <QMessageBox>
#include <QTimer>

#include "support/programs.hpp"
#include "text/strings.hpp"
#include "window_fixture.hpp"

namespace warpmeter::gui {
namespace {

using test::says;

class FindingCards : public WindowFixture {
 protected:
  QWidget* card(const QString& id) {
    QWidget* found = nullptr;
    EXPECT_TRUE(
        eventually([&] { return (found = find<QWidget>("Finding cards")->findChild<QWidget*>(id)) != nullptr; }));
    return found;
  }

  void follow(const QString& id, const QString& link) {
    // A card from before the counts may still be on show, without its links.
    QAbstractButton* button = nullptr;
    ASSERT_TRUE(eventually([&] { return (button = card(id)->findChild<QAbstractButton*>(link)) != nullptr; }));
    QTest::mouseClick(button, Qt::LeftButton);
    QTest::qWait(30);
  }

  /// Presses Run, and answers the question that follows. Returns its text.
  std::string run_and_answer(const QString& button) {
    std::string question;
    QTimer poll;
    QObject::connect(&poll, &QTimer::timeout, [&] {
      auto* box = window->findChild<QMessageBox*>();
      if (box == nullptr) return;
      question = box->text().toStdString();
      box->findChild<QAbstractButton*>(button)->click();
    });
    poll.start(10);
    window->findChild<QAction*>("Run")->trigger();
    return question;
  }

  bool measured() {
    return eventually(
        [&] { return !session().busy() && (session().origin() == Origin::measured || !session().problem().empty()); });
  }
};

TEST_F(FindingCards, ARecordingShowsItsCauseInTheHeadlineAndOnCards) {
  open("three-loops");
  ASSERT_NE(card("unequal-work"), nullptr);
  EXPECT_TRUE(says(line("Headline"), {"because “1 in body” does"}));
  press("Ctrl+G");
  follow("loop-overhead", "Details");
  EXPECT_TRUE(find<QWidget>("Findings view")->isVisible());
  EXPECT_NE(find<QWidget>("Findings view")->findChild<QWidget*>("loop-overhead"), nullptr);
  follow("loop-overhead", "Show in code");
  EXPECT_TRUE(find<QWidget>("Code view")->isVisible());
}

TEST_F(FindingCards, WithoutAGpuATestIsOfferedAndOff) {
  open("slow-float");
  session().set_group("debug build");
  const auto* button = card("debug-build")->findChild<QAbstractButton*>("Test this");
  EXPECT_FALSE(button->isEnabled());
  EXPECT_TRUE(says(button->toolTip().toStdString(), {"without -G", "needs a GPU"}));
}

using GpuFindingCards = FindingCards;

TEST_F(GpuFindingCards, AProgramRunsOnlyAfterConsentAndItsFindingCanBeTested) {
  WARPMETER_NEEDS_GPU();
  const std::string mark = (folder.path() / "ran").string();
  const std::string source = replaced(os::read_file(WARPMETER_TEST_DATA "/cases/10-fma-contraction.cu"),
                                      "cudaDeviceReset();", R"(cudaDeviceReset(); fopen("ran", "w");)");
  open(folder.put("cross.cu", source).string(), true);
  ASSERT_TRUE(eventually([&] { return contains(session().draft().toml().text, "# guess") && !session().busy(); }));
  EXPECT_TRUE(says(run_and_answer("cancel"), {"run its main()", "host code"}));
  EXPECT_FALSE(session().busy() || std::filesystem::exists(mark));

  run_and_answer("capture");
  ASSERT_TRUE(measured());
  EXPECT_TRUE(std::filesystem::exists(mark));
  EXPECT_TRUE(says(session().state().result->program_output, {"rounded  0"}));
  EXPECT_EQ(session().state().result->variants.size(), 3);
  EXPECT_FALSE(session().stale() || session().draft().modified());
  click("Compare layout");
  follow("outputs-differ", "Test this");
  ASSERT_TRUE(eventually([&] {
    return !session().busy() && card("outputs-differ")->findChild<QLabel*>("Kind")->text().startsWith("CONFIRMED");
  }));
  photograph("tested");
}

TEST_F(GpuFindingCards, EverySampleFileEndsInChartsAndFindings) {
  WARPMETER_NEEDS_GPU();
  open({}, true);
  for (const auto& [file, id] : {std::pair{"01-dead-code", "work-removed"},
                                 {"02-double-literal", "fp64"},
                                 {"05-local-array", "local-memory"},
                                 {"07-transpose-banks", "bank-conflicts"},
                                 {"13-constant-lut", "constant-cache"},
                                 {"14-reduction-ladder", "atomics"},
                                 {"16-timing-traps", "same-code"}}) {
    session().draft().open_file(std::string(WARPMETER_TEST_DATA "/cases/") + file + ".cu");
    ASSERT_TRUE(eventually([&] { return contains(session().draft().toml().text, "# guess") && !session().busy(); }))
        << file;
    run_and_answer("capture");
    ASSERT_TRUE(measured()) << file;
    ASSERT_EQ(session().problem(), "") << file;
    EXPECT_THAT(plotted(0), testing::Each(testing::Gt(0))) << file;
    // Beside the editor there is room for two cards only.
    click("Compare layout");
    ASSERT_NE(card(id), nullptr) << file;
    photograph(file);
  }
}

}  // namespace
}  // namespace warpmeter::gui
