#include <QScrollBar>
#include <QSplitter>
#include <QTabBar>

#include "editor/code_editor.hpp"
#include "support/altered_runs.hpp"
#include "window_fixture.hpp"

namespace warpmeter::gui {
namespace {

class Layouting : public WindowFixture {
 protected:
  static constexpr QSize projector{1280, 720};

  void open_on_projector(const std::string& target) {
    open(target);
    window->resize(projector);
    QTest::qWait(50);
  }

  bool shown(const QString& name) { return find<QWidget>(name)->isVisible(); }

  void click_view(int index) {
    auto* tabs = find<QTabBar>("Views");
    QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(index).center());
  }

  /// The controls that reach outside their parent, or lie over a sibling. What scrolls may reach below.
  QStringList misplaced() {
    // Each turn of the event loop takes a change of size one layout further.
    for (int turn = 0; turn < 10; ++turn) QTest::qWait(5);
    QStringList names;
    for (const QWidget* widget : window->findChildren<QWidget*>()) {
      if (!widget->isVisible() || widget->accessibleName().isEmpty() || widget->isWindow()) continue;
      const QWidget* parent = widget->parentWidget();
      const QList<QWidget*> siblings = parent->findChildren<QWidget*>(Qt::FindDirectChildrenOnly);
      const bool covered = std::ranges::any_of(siblings, [&](const QWidget* other) {
        return other != widget && other->isVisible() && !other->accessibleName().isEmpty() &&
               other->geometry().intersects(widget->geometry());
      });
      const int right = widget->mapTo(window.get(), widget->rect().topRight()).x();
      if (covered || !parent->rect().contains(widget->geometry()) || right >= window->width())
        names << widget->accessibleName();
    }
    return names;
  }
};

TEST_F(Layouting, OnATallScreenTheFindingsStayNearTheCharts) {
  open("transpose");
  window->resize(3840, 2160);
  ASSERT_TRUE(eventually([&] { return shown("Waterfall") && shown("Finding cards"); }));
  EXPECT_EQ(misplaced(), QStringList());
  EXPECT_LT(find<QWidget>("Finding cards")->y(), 1000);
}

TEST_F(Layouting, BesideTheEditorTheOutputsTableNeedsNoSidewaysScrolling) {
  open_on_projector("transpose");
  click("Edit layout");
  press("Ctrl+4");
  EXPECT_EQ(misplaced(), QStringList());
  EXPECT_TRUE(shown("First differing elements"));
  EXPECT_EQ(find<QAbstractScrollArea>("Output agreement")->horizontalScrollBar()->maximum(), 0);
}

TEST_F(Layouting, CompareComesFirstAndEachLayoutIsOneClickAway) {
  open_on_projector("transpose");
  EXPECT_TRUE(shown("Comparison charts") && shown("Library"));
  EXPECT_TRUE(eventually([&] { return shown("Waterfall") && shown("Finding cards"); }));
  EXPECT_FALSE(shown("Edit view") || shown("Code view") || shown("Sweep view"));

  click("Edit layout");
  QTest::qWait(50);
  auto* editor = find<CodeEditor>("editor:transpose.cu");
  EXPECT_TRUE(editor->hasFocus());
  EXPECT_GE(editor->viewport()->height() / editor->textHeight(0), 30);
  EXPECT_TRUE(shown("Comparison charts") && shown("Waterfall"));
  EXPECT_GT(find<QWidget>("Comparison charts")->mapTo(window.get(), QPoint()).x(), editor->width());

  click("Code layout");
  QTest::qWait(50);
  EXPECT_GT(find<QWidget>("Code view")->height(), 480);
  EXPECT_TRUE(shown("Headline"));
  EXPECT_FALSE(shown("Comparison charts") || shown("Edit view") || shown("Views"));

  press("Ctrl+4");
  EXPECT_TRUE(shown("Outputs view") && shown("Comparison charts"));
}

TEST_F(Layouting, AClickOnATabOpensTheDrawerAndASecondFoldsIt) {
  open_on_projector("three-loops");
  click_view(2);
  ASSERT_TRUE(eventually([&] { return find<QWidget>("Counters view")->height() > 200; }));
  click_view(3);
  EXPECT_TRUE(shown("Roofline view"));
  click_view(3);
  EXPECT_FALSE(shown("Roofline view"));
  EXPECT_TRUE(shown("Finding cards"));
}

TEST_F(Layouting, EachLayoutRemembersItsFolds) {
  open_on_projector("three-loops");
  click("Library button");
  press("Alt+2");
  press("Ctrl+Shift+B");
  press("Ctrl+8");
  click("Fold form_tabs");
  window->close();

  open();
  EXPECT_TRUE(shown("Edit view") && shown("Library") && shown("Build log view") && shown("variants"));
  press("Alt+1");
  EXPECT_FALSE(shown("Library") || shown("Build log view"));
  press("Ctrl+B");
  EXPECT_TRUE(find<QWidget>("Library")->hasFocus());
}

TEST_F(Layouting, TheSettingsOfTheOneLayoutWindowStillOpen) {
  QSplitter old;
  for (int i = 0; i < 2; ++i) old.addWidget(new QWidget);
  old.setSizes({0, 900});
  QSettings settings;
  for (const char* name : {"window/across", "window/down"}) settings.setValue(name, old.saveState());
  settings.setValue("window/view", 8);
  open_on_projector("three-loops");
  EXPECT_TRUE(shown("Comparison charts"));
  EXPECT_GT(find<QWidget>("Library")->width(), 100) << "it was dragged shut, and its button must bring it back";
}

TEST_F(Layouting, NothingIsClippedOnAProjectorWithTwoVariantsOrSixteen) {
  open_on_projector("three-loops");
  for (const std::size_t count : {2, 16}) {
    session().open_result(
        std::make_shared<const Result>(test::with_long_names(test::first_group_of("three-loops"), count)));
    for (const QString layout : {"Compare", "Edit", "Code"}) {
      click(layout + " layout");
      for (const QString library : {"usual", "toggled"}) {
        const QString scene = QString("%1-%2-%3").arg(layout).arg(count).arg(library);
        EXPECT_EQ(misplaced().join(", ").toStdString(), "") << scene.toStdString();
        EXPECT_EQ(window->size(), projector) << scene.toStdString();
        photograph("layout-" + scene);
        click("Library button");
      }
    }
    press("F12");
  }
}

TEST_F(Layouting, EveryViewFitsBesideTheEditorAndItsForms) {
  open_on_projector("occupancy");
  press("Alt+2");
  click("Fold form_tabs");
  for (int i = 0; i < find<QTabBar>("Views")->count(); ++i) {
    click_view(i);
    EXPECT_EQ(misplaced().join(", ").toStdString(), "") << i;
    EXPECT_EQ(window->size(), projector);
    photograph("beside-editor-" + QString::number(i));
  }
}

}  // namespace
}  // namespace warpmeter::gui
