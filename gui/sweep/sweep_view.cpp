#include "sweep/sweep_view.hpp"

#include "style/choice_box.hpp"
#include "sweep/sweep_chart.hpp"

namespace warpmeter::gui {

SweepView::SweepView()
    : measure_(choice_box("Sweep shows", 14)),
      layout_(choice_box("Sweep layout", 20)),
      variant_(choice_box("Variant of the map or the occupancy", 18)),
      logarithmic_(named(new QCheckBox("Log"), "Logarithmic sweep")),
      run_point_(named(new QPushButton("Run this point alone"), "Run this point alone")),
      controls_(new QWidget),
      chart_(named(new SweepChart, "Sweep chart")) {
  measure_->addItems(captions_of<sheets::Measure>());
  run_point_->setShortcut(QKeySequence("Shift+F6"));
  run_point_->setToolTip(
      "A large sweep keeps outputs, all counters and counts for each instruction at its first point only");
  auto* row = new QHBoxLayout(controls_);
  row->setContentsMargins(0, 0, 0, 0);
  for (QComboBox* box : {measure_, layout_, variant_}) {
    row->addWidget(box);
    connect(box, &QComboBox::activated, this, &SweepView::refresh);
  }
  row->addWidget(logarithmic_);
  row->addStretch();
  row->addWidget(run_point_);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(18, 8, 18, 0);
  column->addWidget(controls_);
  column->addWidget(chart_, 1);
  connect(logarithmic_, &QCheckBox::toggled, this, &SweepView::refresh);
  connect(run_point_, &QPushButton::clicked, this, &SweepView::run_point_wanted);
  connect(chart_, &QCustomPlot::mouseRelease, this, [this](const QMouseEvent* event) {
    if (const auto point = chart_->point_at(event->pos())) emit point_chosen(*point);
  });
}

std::unique_ptr<Chart> SweepView::make_chart() const { return std::make_unique<SweepChart>(options()); }

void SweepView::set_can_measure(bool can) { run_point_->setEnabled(can); }

SweepOptions SweepView::options() const {
  SweepOptions options{.measure = static_cast<sheets::Measure>(measure_->currentIndex()),
                       .upward = 1,
                       .row = static_cast<std::size_t>(std::max(0, variant_->currentIndex())),
                       .logarithmic = logarithmic_->isChecked()};
  if (layout_->currentIndex() >= 0)
    std::tie(options.across, options.upward) = layouts_.begin()[layout_->currentIndex()];
  return options;
}

void SweepView::refresh_controls() {
  const std::vector<Axis> axes = state().result ? state().result->axes : std::vector<Axis>{};
  const std::size_t before = std::exchange(layouts_, {}).size();
  QStringList captions;
  for (std::size_t a = 0; a < axes.size(); ++a) {
    for (std::size_t b = a + 1; b < axes.size(); ++b) {
      layouts_.emplace_back(a, b);
      captions << qs("Map of " + axes[a].name + " and " + axes[b].name);
    }
  }
  for (std::size_t a = 0; a < axes.size(); ++a) {
    layouts_.emplace_back(a, std::nullopt);
    captions << qs("Lines over " + axes[a].name);
  }
  set_choices(layout_, captions, before == layouts_.size() ? layout_->currentIndex() : 0);
  QStringList names;
  for (const explain::Row& row : state().comparison().rows) names << qs(row.variant->name);
  set_choices(variant_, names, static_cast<int>(std::max<qsizetype>(0, names.indexOf(variant_->currentText()))));
  const sheets::Measure usual =
      axes.empty() ? sheets::Measure::time : sheets::usual_measure(*state().result, state().group);
  if (std::exchange(usual_, usual) != usual) measure_->setCurrentIndex(static_cast<int>(usual));
  controls_->setVisible(!axes.empty());
  layout_->setVisible(axes.size() > 1);
}

void SweepView::refresh() {
  refresh_controls();
  chart_->set_options(options());
  chart_->present(state(), current_theme());
}

}  // namespace warpmeter::gui
