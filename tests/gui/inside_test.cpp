#include <gmock/gmock.h>

#include <QSpinBox>
#include <QTabBar>

#include "inside/picture_chart.hpp"
#include "style/glossary.hpp"
#include "window_fixture.hpp"

namespace warpmeter::gui {
namespace {

using testing::HasSubstr;

class InsideWindow : public WindowFixture {
 protected:
  const sheets::Picture& left() { return find<PictureChart>("Picture")->pictures().at(0); }
};

TEST_F(InsideWindow, AFindingLeadsToItsPictureAndTheBoxesStepThroughIt) {
  open("transpose");
  window->resize(1280, 720);
  ASSERT_TRUE(eventually([&] { return window->findChild<QAbstractButton*>("Picture") != nullptr; }));
  click("Picture");
  ASSERT_TRUE(eventually([&] { return find<PictureChart>("Picture")->isVisible(); }));
  EXPECT_EQ(left().variant->name, "direct");
  EXPECT_THAT(left().subject, HasSubstr("Line 5: store to “out”"));
  EXPECT_THAT(left().verdict, HasSubstr("32 sectors"));
  photograph("inside-sectors");
  QTest::keyClick(find<QSpinBox>("Traced warp"), Qt::Key_Up);
  QTest::keyClick(find<QSpinBox>("Execution or page"), Qt::Key_Up);
  EXPECT_THAT(left().subject, HasSubstr("block 8,192, warp 4 · execution 2"));
  choose("Left picture's variant", "tile 32 wide");
  choose("Kind of picture", "Threads onto banks");
  EXPECT_EQ(left().verdict, "32 turns, where 1 would do");
  photograph("inside-banks");
  choose("Kind of picture", "What fills an SM");
  EXPECT_THAT(left().verdict, HasSubstr("8 blocks, 100% occupancy"));
  photograph("inside-occupancy");
}

TEST_F(InsideWindow, BesideTheEditorItsBoxesKeepTheirWidths) {
  open("transpose");
  window->resize(1280, 720);
  click("Edit layout");
  ASSERT_TRUE(eventually([&] { return window->findChild<QAbstractButton*>("Picture") != nullptr; }));
  click("Picture");
  for (const char* name : {"Kind of picture", "Traced warp", "Execution or page", "Right picture's access"}) {
    const auto* box = find<QWidget>(name);
    EXPECT_TRUE(eventually([&] { return box->isVisible() && box->width() >= box->sizeHint().width(); })) << name;
  }
  photograph("inside-beside-the-editor");
}

TEST_F(InsideWindow, SteppingToAnotherWarpKeepsTheAccessOnShow) {
  open("reduction");
  auto* const tabs = find<QTabBar>("Views");
  tabs->setCurrentIndex(tabs->count() - 1);
  choose("Kind of picture", "Threads onto banks");
  choose("Left picture's variant", "halves");
  const auto shown = [&] { return left().accesses.at(left().access); };
  auto* const warp = find<QSpinBox>("Traced warp");
  warp->setValue(warp->maximum());
  const std::string access = shown();
  const std::size_t offered = left().accesses.size();
  warp->setValue(1);
  EXPECT_GT(left().accesses.size(), offered);
  EXPECT_EQ(shown(), access);
}

TEST(Glossary, HasEveryTermThatAToolTipAsksForAsPlainText) {
  const QString tips = glossary({"GPU time", "Instructions executed", "Throughput", "Variant", "Baseline", "Verdict",
                                 "Waterfall", "Cut", "Headroom", "Warp", "Sector", "Cache line", "Bank",
                                 "Bank conflict", "Divergence", "SM", "Wave", "Tail", "Occupancy"});
  EXPECT_THAT(tips.toStdString(), HasSubstr("\n\nWarp. A set of 32 threads"));
  EXPECT_FALSE(tips.contains("**"));
  EXPECT_THROW(glossary({"War"}), std::logic_error);
}

}  // namespace
}  // namespace warpmeter::gui
