#include "comparison/comparison_view.hpp"

#include "comparison/comparison_chart.hpp"
#include "comparison/waterfall_chart.hpp"
#include "explain/wording.hpp"
#include "sheets/caveats.hpp"
#include "style/choice_box.hpp"
#include "style/labels.hpp"
#include "style/names.hpp"
#include "style/tab_bar.hpp"
#include "text/strings.hpp"
#include "view/view_state.hpp"

namespace warpmeter::gui {
namespace {

QScrollArea* scrolled(QWidget* gaps, QWidget* chart, QWidget* waterfall, QWidget* cards) {
  auto* content = new QWidget;
  content->setBackgroundRole(QPalette::Base);
  auto* column = new QVBoxLayout(content);
  column->setContentsMargins(22, 5, 22, 0);
  column->setSpacing(0);
  column->addWidget(gaps);
  column->addWidget(chart);
  column->addWidget(waterfall);
  column->addWidget(cards);
  column->addStretch();
  auto* area = named(new QScrollArea, "Charts and findings");
  area->setFrameShape(QFrame::NoFrame);
  area->setWidgetResizable(true);
  area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  area->setWidget(content);
  return area;
}

/// The charts share the spare height by what each can use, so that the first has its rows of two lines.
/// On a tall screen, what neither can use stays below the cards.
void want_height(QWidget& chart, int least, int wanted, int most) {
  chart.setMinimumHeight(least);
  chart.setMaximumHeight(std::max(least, most));
  static_cast<QBoxLayout*>(chart.parentWidget()->layout())->setStretchFactor(&chart, wanted);
}

}  // namespace

ComparisonView::ComparisonView(QWidget* cards)
    : headline_(named(new LineLabel(ui_font(21, QFont::Bold)), "Headline")),
      conditions_(named(new LineLabel(ui_font(12), true), "Conditions")),
      reason_(named(new LineLabel(ui_font(12), true), "Group reason")),
      group_tabs_(named(new TabBar, "Group")),
      point_(choice_box("Point of the sweep", 20)),
      scale_(choice_box("Scale", 15)),
      throughput_(choice_box("Throughput in", 15)),
      logarithmic_(named(new QCheckBox("Log"), "Logarithmic")),
      chart_(named(new ComparisonChart, "Comparison charts")),
      waterfall_(named(new WaterfallChart, "Waterfall")),
      gaps_(named(plain_label(), "Missing figures")),
      cards_(cards),
      body_(scrolled(gaps_, chart_, waterfall_, cards)) {
  setBackgroundRole(QPalette::Base);
  setAutoFillBackground(true);
  headline_->setFixedHeight(2 * QFontMetrics(ui_font(15, QFont::Bold)).height());
  waterfall_->hide();
  gaps_->setWordWrap(true);
  gaps_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  gaps_->setContentsMargins(0, 0, 0, 6);
  auto* heading = new QVBoxLayout;
  heading->setContentsMargins(22, 4, 22, 0);
  heading->setSpacing(1);
  heading->addWidget(headline_);
  heading->addWidget(conditions_);
  heading->addWidget(reason_);
  heading->addLayout(make_controls());
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(3);
  column->addLayout(heading);
  column->addWidget(body_, 1);
}

QLayout* ComparisonView::make_controls() {
  scale_->addItems(captions_of<sheets::Scale>());
  throughput_->addItems(QStringList{"Throughput: auto"} + captions_of<sheets::Throughput>());
  for (QComboBox* box : {point_, scale_, throughput_}) box->setMinimumWidth(90);
  for (QComboBox* box : {scale_, throughput_})
    connect(box, &QComboBox::currentIndexChanged, this, &ComparisonView::refresh);
  connect(logarithmic_, &QCheckBox::toggled, this, &ComparisonView::refresh);
  connect(point_, &QComboBox::activated, this,
          [this](int index) { emit point_chosen(static_cast<std::size_t>(index)); });
  connect(group_tabs_, &QTabBar::currentChanged, this,
          [this](int index) { emit group_chosen(std::string(groups_.begin()[index])); });
  auto* row = new QHBoxLayout;
  row->setSpacing(8);
  row->addWidget(group_tabs_);
  row->addStretch();
  for (QWidget* control : std::initializer_list<QWidget*>{point_, scale_, throughput_, logarithmic_})
    row->addWidget(control);
  return row;
}

sheets::PanelOptions ComparisonView::options() const {
  const int kind = throughput_->currentIndex() - 1;
  return {static_cast<sheets::Scale>(scale_->currentIndex()), logarithmic_->isChecked(),
          kind < 0 ? std::nullopt : std::optional(static_cast<sheets::Throughput>(kind))};
}

void ComparisonView::set_title(const QString& title) {
  if (std::exchange(title_, title) != title) refresh();
}

void ComparisonView::set_extent(Extent extent) {
  if (std::exchange(extent_, extent) == extent) return;
  const bool heading = extent == Extent::heading;
  for (QWidget* part : std::initializer_list<QWidget*>{body_, scale_, throughput_, logarithmic_})
    part->setHidden(heading);
  waterfall_->setVisible(has_waterfall_ && extent == Extent::all);
  cards_->setVisible(extent == Extent::all);
  setSizePolicy(QSizePolicy::Preferred, heading ? QSizePolicy::Fixed : QSizePolicy::Preferred);
}

void ComparisonView::set_stale(bool stale) {
  chart_->set_faded(stale);
  waterfall_->set_faded(stale);
}

void ComparisonView::set_waterfall(const sheets::WaterfallSheet& sheet) {
  has_waterfall_ = !sheet.bars.empty();
  waterfall_->setVisible(has_waterfall_ && extent_ == Extent::all);
  const int least = WaterfallChart::least_height(sheet.bars.size());
  want_height(*waterfall_, least, least, WaterfallChart::roomy_height(sheet.bars.size()));
  waterfall_->set_sheet(sheet);
  waterfall_->present({}, current_theme());
}

void ComparisonView::next_group() {
  if (group_tabs_->count() > 0) group_tabs_->setCurrentIndex((group_tabs_->currentIndex() + 1) % group_tabs_->count());
}

void ComparisonView::next_scale() { scale_->setCurrentIndex((scale_->currentIndex() + 1) % scale_->count()); }

void ComparisonView::next_throughput() {
  throughput_->setCurrentIndex((throughput_->currentIndex() + 1) % throughput_->count());
}

void ComparisonView::step_point(int by) {
  if (point_->count() > 0)
    emit point_chosen(static_cast<std::size_t>((point_->currentIndex() + by + point_->count()) % point_->count()));
}

void ComparisonView::toggle_logarithmic() { logarithmic_->toggle(); }

void ComparisonView::refresh_controls() {
  const Result* result = state().result.get();
  const QSignalBlocker quiet(group_tabs_);
  const std::vector<std::string> groups = result != nullptr ? groups_of(*result) : std::vector<std::string>{};
  if (std::exchange(groups_, groups) != groups) {
    while (group_tabs_->count() > 0) group_tabs_->removeTab(0);
    const QString unnamed = groups.empty() || groups.front().empty() ? "variants" : "other variants";
    for (const std::string& group : groups) group_tabs_->addTab(group.empty() ? unnamed : plain_caption(qs(group)));
  }
  group_tabs_->setCurrentIndex(static_cast<int>(std::ranges::find(groups, state().group) - groups.begin()));
  group_tabs_->setVisible(groups.size() > 1);
  const QStringList points = point_labels(result);
  set_choices(point_, points, static_cast<int>(state().point));
  point_->setVisible(!points.isEmpty());
}

void ComparisonView::set_explained_headline(const QString& headline) {
  explained_ = headline;
  const explain::Comparison comparison = state().comparison();
  unexplained_ = qs(explain::headline(comparison, state().choices.tolerance));
  refresh_headline(comparison);
}

void ComparisonView::refresh_headline(const explain::Comparison& comparison) {
  const QString gap = state().result ? qs(explain::headline(comparison, state().choices.tolerance)) : "";
  const QString headline = gap == unexplained_ ? explained_ : gap;
  headline_->set_text(gap.isEmpty() ? title_ : with_short_names(headline, variant_names(state())));
}

void ComparisonView::refresh() {
  refresh_controls();
  const Result* result = state().result.get();
  const explain::Comparison comparison = state().comparison();
  refresh_headline(comparison);
  conditions_->set_text(result != nullptr ? qs(explain::conditions_text(*result, comparison)) : "");
  reason_->set_text(qs(comparison.reason));
  reason_->setVisible(!comparison.reason.empty());
  gaps_->setText(result != nullptr ? qs(joined(sheets::gaps_in(*result, comparison), "\n")) : "");
  gaps_->setVisible(!gaps_->text().isEmpty());
  QPalette colours;
  colours.setColor(QPalette::Text, current_theme().warning);
  gaps_->setPalette(colours);
  want_height(*chart_, ComparisonChart::least_height(comparison.rows.size()),
              ComparisonChart::least_height(2 * comparison.rows.size()),
              comparison.rows.empty() ? QWIDGETSIZE_MAX : ComparisonChart::roomy_height(comparison.rows.size()));
  chart_->set_options(options());
  chart_->present(state(), current_theme());
  if (has_waterfall_) waterfall_->present({}, current_theme());
}

}  // namespace warpmeter::gui
