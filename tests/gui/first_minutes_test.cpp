#include <QClipboard>
#include <QDialog>
#include <QMenu>
#include <QMessageBox>
#include <QTimer>

#include "editor/code_editor.hpp"
#include "support/programs.hpp"
#include "text/strings.hpp"
#include "window_fixture.hpp"

namespace warpmeter::gui {
namespace {

using test::says;

constexpr const char* first_try = R"(__global__ void twice(const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 2 * in[i];
}
)";

class FirstMinutes : public WindowFixture {
 protected:
  void start_with_nothing() {
    open();
    window->start({});
  }

  void open_own(bool with_gpu = false) {
    open(folder.put("k.cu", first_try).string(), with_gpu);
    ASSERT_TRUE(settles_with({"# guess"}));
  }

  bool settles_with(std::initializer_list<std::string_view> parts) {
    return eventually([&] { return says(session().draft().toml().text, parts) && !session().busy(); });
  }

  CodeEditor* editor() { return find<CodeEditor>("editor:k.cu"); }

  void replace(const QString& from, const QString& to) {
    ASSERT_TRUE(editor()->findFirst(from, false, true, false, true));
    QTest::keyClicks(editor(), to);
  }

  /// Does `action`, which opens a modal dialog, and answers that.
  void answering(const std::function<void()>& action, const std::function<void(QDialog&)>& answer) {
    QTimer::singleShot(0, window.get(), [&] { answer(*qobject_cast<QDialog*>(QApplication::activeModalWidget())); });
    action();
    window->activateWindow();
    ASSERT_TRUE(QTest::qWaitForWindowActive(window.get()));
  }

  std::string told_by(const std::function<void()>& action) {
    QString text;
    answering(action, [&](QDialog& dialog) {
      const auto& box = dynamic_cast<QMessageBox&>(dialog);
      text = box.text() + box.informativeText();
      dialog.reject();
    });
    return text.toStdString();
  }
};

TEST_F(FirstMinutes, TheStartPageStandsAboveTheChartsAndTakesAPastedKernel) {
  start_with_nothing();
  EXPECT_TRUE(find<QWidget>("Start page")->isVisible() && find<QWidget>("Comparison charts")->isVisible());
  EXPECT_FALSE(find<QWidget>("Run a program")->isEnabled());
  photograph("start");
  QApplication::clipboard()->setText(first_try);
  for (int i = 0; i < 2; ++i) QTest::keyClick(window->focusWidget(), Qt::Key_Tab);
  QTest::keyClick(window->focusWidget(), Qt::Key_Space);
  ASSERT_TRUE(settles_with({"kernel = \"twice\""}));
  EXPECT_TRUE(find<QWidget>("Edit view")->isVisible());
  EXPECT_FALSE(find<QWidget>("Start page")->isVisible());
  press("Alt+Home");
  EXPECT_TRUE(find<QWidget>("Start page")->isVisible());
}

TEST_F(FirstMinutes, TheStartPagePresentsALesson) {
  start_with_nothing();
  auto* menu = find<QMenu>("Lessons");
  QTimer::singleShot(0, menu, [menu] {
    for (const Qt::Key key : {Qt::Key_Down, Qt::Key_Down, Qt::Key_Return}) QTest::keyClick(menu, key);
  });
  click("Take a lesson");
  EXPECT_EQ(session().builtin(), "conditional-atomic");
  EXPECT_TRUE(find<QWidget>("Presenter")->isVisible());
}

TEST_F(FirstMinutes, ATypedKernelBecomesAVariantAfterAPause) {
  open_own();
  editor()->go_to_line(5);
  QTest::keyClicks(editor(), "__global__ void add(float* out, float step) { out[threadIdx.x] += step; }");
  ASSERT_TRUE(settles_with({"kernel = \"add\"", "step = 0.5"}));
  EXPECT_TRUE(says(label("Banner"), {"“add” is now a variant"}));
  photograph("new-kernel");
  click("undo_form");
  EXPECT_FALSE(contains(session().draft().toml().text, "step"));
}

TEST_F(FirstMinutes, ARivalIsOneActionAwayAndFollowsItsNewNameAndSignature) {
  open_own();
  click("Duplicate as rival");
  EXPECT_EQ(editor()->current_line(), 6);
  replace("twice_2(", "scaled(float factor, ");
  press("F7");
  ASSERT_TRUE(eventually([&] { return !session().busy() && !session().stale(); }));
  const Result& result = *session().state().result;
  ASSERT_EQ(result.variants.size(), 2);
  EXPECT_EQ(result.variants[1].name, "scaled");
  EXPECT_EQ(result.variants[1].code->parameters.size(), 4);
  EXPECT_TRUE(result.experiment.parsed.setup.args.contains("factor"));
}

TEST_F(FirstMinutes, TheEqualCommandHasWhatWasChosenAndNeedsSavedFiles) {
  open();
  type("Block", "32x8");
  choose("Baseline", "10 in body");
  press("F8");
  window->findChild<QAction*>("timer:events")->trigger();
  answering([&] { window->findChild<QAction*>("output_check")->trigger(); }, [&](QDialog&) { type("rtol", "1e-3\r"); });
  press("Ctrl+Alt+C");
  EXPECT_EQ(
      QApplication::clipboard()->text().toStdString(),
      "warpmeter-cli run three-loops --block 32x8 --cache warm --timer events --rtol 0.001 --baseline '10 in body'");

  open_own();
  press("Ctrl+Alt+C");
  EXPECT_TRUE(QApplication::clipboard()->text().endsWith("/k.cu"));
  replace("2 *", "3 *");
  EXPECT_TRUE(says(told_by([&] { press("Ctrl+Alt+C"); }), {"Save"}));
}

TEST_F(FirstMinutes, TheSetUpIsReportedAsByDoctor) {
  open();
  EXPECT_TRUE(says(told_by([&] { window->findChild<QAction*>("doctor")->trigger(); }), {"cannot measure", "driver"}));
}

TEST_F(FirstMinutes, WhateverTakesTheKeyboardHasANameToSpeak) {
  start_with_nothing();
  for (const QWidget* widget : window->findChildren<QWidget*>()) {
    const auto* button = qobject_cast<const QAbstractButton*>(widget);
    const bool is_part = widget->parentWidget()->inherits("QTabBar") || widget->window() != window.get() ||
                         widget->focusProxy() != nullptr;
    if (is_part || (widget->focusPolicy() & Qt::TabFocus) == 0 || (button != nullptr && !button->text().isEmpty()))
      continue;
    EXPECT_FALSE(widget->accessibleName().isEmpty())
        << widget->metaObject()->className() << " in " << widget->parentWidget()->objectName().toStdString();
  }
}

using GpuFirstMinutes = FirstMinutes;

TEST_F(GpuFirstMinutes, RunMeasuresAKernelThatWasJustAdded) {
  WARPMETER_NEEDS_GPU();
  open_own(true);
  editor()->append(QString(first_try).replace("twice(", "added(float factor, ").replace("2 * in[i]", "in[i] + in[i]"));
  press("F5");
  ASSERT_TRUE(eventually([&] { return !session().busy(); }));
  ASSERT_EQ(session().origin(), Origin::measured) << session().problem();
  const explain::Comparison comparison = session().state().comparison();
  ASSERT_EQ(comparison.rows.size(), 2);
  EXPECT_TRUE(comparison.rows[1].figures.time_ns);
  EXPECT_FALSE(comparison.rows[1].output.is_wrong() || session().stale());
}

}  // namespace
}  // namespace warpmeter::gui
