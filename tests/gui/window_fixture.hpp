#pragma once

#include <gtest/gtest.h>

#include <QAbstractButton>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QSettings>
#include <QTest>

#include "comparison/comparison_chart.hpp"
#include "os/files.hpp"
#include "style/labels.hpp"
#include "support/errors.hpp"
#include "window/main_window.hpp"

namespace warpmeter::gui {

/// The real window on the real worker. Unless a test is for a GPU, the worker is shown none.
class WindowFixture : public testing::Test {
 protected:
  void open(const std::string& target = {}, bool with_gpu = false) {
    std::vector<std::string> worker = client::local_worker();
    if (!with_gpu) worker.insert(worker.begin(), {"env", "CUDA_VISIBLE_DEVICES=-1"});
    window = std::make_unique<MainWindow>(worker);
    window->show();
    // The offscreen platform can lose an activation to a window of the test before, which is still closing.
    ASSERT_TRUE(eventually([&] {
      window->activateWindow();
      return QTest::qWaitForWindowActive(window.get(), 200);
    }));
    window->start(target.empty() ? "three-loops" : target);
    ASSERT_TRUE(eventually([&] { return session().diagnosis() && !session().busy(); }));
    // A result is read in the background, while the first built-in is on show.
    const auto is_read = [&] {
      return (session().builtin().empty() && session().state().result) || !session().problem().empty();
    };
    ASSERT_TRUE(!target.ends_with(".json") || eventually(is_read));
  }

  void TearDown() override {
    window.reset();
    QSettings().clear();
    apply_theme(light_theme());
  }

  template <class Condition>
  static bool eventually(Condition condition) {
    return QTest::qWaitFor(condition, 120000);
  }

  template <class Widget>
  Widget* find(const QString& name) {
    for (QWidget* widget : window->findChildren<QWidget*>(name)) {
      if (auto* found = dynamic_cast<Widget*>(widget)) return found;
    }
    throw std::logic_error("The window has no " + name.toStdString());
  }

  Session& session() { return window->session(); }
  std::vector<double> plotted(std::size_t panel) { return find<ComparisonChart>("Comparison charts")->plotted(panel); }
  std::string line(const QString& name) { return find<LineLabel>(name)->text().toStdString(); }
  std::string label(const QString& name) { return find<QLabel>(name)->text().toStdString(); }
  void press(const char* keys) { QTest::keySequence(window.get(), QKeySequence(keys)); }

  void click(const QString& name) {
    // A layout that was chosen just now has not given its buttons their sizes yet.
    QApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    auto* button = find<QAbstractButton>(name);
    QTest::mouseClick(button, Qt::LeftButton, {}, {8, button->height() / 2});
  }

  void type(const QString& name, const QString& text) {
    auto* field = find<QLineEdit>(name);
    field->selectAll();
    QTest::keyClick(field, Qt::Key_Backspace);
    QTest::keyClicks(field, text);
  }

  void choose(const QString& name, const QString& item) {
    auto* box = find<QComboBox>(name);
    const int wanted = box->findText(item);
    ASSERT_GE(wanted, 0) << item.toStdString();
    for (int steps = wanted - box->currentIndex(); steps != 0; steps += steps > 0 ? -1 : 1)
      QTest::keyClick(box, steps > 0 ? Qt::Key_Down : Qt::Key_Up);
  }

  /// Keeps a picture where WARPMETER_SCREENSHOTS names a folder.
  void photograph(const QString& name, QWidget* dialog = nullptr) {
    QTest::qWait(50);
    if (qEnvironmentVariableIsSet("WARPMETER_SCREENSHOTS"))
      (dialog != nullptr ? dialog : window.get())
          ->grab()
          .save(qEnvironmentVariable("WARPMETER_SCREENSHOTS") + "/" + name + ".png");
  }

  os::ScratchFolder folder;
  std::unique_ptr<MainWindow> window;
};

}  // namespace warpmeter::gui
