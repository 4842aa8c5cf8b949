#include "outputs/outputs_view.hpp"

#include "outputs/distance_chart.hpp"
#include "outputs/element_list.hpp"
#include "sheet/sheet_view.hpp"
#include "style/names.hpp"
#include "style/widgets.hpp"
#include "text/strings.hpp"
#include "view/view_state.hpp"

namespace warpmeter::gui {
namespace {

Sheet sheet_of(const sheets::OutputReview& review) {
  if (review.lines.empty()) return {};
  const std::string& first = review.lines.front().buffer;
  const bool one_buffer =
      !first.empty() && std::ranges::all_of(review.lines, [&](const auto& line) { return line.buffer == first; });
  Sheet sheet{{{{"Variant"}}, {{"Check"}}, {{one_buffer ? qs("Agreement of " + in_quotes(first)) : "Agreement"}}}};
  for (const sheets::OutputLine& line : review.lines) {
    const Tone calm = line.difference ? Tone::plain : Tone::muted;
    sheet.rows.push_back({{.text = qs(line.variant->name), .colour = current_theme().variant(line.variant->ordinal)},
                          {.text = qs(line.status), .tone = line.status == "differs" ? Tone::bad : Tone::muted},
                          {.text = qs(one_buffer || line.buffer.empty() ? line.text : line.buffer + ": " + line.text),
                           .tip = qs(line.remark.empty() ? line.text : line.remark),
                           .tone = line.alarming ? Tone::bad : calm}});
  }
  return sheet;
}

QVBoxLayout* column_in(QWidget* pane) {
  auto* column = new QVBoxLayout(pane);
  column->setContentsMargins({});
  column->setSpacing(4);
  return column;
}

}  // namespace

OutputsView::OutputsView(QWidget* parent)
    : ResultView(parent),
      against_(named(new QComboBox, "Compare outputs against")),
      table_(named(new SheetView, "Output agreement")),
      sentence_(named(plain_label(), "Agreement in full")),
      chart_(named(new DistanceChart, "Histogram of differences")),
      elements_(named(new ElementList, "First differing elements")),
      agreement_pane_(new QWidget),
      elements_pane_(new QWidget),
      grid_(new QGridLayout(this)) {
  setBackgroundRole(QPalette::Base);
  setAutoFillBackground(true);
  lay_out();
  connect(against_, &QComboBox::activated, this, &OutputsView::choose_standard);
  connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &OutputsView::choose_line);
}

void OutputsView::lay_out() {
  against_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  auto* choice = new QHBoxLayout;
  choice->setContentsMargins(8, 0, 0, 0);
  choice->setSpacing(8);
  choice->addWidget(plain_label("Against", true));
  choice->addWidget(against_, 1);
  QVBoxLayout* agreement = column_in(agreement_pane_);
  agreement->addLayout(choice);
  agreement->addWidget(table_, 1);
  sentence_->setWordWrap(true);
  sentence_->setIndent(8);
  agreement->addWidget(sentence_);

  QLabel* title = plain_label("First differing elements");
  title->setFont(ui_font(13, QFont::DemiBold));
  title->setMargin(4);
  QVBoxLayout* elements = column_in(elements_pane_);
  elements->addWidget(title);
  elements->addWidget(elements_);
  elements_pane_->setMinimumWidth(284);
  chart_->setMinimumWidth(200);

  grid_->setContentsMargins(12, 8, 12, 4);
  grid_->setHorizontalSpacing(12);
  grid_->addWidget(agreement_pane_, 0, 0);
  grid_->addWidget(chart_, 0, 1);
  grid_->addWidget(elements_pane_, 0, 2);
  grid_->setColumnStretch(0, 10);
  grid_->setColumnStretch(1, 1);
}

std::unique_ptr<Chart> OutputsView::make_chart() const {
  auto chart = std::make_unique<DistanceChart>();
  chart->choose(choice_);
  return chart;
}

void OutputsView::refresh() {
  const explain::Comparison comparison = state().comparison();
  const sheets::OutputReview review = sheets::review_outputs(state().result.get(), comparison, choice_.against);
  agreement_pane_->setVisible(!review.lines.empty());
  offer_standards(comparison, review.standard);
  lines_.clear();
  for (const sheets::OutputLine& line : review.lines) lines_.push_back({{}, line.variant->name, line.buffer});
  table_->set_sheet(sheet_of(review));
  show_line(review);
}

void OutputsView::offer_standards(const explain::Comparison& comparison, const Variant* standard) {
  // Items are changed in place, so that an open list stays open.
  int count = 0;
  for (const explain::Row& row : comparison.rows) {
    if (row.error()) continue;
    const bool baseline = &row == &comparison.rows[*comparison.baseline];
    const std::string role = row.variant->reference ? " (reference)" : baseline ? " (baseline)" : "";
    if (count == against_->count()) against_->addItem({});
    const QString name = qs(row.variant->name);
    against_->setItemText(count, elided_name(name, variant_names(state()), font(), 230) + qs(role));
    against_->setItemData(count, plain_tip(name), Qt::ToolTipRole);
    against_->setItemIcon(count, swatch(current_theme().variant(row.variant->ordinal)));
    against_->setItemData(count, name);
    if (row.variant == standard) against_->setCurrentIndex(count);
    ++count;
  }
  while (against_->count() > count) against_->removeItem(count);
}

void OutputsView::show_line(const sheets::OutputReview& review) {
  const auto chosen = review.line_for(choice_.variant, choice_.buffer);
  const bool differs = chosen && review.lines[*chosen].difference;
  if (chosen) table_->select_quietly(static_cast<int>(*chosen));
  if (differs) elements_->present(review.lines[*chosen], *review.standard);
  // The table cuts a long sentence short.
  const bool alarming = chosen && review.lines[*chosen].alarming;
  if (alarming) sentence_->setText(qs(review.lines[*chosen].text));
  sentence_->setVisible(alarming);
  elements_pane_->setVisible(differs);
  chart_->choose(choice_);
  chart_->present(state(), current_theme());
}

void OutputsView::choose_standard(int index) {
  choice_.against = against_->itemData(index).toString().toStdString();
  refresh();
}

void OutputsView::choose_line(const QModelIndex& index) {
  if (table_->updating() || !index.isValid()) return;
  const OutputChoice& line = lines_.at(static_cast<std::size_t>(index.row()));
  choice_ = {choice_.against, line.variant, line.buffer};
  show_line(sheets::review_outputs(state().result.get(), state().comparison(), choice_.against));
}

void OutputsView::resizeEvent(QResizeEvent* event) {
  // Beside the editor there is no room for three columns, so the elements go under the table.
  const bool narrow = width() < 920;
  grid_->removeWidget(chart_);
  grid_->removeWidget(elements_pane_);
  grid_->addWidget(chart_, 0, 1, narrow ? 2 : 1, 1);
  grid_->addWidget(elements_pane_, narrow ? 1 : 0, narrow ? 0 : 2);
  // A share of the whole, so that the table stays put when the elements come and go.
  const int table_width = std::min(width() * (narrow ? 62 : 42) / 100, 680);
  agreement_pane_->setMaximumWidth(table_width);
  elements_pane_->setMaximumWidth(narrow ? table_width : 284);
  ResultView::resizeEvent(event);
}

}  // namespace warpmeter::gui
