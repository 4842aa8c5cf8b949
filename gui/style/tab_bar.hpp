#pragma once

#include <QTabBar>

namespace warpmeter::gui {

/// Tabs as plain words, with a line under the current one.
class TabBar : public QTabBar {
 public:
  static constexpr int tab_height = 30;

  explicit TabBar(QWidget* parent = nullptr);

  /// Switch it off while the current tab's page is out of sight. The keyboard's focus shows all the same.
  void set_marks_current(bool marks);

 protected:
  void paintEvent(QPaintEvent* event) override;
  [[nodiscard]] QSize tabSizeHint(int index) const override;
  [[nodiscard]] QSize minimumTabSizeHint(int index) const override;

 private:
  bool marks_current_ = true;
};

/// Tabs drawn as small pills, for the files of an editor.
class FlatTabs : public QTabBar {
 public:
  FlatTabs(const QString& id, const QString& spoken, QWidget* parent = nullptr);

 protected:
  [[nodiscard]] QSize tabSizeHint(int index) const override;
  [[nodiscard]] QSize minimumTabSizeHint(int index) const override;
  void paintEvent(QPaintEvent* event) override;
};

}  // namespace warpmeter::gui
