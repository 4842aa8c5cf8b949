#include "tune/tuning_view.hpp"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QPushButton>
#include <ranges>

#include "report/tuning.hpp"
#include "sheet/sheet_view.hpp"
#include "style/theme.hpp"
#include "style/widgets.hpp"
#include "text/strings.hpp"

namespace warpmeter::gui {
namespace {

/// A name would be cut off, so each axis gets a column in its place. So does the variant, if there are several.
report::Table with_axes_apart(const report::RankedTable& ranked) {
  std::set<std::string> axes;
  std::set<std::string> variants;
  for (const Tried* tried : ranked.tried) {
    variants.insert(tried->configuration.of.name);
    for (const std::string& axis : std::views::keys(tried->configuration.choice)) axes.insert(axis);
  }
  report::Table table{{{"Variant"}}};
  for (const std::string& axis : axes) table.columns.push_back({axis, true});
  table.columns.insert(table.columns.end(), ranked.table.columns.begin() + 1, ranked.table.columns.end());
  for (std::size_t i = 0; i < ranked.tried.size(); ++i) {
    const auto& [of, choice] = ranked.tried[i]->configuration;
    std::vector<std::string>& row = table.rows.emplace_back(1, variants.size() > 1 ? of.name : "");
    for (const std::string& axis : axes) row.push_back(choice.contains(axis) ? choice.at(axis) : "");
    row.insert(row.end(), ranked.table.rows[i].begin() + 1, ranked.table.rows[i].end());
  }
  table.drop_empty_columns();
  return table;
}

Sheet ranked_sheet(const report::RankedTable& ranked, std::size_t point) {
  constexpr int longest_reason = 48;
  if (ranked.tried.empty()) return {};
  Sheet sheet = plain_sheet(with_axes_apart(ranked));
  for (std::size_t i = 0; i < sheet.rows.size(); ++i) {
    SheetCell& standing = sheet.rows[i].back();
    const Standing kind = ranked.tried[i]->scores[point].standing;
    if (kind == Standing::agrees) {
      standing.tone = i == 0 ? Tone::good : Tone::plain;
      continue;
    }
    for (SheetCell& cell : sheet.rows[i]) cell.tone = kind == Standing::differs ? Tone::bad : Tone::muted;
    standing.tip = standing.text;
    if (standing.text.size() > longest_reason) standing.text = standing.text.left(longest_reason) + "…";
  }
  return sheet;
}

}  // namespace

TuningView::TuningView(QWidget* parent)
    : ResultView(parent),
      headline_(named(plain_label(), "Tuning headline")),
      notes_(named(plain_label({}, true), "Tuning notes")),
      table_(named(new SheetView, "Configurations")),
      write_(named(new QPushButton("Write the winner"), "Write the winner")),
      copy_(named(new QPushButton("Copy as flags"), "Copy as flags")) {
  setBackgroundRole(QPalette::Base);
  setAutoFillBackground(true);
  notes_->setFont(ui_font(12));
  notes_->setAlignment(Qt::AlignTop);
  write_->setToolTip("Makes the winner's values the experiment's own");
  auto* buttons = new QHBoxLayout;
  buttons->addWidget(write_);
  buttons->addWidget(copy_);
  auto* words = new QVBoxLayout;
  for (QLabel* label : {headline_, notes_}) {
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    words->addWidget(label, label == notes_ ? 1 : 0);
  }
  notes_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
  words->addLayout(buttons);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(22, 6, 12, 6);
  row->addLayout(words, 2);
  row->addWidget(table_, 5);
  connect(write_, &QPushButton::clicked, this, &TuningView::write_wanted);
  connect(copy_, &QPushButton::clicked, this,
          [this] { QApplication::clipboard()->setText(qs(report::winner_flags(*state().result))); });
}

void TuningView::refresh() {
  constexpr std::size_t most_rows = 500;
  const Result* result = state().result && state().result->tuning ? state().result.get() : nullptr;
  for (QWidget* part : std::initializer_list<QWidget*>{headline_, notes_, write_, copy_})
    part->setVisible(result != nullptr);
  if (result == nullptr) {
    table_->set_sheet(
        {}, "Run > Tune… searches tile sizes, blocks and grids for the fastest configuration whose output is right.");
    return;
  }
  const std::size_t point = std::min(state().point, point_count(result->axes) - 1);
  headline_->setText(qs(report::tuning_headline(*result, point)));
  notes_->setText(qs(joined(report::tuning_notes(*result), " ")));
  notes_->setToolTip(plain_tip(notes_->text()));
  table_->set_sheet(ranked_sheet(report::configurations_table(*result, point, most_rows), point));
  for (QPushButton* button : {write_, copy_}) button->setEnabled(!report::winner_flags(*result).empty());
}

}  // namespace warpmeter::gui
