#include "inside/inside_view.hpp"

#include <QBoxLayout>
#include <QSpinBox>

#include "inside/picture_chart.hpp"
#include "style/choice_box.hpp"

namespace warpmeter::gui {

using sheets::PictureChoice;
using sheets::PictureKind;

InsideView::InsideView(QWidget* parent)
    : ResultView(parent),
      chart_(named(new PictureChart, "Picture")),
      kind_(choice_box("Kind of picture", 17)),
      warp_(named(new QSpinBox, "Traced warp")),
      trip_(named(new QSpinBox, "Execution or page")),
      sides_{make_side(0, "Left"), make_side(1, "Right")} {
  setBackgroundRole(QPalette::Base);
  setAutoFillBackground(true);
  for (const PictureKind kind : all_values<PictureKind>()) kind_->addItem(qs(sheets::picture_title(kind)));
  warp_->setPrefix("Traced warp ");
  warp_->setToolTip("The grid's first warp, one in its middle, and its last");
  auto* controls = new QHBoxLayout;
  for (QWidget* each : std::initializer_list<QWidget*>{kind_, warp_, trip_}) controls->addWidget(each);
  for (const auto& [variant, access] : sides_) {
    controls->addSpacing(12);
    controls->addWidget(variant, 2);
    controls->addWidget(access, 3);
  }
  controls->addStretch();
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(22, 6, 22, 4);
  column->addLayout(controls);
  column->addWidget(chart_, 1);
  connect(kind_, &QComboBox::activated, this, [this](int index) {
    change([=](PictureChoice& choice) {
      choice = {static_cast<PictureKind>(index), choice.variants, choice.lines, {}, choice.warp};
    });
  });
  connect(warp_, &QSpinBox::valueChanged, this,
          [this](int value) { change([=](PictureChoice& choice) { choice.warp = value - 1; }); });
  connect(trip_, &QSpinBox::valueChanged, this,
          [this](int value) { change([=](PictureChoice& choice) { choice.trip = value - 1; }); });
}

InsideView::SideBoxes InsideView::make_side(std::size_t side, const QString& name) {
  const SideBoxes boxes{choice_box(name + " picture's variant", 6), choice_box(name + " picture's access", 8)};
  connect(boxes.variant, &QComboBox::activated, this, [this, side](int index) {
    change([&](PictureChoice& choice) {
      for (std::size_t i = 0; i < chart_->pictures().size(); ++i)
        choice.variants.at(i) = chart_->pictures()[i].variant->name;
      choice.variants.at(side) = state().comparison().rows.at(static_cast<std::size_t>(index)).variant->name;
      choice.accesses.at(side).reset();
    });
  });
  connect(boxes.access, &QComboBox::activated, this, [this, side](int index) {
    change([=](PictureChoice& choice) {
      choice.accesses.at(side) = index;
      choice.trip.reset();
    });
  });
  return boxes;
}

PictureChoice InsideView::choice() const { return chart_->choice(); }

void InsideView::show_picture(PictureChoice choice) {
  if (state().result) subject_ = {state().result->experiment.toml.path, state().group};
  change([&](PictureChoice& own) { own = std::move(choice); });
}

void InsideView::change(const std::function<void(PictureChoice&)>& edit) {
  edit(chart_->choice());
  set_state(state());
}

void InsideView::refresh() {
  if (state().result) {
    const std::pair subject{state().result->experiment.toml.path, state().group};
    if (std::exchange(subject_, subject) != subject) chart_->choice() = {chart_->choice().kind};
  }
  chart_->present(state(), current_theme());
  kind_->setCurrentIndex(static_cast<int>(choice().kind));
  const std::vector<sheets::Picture>& pictures = chart_->pictures();
  QStringList names;
  for (const explain::Row& row : state().comparison().rows) names << qs(row.variant->name);
  for (std::size_t side = 0; side < sides_.size(); ++side) {
    const auto& [variant, access] = sides_.at(side);
    variant->setVisible(side < pictures.size());
    access->setVisible(side < pictures.size() && !pictures[side].accesses.empty());
    if (side >= pictures.size()) continue;
    QStringList accesses;
    for (const std::string& each : pictures[side].accesses) accesses << qs(each);
    set_choices(variant, names, static_cast<int>(names.indexOf(qs(pictures[side].variant->name))));
    set_choices(access, accesses, static_cast<int>(pictures[side].access));
  }
  show_steps(pictures);
}

void InsideView::show_steps(const std::vector<sheets::Picture>& pictures) {
  const auto offer = [](QSpinBox* box, std::size_t count, std::size_t index) {
    const QSignalBlocker quiet(box);
    box->setVisible(count > 0);
    box->setRange(1, std::max(1, static_cast<int>(count)));
    box->setSuffix(QString(" of %1").arg(count));
    box->setValue(static_cast<int>(index) + 1);
  };
  const sheets::Picture none;
  const sheets::Picture& most_warps =
      pictures.empty() ? none : *std::ranges::max_element(pictures, {}, &sheets::Picture::warps);
  const sheets::Picture& most_trips =
      pictures.empty() ? none : *std::ranges::max_element(pictures, {}, &sheets::Picture::trips);
  trip_->setPrefix(choice().kind == PictureKind::paths ? "Page " : "Execution ");
  offer(warp_, most_warps.warps, choice().warp);
  offer(trip_, most_trips.trips, most_trips.trip);
}

}  // namespace warpmeter::gui
