#pragma once

#include <QWidget>

class QHBoxLayout;
class QTabBar;

namespace warpmeter::gui {

class GlyphButton;
class TabBar;

/// The lower part of a splitter, which folds to its row of tabs. Choosing a tab opens it, and a click on the current
/// tab folds it again.
class Drawer : public QWidget {
  Q_OBJECT

 public:
  /// `id` and `spoken` name its tabs. It starts folded.
  Drawer(const QString& id, const QString& spoken);

  [[nodiscard]] QTabBar& tabs() const;
  [[nodiscard]] bool is_open() const { return open_; }
  void set_open(bool open);
  void open_tab(int index);

 signals:
  void toggled(bool open);

 protected:
  /// What folds away. Call it once.
  void set_body(QWidget* body);
  /// Beside the tabs.
  void add_button(QWidget* button);
  void paintEvent(QPaintEvent* event) override;

 private:
  void show_fold();

  TabBar* tabs_;
  GlyphButton* fold_;
  QHBoxLayout* header_;
  QWidget* body_ = nullptr;
  bool open_ = false;
};

}  // namespace warpmeter::gui
