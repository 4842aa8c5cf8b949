#pragma once

#include <QDialog>

#include "model/experiment.hpp"

class QLineEdit;
class QPlainTextEdit;

namespace warpmeter::gui {

class Notice;

/// Asks for the commands of a program to capture, their folder, and a filter for kernels.
class ProgramDialog : public QDialog {
  Q_OBJECT

 public:
  /// `place` is the GPU's machine; empty for this one.
  ProgramDialog(const ProgramSpec& program, const std::string& place, QWidget* parent);

  void accept() override;

 signals:
  void chosen(const warpmeter::ProgramSpec& program);

 private:
  /// Throws InputError.
  [[nodiscard]] ProgramSpec typed() const;

  bool remote_;
  QPlainTextEdit* commands_;
  QLineEdit* folder_;
  QLineEdit* kernel_;
  Notice* problem_;
};

}  // namespace warpmeter::gui
