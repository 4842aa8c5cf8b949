#pragma once

#include <QDialog>

#include "export/figure.hpp"

class QComboBox;
class QLabel;

namespace warpmeter::gui {

/// A preview of the figure, with the choice of chart, size and theme. It also saves the result as data.
class ExportDialog : public QDialog {
  Q_OBJECT

 public:
  /// It refuses to replace any of `inputs`.
  ExportDialog(ViewState state, std::vector<Subject> subjects, QWidget* parent,
               std::vector<std::filesystem::path> inputs = {});

  /// The extension decides: .png, .svg, .pdf, .html, .csv, .json or .md. The dialog says how it went.
  void save(const QString& path);

 private:
  [[nodiscard]] Figure figure() const;
  QLayout* make_buttons();
  void show_preview();
  void choose_and_save(const QString& filters);

  ViewState state_;
  std::vector<Subject> subjects_;
  std::vector<std::filesystem::path> inputs_;
  QComboBox* subject_;
  QComboBox* size_;
  QComboBox* theme_;
  QLabel* preview_;
  QLabel* outcome_;
};

}  // namespace warpmeter::gui
