#pragma once

#include <QActionGroup>
#include <array>

#include "model/named_enum.hpp"

namespace warpmeter::gui {

enum class Layout : std::uint8_t { compare, edit, code };
constexpr auto enum_names(Layout) { return spelled("compare", "edit", "code"); }

/// Which layout is on show, and what is folded away in each. It is read from the settings when it is made.
class Layouts : public QObject {
  Q_OBJECT

 public:
  explicit Layouts(QObject* parent);

  /// One for each layout, of which the current one is checked.
  [[nodiscard]] QList<QAction*> actions() const { return actions_.actions(); }
  [[nodiscard]] QAction* library_action() { return &library_; }

  [[nodiscard]] Layout current() const { return current_; }
  [[nodiscard]] bool shows_library() const { return folds().library; }
  [[nodiscard]] bool shows_details() const { return folds().details; }

  void choose(Layout layout);
  /// Both hold for the current layout only.
  void show_library(bool shown);
  void show_details(bool shown);
  void save() const;

 signals:
  void changed();

 private:
  /// True where the part is open.
  struct Folds {
    bool library = false;
    bool details = false;
  };

  void add_action(Layout layout, const QString& text, const QString& purpose, const QList<QKeySequence>& keys);
  [[nodiscard]] Folds& folds() { return folds_.at(static_cast<std::size_t>(current_)); }
  [[nodiscard]] const Folds& folds() const { return folds_.at(static_cast<std::size_t>(current_)); }
  void announce();

  QActionGroup actions_{this};
  QAction library_{"Show the librar&y", this};
  Layout current_ = Layout::compare;
  std::array<Folds, 3> folds_;
};

}  // namespace warpmeter::gui
