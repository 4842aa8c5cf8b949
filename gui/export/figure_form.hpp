#pragma once

#include <QWidget>
#include <array>

#include "formats/figure_style.hpp"

class QCheckBox;
class QLineEdit;
class QListWidget;
class QSpinBox;

namespace warpmeter::gui {

/// The fields of a figure's style. What the style says of variants in other groups is kept.
class FigureForm : public QWidget {
  Q_OBJECT

 public:
  /// `variants` are those of the group on show, in their own order. `title` is what stands without one of the style's.
  FigureForm(FigureStyle style, std::vector<std::string> variants, const QString& title);

  [[nodiscard]] FigureStyle figure_style() const;

 signals:
  void changed();

 private:
  void lay_out();
  QLayout* make_list_header();
  void show_style();
  void read_variants(FigureStyle& style) const;
  [[nodiscard]] std::vector<FigureStyle::Panel> ticked_panels() const;
  void move_variant(int step);

  FigureStyle given_;
  std::vector<std::string> variants_;
  QLineEdit* title_;
  QListWidget* list_;
  std::array<QCheckBox*, 3> panels_{};
  QSpinBox* width_;
  QSpinBox* height_;
  QSpinBox* font_size_;
  QCheckBox* grey_;
};

}  // namespace warpmeter::gui
