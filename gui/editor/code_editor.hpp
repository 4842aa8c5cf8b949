#pragma once

#include <Qsci/qsciscintilla.h>

#include <string>
#include <vector>

#include "editor/diagnostics.hpp"
#include "editor/lexers.hpp"

namespace warpmeter::gui {

/// The editor of one file, with the compiler's complaints under their lines. Lines count from 1.
class CodeEditor : public QsciScintilla {
  Q_OBJECT

 public:
  CodeEditor(Language language, const std::string& content, QWidget* parent = nullptr);

  [[nodiscard]] std::string content() const;
  /// One step for Undo, which touches only the part that differs and so keeps the caret and the marks elsewhere.
  void change_content(const std::string& content);
  void go_to_line(std::uint32_t line);
  [[nodiscard]] std::uint32_t current_line() const;

  void show_diagnostics(const std::vector<Diagnostic>& diagnostics);
  /// At the lines to which they have moved with the text.
  [[nodiscard]] std::vector<Diagnostic> diagnostics() const;

 signals:
  /// Unlike textChanged, never sent for a half-done replacement or Undo.
  void content_changed();

 protected:
  void changeEvent(QEvent* event) override;
  void showEvent(QShowEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;

 private:
  struct Mark {
    int handle = 0;
    Diagnostic diagnostic;
  };

  void note_modification(int position, int kind);
  void restyle();
  void fit_line_numbers();
  void annotate_marks();

  Language language_;
  std::vector<Mark> marks_;
  bool replacing_ = false;
  bool styled_ = false;  ///< For the present palette.
};

}  // namespace warpmeter::gui
