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
      controls_(new QHBoxLayout),
      sides_{make_side(0, "Left"), make_side(1, "Right")} {
  setBackgroundRole(QPalette::Base);
  setAutoFillBackground(true);
  for (const PictureKind kind : all_values<PictureKind>()) kind_->addItem(qs(sheets::picture_title(kind)));
  warp_->setPrefix("Traced warp ");
  warp_->setToolTip("The grid's first warp, one in its middle, and its last");
  auto* steps = new QHBoxLayout;
  for (QWidget* each : std::initializer_list<QWidget*>{kind_, warp_, trip_}) steps->addWidget(each);
  steps->addStretch();
  auto* sides = new QHBoxLayout;
  for (const auto& [variant, access] : sides_) {
    if (sides->count() > 0) sides->addSpacing(12);
    sides->addWidget(variant, 2);
    sides->addWidget(access, 3);
  }
  controls_->addLayout(steps);
  controls_->addLayout(sides, 1);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(22, 6, 22, 4);
  column->addLayout(controls_);
  column->addWidget(chart_, 1);
  connect(kind_, &QComboBox::activated, this, [this](int index) {
    change([=](PictureChoice& choice) {
      choice = {static_cast<PictureKind>(index), choice.variants, choice.lines, {}, choice.warp};
    });
  });
  connect(warp_, &QSpinBox::valueChanged, this,
          [this](int value) { step_to_warp(static_cast<std::size_t>(value - 1)); });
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

void InsideView::resizeEvent(QResizeEvent* event) {
  constexpr int one_row = 1000;
  controls_->setDirection(width() < one_row ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
  ResultView::resizeEvent(event);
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

// Another warp may make other accesses, so the one on show is found again by its name.
void InsideView::step_to_warp(std::size_t warp) {
  const std::vector<sheets::Picture> before = chart_->pictures();
  change([=](PictureChoice& choice) { choice.warp = warp; });
  change([&](PictureChoice& choice) {
    for (std::size_t side = 0; side < before.size(); ++side) {
      if (before[side].accesses.empty()) continue;
      const std::vector<std::string>& names = chart_->pictures().at(side).accesses;
      const auto same = std::ranges::find(names, before[side].accesses[before[side].access]);
      choice.accesses.at(side) = same == names.end() ? std::nullopt : std::optional(same - names.begin());
    }
  });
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
