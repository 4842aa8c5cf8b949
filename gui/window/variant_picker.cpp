#include "window/variant_picker.hpp"

#include <QBoxLayout>
#include <QListWidget>
#include <QToolButton>

#include "style/choice_box.hpp"
#include "style/names.hpp"
#include "style/theme.hpp"
#include "window/regroup_menu.hpp"

namespace warpmeter::gui {
namespace {

constexpr int row_height = 23;

QLabel* heading(const QString& text) {
  QLabel* label = plain_label(text, true);
  label->setFont(ui_font(11, QFont::DemiBold));
  label->setIndent(4);
  return label;
}

/// The group's names by ordinal. The variants that the run skipped fill the places that the others leave.
QStringList names_in(const ViewState& state) {
  QStringList names;
  if (!state.result) return names;
  for (const Variant& variant : state.result->variants) {
    if (variant.group != state.group) continue;
    names.resize(std::max<qsizetype>(names.size(), std::min(variant.ordinal, 1000U)));
    names << qs(variant.name);
  }
  for (const VariantKey& key : state.result->options.skipped) {
    if (key.group != state.group) continue;
    if (!names.contains(QString())) names << QString();
    names[names.indexOf(QString())] = qs(key.name);
  }
  return names;
}

}  // namespace

VariantPicker::VariantPicker()
    : list_(named(new QListWidget, "Variants shown")),
      regroup_(named(new QToolButton, "Regroup")),
      baseline_(choice_box("Baseline", 8)) {
  list_->setFrameShape(QFrame::NoFrame);
  list_->setSelectionMode(QAbstractItemView::NoSelection);
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  elide_as_names(*list_);
  list_->viewport()->setAutoFillBackground(false);
  auto* menu = new RegroupMenu(this);
  regroup_->setText("Regroup");
  regroup_->setToolTip("Rename variants, move them to other groups, or make them steps. That needs no run.");
  regroup_->setFont(ui_font(11));
  regroup_->setAutoRaise(true);
  regroup_->setPopupMode(QToolButton::InstantPopup);
  regroup_->setMenu(menu);
  auto* header = new QHBoxLayout;
  header->addWidget(heading("VARIANTS"), 1);
  header->addWidget(regroup_);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(12, 6, 12, 12);
  column->addLayout(header);
  column->addWidget(list_);
  column->addWidget(heading("BASELINE"));
  column->addWidget(baseline_);
  connect(list_, &QListWidget::itemChanged, this, &VariantPicker::send_ticks);
  connect(baseline_, &QComboBox::activated, this,
          [this] { emit baseline_chosen(baseline_->currentText().toStdString()); });
  connect(menu, &QMenu::aboutToShow, this, [this, menu] { menu->offer(state()); });
  connect(menu, &RegroupMenu::chosen, this, &VariantPicker::regrouping_wanted);
}

void VariantPicker::refresh() {
  const QSignalBlocker quiet(list_);
  const QStringList names = names_in(state());
  while (list_->count() > names.size()) delete list_->takeItem(list_->count() - 1);
  for (int i = 0; i < names.size(); ++i) {
    QListWidgetItem* item = i < list_->count() ? list_->item(i) : new QListWidgetItem(list_);
    item->setText(names[i]);
    item->setToolTip(plain_tip(names[i]));
    // Icons never compare equal, so setting the same one again would lay the list out and repaint it.
    const QColor colour = current_theme().variant(static_cast<std::size_t>(i));
    if (item->data(Qt::UserRole) != colour) item->setIcon(swatch(colour));
    item->setData(Qt::UserRole, colour);
    item->setSizeHint({0, row_height});
    item->setCheckState(state().choices.hidden.contains({state().group, names[i].toStdString()}) ? Qt::Unchecked
                                                                                                 : Qt::Checked);
  }
  list_->setFixedHeight((row_height * std::clamp(list_->count(), 1, 10)) + 4);
  const explain::Comparison comparison = state().comparison();
  QStringList shown;
  for (const explain::Row& row : comparison.rows) shown << qs(row.variant->name);
  const bool steps = comparison.kind == GroupKind::steps;
  set_choices(baseline_, steps ? QStringList{"None, for steps"} : shown,
              comparison.baseline ? static_cast<int>(steps ? 0 : *comparison.baseline) : -1);
  baseline_->setEnabled(!steps);
}

void VariantPicker::send_ticks() {
  explain::Choices choices = state().choices;
  std::erase_if(choices.hidden, [&](const VariantKey& key) { return key.group == state().group; });
  for (int i = 0; i < list_->count(); ++i) {
    if (list_->item(i)->checkState() == Qt::Unchecked)
      choices.hidden.insert({state().group, list_->item(i)->text().toStdString()});
  }
  emit choices_changed(choices);
}

void VariantPicker::set_busy(bool busy) { regroup_->setEnabled(!busy); }

}  // namespace warpmeter::gui
