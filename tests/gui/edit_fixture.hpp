#pragma once

#include <gtest/gtest.h>

#include <QAbstractButton>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QTabBar>
#include <QTest>
#include <stdexcept>

#include "document/draft.hpp"
#include "editor/code_editor.hpp"
#include "editor/edit_panel.hpp"
#include "formats/bundle_file.hpp"
#include "style/drawer.hpp"

namespace warpmeter::gui {

/// The real panel, shown, on a new experiment.
class EditFixture : public ::testing::Test {
 protected:
  void SetUp() override {
    draft.start_new();
    panel.resize(560, 700);
    panel.forms().set_open(true);
    panel.show();
    panel.activateWindow();
    ASSERT_TRUE(QTest::qWaitForWindowActive(&panel));
  }

  template <class Widget>
  Widget* find(const QString& id) {
    auto* widget = panel.findChild<Widget*>(id);
    if (widget == nullptr) throw std::logic_error("The panel has no " + id.toStdString());
    return widget;
  }

  CodeEditor* editor(const QString& file) { return find<CodeEditor>("editor:" + file); }
  QString label(const QString& id) { return find<QLabel>(id)->text(); }
  Experiment experiment() { return draft.bundle().parsed; }

  void click(const QString& id) {
    auto* button = find<QAbstractButton>(id);
    ASSERT_TRUE(button->isVisible()) << id.toStdString();
    QTest::mouseClick(button, Qt::LeftButton, {}, {8, button->height() / 2});
  }

  void click_tab(const QString& id, int index) {
    auto* tabs = find<QTabBar>(id);
    // A click on the current form's tab would fold the forms.
    if (index != tabs->currentIndex()) QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(index).center());
  }

  /// Row 0 is "All variants".
  void click_row(int row) {
    auto* list = find<QListWidget>("variants");
    QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualItemRect(list->item(row)).center());
  }

  /// Replaces the field's text, and stays in it.
  QLineEdit* type(const QString& id, const QString& text) {
    auto* field = find<QLineEdit>(id);
    EXPECT_TRUE(field->isVisible()) << id.toStdString();
    field->setFocus();
    field->selectAll();
    QTest::keyClick(field, Qt::Key_Backspace);
    QTest::keyClicks(field, text);
    return field;
  }

  void enter(const QString& id, const QString& text) { QTest::keyClick(type(id, text), Qt::Key_Return); }

  Draft draft;
  EditPanel panel{draft};
};

}  // namespace warpmeter::gui
