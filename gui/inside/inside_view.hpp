#pragma once

#include "sheets/pictures.hpp"
#include "view/result_view.hpp"

class QBoxLayout;
class QComboBox;
class QSpinBox;

namespace warpmeter::gui {

class PictureChart;

/// The pictures, with the controls that choose one and step through its warps and trips.
class InsideView : public ResultView {
 public:
  explicit InsideView(QWidget* parent = nullptr);

  [[nodiscard]] sheets::PictureChoice choice() const;
  void show_picture(sheets::PictureChoice choice);

 protected:
  void refresh() override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  struct SideBoxes {
    QComboBox* variant;
    QComboBox* access;
  };

  SideBoxes make_side(std::size_t side, const QString& name);
  void change(const std::function<void(sheets::PictureChoice&)>& edit);
  void step_to_warp(std::size_t warp);
  void show_steps(const std::vector<sheets::Picture>& pictures);

  PictureChart* chart_;
  QComboBox* kind_;
  QSpinBox* warp_;
  QSpinBox* trip_;
  QBoxLayout* controls_;
  std::array<SideBoxes, 2> sides_;
  std::pair<std::string, std::string> subject_;  ///< The experiment and the group that the choice is for.
};

}  // namespace warpmeter::gui
