#include "history/changes_pane.hpp"

#include <QBoxLayout>
#include <algorithm>

#include "report/changes.hpp"
#include "sheet/sheet_view.hpp"
#include "style/theme.hpp"
#include "style/widgets.hpp"
#include "text/strings.hpp"

namespace warpmeter::gui {
namespace {

Tone tone_of(const explain::Change& change) {
  if (change.fate == explain::Fate::broke || change.wrong || !change.went_wrong.empty() ||
      change.verdict == stats::Verdict::slower)
    return Tone::bad;
  return change.fate == explain::Fate::mended || change.verdict == stats::Verdict::faster ? Tone::good : Tone::muted;
}

Sheet changes_sheet(const explain::RunChanges& changes) {
  const report::Table table = report::changes_table(changes);
  Sheet sheet = plain_sheet(table);
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    const explain::Change& change = changes.changes[row];
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
      SheetCell& cell = sheet.rows[row][column];
      const std::string& title = table.columns[column].title;
      if (title == report::change_variant_title) cell.colour = current_theme().variant(change.ordinal);
      if (title == report::change_verdict_title) cell.tone = tone_of(change);
    }
  }
  return sheet;
}

/// A column that says the same in every row is better said once, where room is short. Returns what was taken out.
template <class Field>
std::string take_if_shared(std::vector<explain::Change>& changes, Field field) {
  std::string shared = changes.empty() ? "" : field(changes.front());
  if (!std::ranges::all_of(changes, [&](explain::Change& change) { return field(change) == shared; })) return {};
  for (explain::Change& change : changes) field(change).clear();
  return shared;
}

QString why_no_comparison(const Result* old_run, const Result* new_run) {
  if (old_run == nullptr)
    return "Each finished run is listed here. Run an experiment twice to compare the runs, or add a result file.";
  if (new_run == nullptr) return "There is nothing on show to compare this run with. Open it, or run an experiment.";
  return old_run == new_run ? "This is the run on show. Select another, or change something and run again." : "";
}

}  // namespace

ChangesPane::ChangesPane()
    : origins_(named(plain_label({}, true), "Runs compared")),
      table_(named(new SheetView, "Changes")),
      notes_(named(plain_label({}, true), "Differing conditions")) {
  for (QLabel* label : {origins_, notes_}) {
    label->setFont(ui_font(12));
    label->setWordWrap(true);
    label->setIndent(8);
  }
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(4);
  column->addWidget(table_, 1);
  column->addWidget(origins_);
  column->addWidget(notes_);
}

void ChangesPane::present(const Result* old_run, const ViewState& state) {
  const QString obstacle = why_no_comparison(old_run, state.result.get());
  explain::RunChanges changes;
  if (obstacle.isEmpty()) {
    changes = explain::changes_between(*old_run, *state.result, state.choices.tolerance, state.point);
    std::ranges::stable_partition(changes.changes, [&](const auto& each) { return each.key.group == state.group; });
    std::vector<std::string> parts{
        "Old: " + explain::origin_text(*old_run), "New: " + explain::origin_text(*state.result),
        take_if_shared(changes.changes, [](explain::Change& each) -> auto& { return each.key.group; }),
        take_if_shared(changes.changes, [](explain::Change& each) -> auto& { return each.point; })};
    std::erase(parts, "");
    origins_->setText(qs(joined(parts, "  ·  ")));
  }
  table_->set_sheet(changes_sheet(changes), obstacle);
  origins_->setVisible(obstacle.isEmpty());
  notes_->setText(qs(joined(changes.notes, " ")));
  notes_->setVisible(!changes.notes.empty());
}

}  // namespace warpmeter::gui
