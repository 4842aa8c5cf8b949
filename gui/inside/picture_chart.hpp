#pragma once

#include "export/figure.hpp"
#include "sheets/pictures.hpp"
#include "view/chart.hpp"

namespace warpmeter::gui {

/// A picture of the GPU's inside, for two variants side by side.
class PictureChart : public Chart {
 public:
  explicit PictureChart(sheets::PictureChoice choice = {}) : choice_(std::move(choice)) {}

  /// A change shows at the next present().
  [[nodiscard]] sheets::PictureChoice& choice() { return choice_; }
  /// They point into the state's result.
  [[nodiscard]] const std::vector<sheets::Picture>& pictures() const { return pictures_; }

 protected:
  void populate() override;
  [[nodiscard]] QString tip_at(QPoint position) const override;

 private:
  void paint_sides(QPainter& painter) const;

  sheets::PictureChoice choice_;
  std::vector<sheets::Picture> pictures_;
};

Subject picture_subject(const QString& name, const std::function<sheets::PictureChoice()>& choice);

}  // namespace warpmeter::gui
