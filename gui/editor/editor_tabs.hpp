#pragma once

#include <QWidget>
#include <string>
#include <vector>

#include "document/draft.hpp"
#include "editor/diagnostics.hpp"

class QHBoxLayout;
class QStackedWidget;
class QTabBar;
class QToolButton;

namespace warpmeter::gui {

class CodeEditor;
class FindBar;

/// One editor for each file of the draft, sources first, kept equal to the draft's texts in both directions.
class EditorTabs : public QWidget {
  Q_OBJECT

 public:
  explicit EditorTabs(Draft& draft, QWidget* parent = nullptr);

  /// Their lines refer to the texts of `built`, which may have been edited since.
  /// They replace either the measured costs, or all else.
  void show_diagnostics(const std::vector<Diagnostic>& diagnostics, const Bundle& built, bool costs = false);
  void go_to(const std::string& path, std::uint32_t line);
  /// The file on show, and the line of its cursor.
  [[nodiscard]] std::pair<std::string, std::uint32_t> cursor_place() const;
  /// As a button beside the tabs.
  void add_action(QAction* action);
  void undo_in_toml();
  void redo_in_toml();

 private:
  struct Page {
    std::string path;
    CodeEditor* editor;
  };

  void add_shortcuts();
  void reopen();
  void follow_draft();
  void follow_file_list();
  void add_page(const workflow::DraftFile& file, bool is_toml);
  void show_page(int index);
  void mark_toml_problem();
  void count_problems();
  void go_to_next_problem();

  Draft* draft_;
  std::vector<Page> pages_;  ///< In the order of the tabs; the .toml is last.
  QTabBar* tabs_;
  QStackedWidget* stack_;
  QToolButton* problems_;
  FindBar* find_;
  QHBoxLayout* header_;
  bool following_ = false;  ///< The editors are being changed to match the draft, and must not echo it.
};

}  // namespace warpmeter::gui
