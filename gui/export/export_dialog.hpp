#pragma once

#include <QDialog>

#include "export/figure.hpp"

class QComboBox;
class QLabel;

namespace warpmeter::gui {

class FigureForm;

/// A preview of the figure, beside all that can be chosen for it. It also saves the result as a web page or as data.
class ExportDialog : public QDialog {
  Q_OBJECT

 public:
  /// It refuses to replace any of `inputs`.
  ExportDialog(ViewState state, std::vector<Subject> subjects, QWidget* parent,
               std::vector<std::filesystem::path> inputs = {});

  /// The extension decides: .png, .svg, .pdf, .html, .csv, .json or .md. The dialog says how it went.
  void save(const QString& path);
  void done(int result) override;

 signals:
  /// When the dialog closes, if the style was edited.
  void style_chosen(const warpmeter::FigureStyle& style);

 private:
  [[nodiscard]] Figure figure() const;
  QLayout* make_buttons();
  void restyle();
  void show_preview();
  void copy_figure();
  void choose_and_save(const QString& filters);

  ViewState state_;
  std::vector<Subject> subjects_;
  std::vector<std::filesystem::path> inputs_;
  QComboBox* subject_;
  QComboBox* size_;
  QComboBox* theme_;
  FigureForm* form_;
  QLabel* preview_;
  QLabel* outcome_;
  bool restyled_ = false;
};

}  // namespace warpmeter::gui
