#include "code/code_pane.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "code/flat_choice.hpp"
#include "code/listing_area.hpp"
#include "code/pane_layout.hpp"
#include "sheets/panels.hpp"
#include "style/glossary.hpp"
#include "style/theme.hpp"
#include "style/widgets.hpp"

namespace warpmeter::gui {
namespace {

SourceCounts source_counts_of(const PaneContent& content, isa::Dialect dialect, const QColor& colour) {
  if (!content.point || dialect != isa::Dialect::ptx) return {};
  std::map<SourceLine, Executions> lines = sheets::ptx_by_source(*content.code, *content.point);
  std::vector<Executions> sums;
  sums.reserve(lines.size());
  for (const auto& entry : lines) sums.push_back(entry.second);
  return {std::move(lines), {std::move(sums), dialect}, colour};
}

}  // namespace

CodePane::CodePane(const QString& side)
    : variants_(named(new FlatChoice(FlatChoice::Look::title), side + " variant")),
      dialects_(named(new FlatChoice(FlatChoice::Look::quiet), side + " language")),
      targets_(named(new FlatChoice(FlatChoice::Look::quiet), side + " architecture")),
      area_(named(new ListingArea, side + " code")) {
  dialects_->offer({"SASS", "PTX"}, 0);
  dialects_->setToolTip(plain_tip(glossary({"SASS", "PTX"})));
  targets_->setToolTip("Compile for another architecture. That needs no GPU.");
  lay_out_pane(this, variants_, {dialects_, targets_}, area_);
  connect(variants_, &QComboBox::activated, this, &CodePane::take_variant);
  connect(dialects_, &QComboBox::activated, this, &CodePane::take_dialect);
  connect(targets_, &QComboBox::activated, this, &CodePane::take_architecture);
  // A default may change as times come in, but not under someone who is reading it.
  connect(area_, &LineArea::picked, this, [this] { choose(subject_.variant, subject_.launch); });
}

void CodePane::forget_variants() {
  chosen_.clear();
  subject_.arch.clear();
  listed_.reset();
}

bool CodePane::has_code() const { return listed_ && area_->message().isEmpty(); }

CodePane::Change CodePane::present(const Result& result, const explain::Comparison& comparison, std::size_t fallback,
                                   OtherArchitectures& others) {
  const auto chosen = chosen_.find(comparison.group);
  const auto found = std::ranges::find_if(comparison.rows, [&](const explain::Row& each) {
    return chosen != chosen_.end() && each.variant->name == chosen->second.variant;
  });
  const explain::Row& row = found == comparison.rows.end() ? comparison.rows[fallback] : *found;
  subject_.variant = row.variant->key();
  subject_.launch = row.variant->main_launch();
  if (found != comparison.rows.end() && chosen->second.launch)
    subject_.launch = std::min(*chosen->second.launch, row.variant->listed_launches() - 1);
  offer_variants(comparison);
  offer_architectures(*row.variant);
  follow_counts(*row.point);

  const PaneContent content = content_of(subject_, result, row, others);
  sheets::CodeProfile profile =
      content.point ? sheets::CodeProfile(*content.point, subject_.dialect) : sheets::CodeProfile();
  note_ = content.note;
  variants_->setToolTip(
      plain_tip(variants_->currentText() + (content.code ? qs("\n" + sheets::full_name(*content.code)) : "")));
  area_->set_message(content.message);
  const QColor colour = current_theme().variant(row.variant->ordinal);
  area_->set_profile(std::move(profile), colour);
  source_counts_ = source_counts_of(content, subject_.dialect, colour);
  if (!content.code) return {};
  return {area_->set_code(*content.code, subject_.dialect), std::exchange(listed_, subject_) != subject_};
}

void CodePane::offer_variants(const explain::Comparison& comparison) {
  QStringList names;
  QList<QColor> colours;
  int current = 0;
  offered_.clear();
  for (const explain::Row& row : comparison.rows) {
    const Variant& variant = *row.variant;
    for (std::size_t launch = 0; launch < variant.listed_launches(); ++launch) {
      if (variant.key() == subject_.variant && launch == subject_.launch) current = static_cast<int>(names.size());
      names << qs(variant.launch_code.empty()
                      ? variant.name
                      : fmt::format("{}, launch {}: {}", variant.name, launch + 1, variant.launches[launch]));
      colours << current_theme().variant(variant.ordinal);
      offered_.push_back({variant.name, launch});
    }
  }
  variants_->offer(names, current, colours);
}

void CodePane::offer_architectures(const Variant& variant) {
  own_architecture_ = variant.code ? qs(variant.code->arch) : "as built";
  const QString current = subject_.arch.isEmpty() ? own_architecture_ : subject_.arch;
  QStringList all = architectures_;
  for (const QString& needed : {current, own_architecture_}) {
    if (!all.contains(needed)) all.prepend(needed);
  }
  targets_->offer(all, static_cast<int>(all.indexOf(current)));
}

/// Until the user chooses, the pane shows whichever listing has counts.
void CodePane::follow_counts(const Point& point) {
  if (dialect_chosen_ || (!point.executed && !point.ptx_executed)) return;
  subject_.dialect = point.ptx_executed ? isa::Dialect::ptx : isa::Dialect::sass;
  dialects_->offer({"SASS", "PTX"}, point.ptx_executed ? 1 : 0);
}

void CodePane::take_variant(int index) {
  chosen_[subject_.variant.group] = offered_.at(static_cast<std::size_t>(index));
  emit subject_changed();
}

void CodePane::take_dialect(int index) {
  dialect_chosen_ = true;
  subject_.dialect = index == 0 ? isa::Dialect::sass : isa::Dialect::ptx;
  emit subject_changed();
}

void CodePane::take_architecture(int index) {
  const QString arch = targets_->itemText(index);
  subject_.arch = arch == own_architecture_ ? QString() : arch;
  emit subject_changed();
}

}  // namespace warpmeter::gui
