#include "authoring/figure_picker.hpp"

#include <QFormLayout>
#include <QPushButton>

#include "lesson/quantities.hpp"
#include "lesson/reading.hpp"
#include "lesson/step_text.hpp"
#include "style/choice_box.hpp"

namespace warpmeter::gui {
namespace {

std::string data_of(const QComboBox& box) { return box.currentData().toString().toStdString(); }

}  // namespace

FigurePicker::FigurePicker(ViewState state)
    : state_(std::move(state)),
      quantity_(choice_box("Figure", 10)),
      variant_(choice_box("Figure's variant", 8)),
      over_(choice_box("Divided by", 8)),
      insert_(named(new QPushButton, "Insert figure")) {
  const explain::Comparison comparison = state_.comparison();
  for (const std::string& name : lesson::quantity_names()) {
    const auto has_it = [&](const explain::Row& row) {
      return lesson::find_quantity(name)->read(*state_.result, row).has_value();
    };
    if (std::ranges::any_of(comparison.rows, has_it)) quantity_->addItem(qs(name).replace('_', ' '), qs(name));
  }
  over_->addItem("nothing");
  for (QComboBox* box : {variant_, over_}) {
    for (const explain::Row& row : comparison.rows) box->addItem(qs(row.variant->name), qs(row.variant->name));
  }
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
  auto* form = new QFormLayout(this);
  form->setContentsMargins({});
  form->addRow("Live &figure", quantity_);
  form->addRow("&of", variant_);
  form->addRow("divided &by", over_);
  form->addRow("", insert_);
  for (QComboBox* box : {quantity_, variant_, over_})
    connect(box, &QComboBox::currentIndexChanged, this, &FigurePicker::show_value);
  connect(insert_, &QPushButton::clicked, this, [this] { emit picked(qs(figure())); });
  show_value();
}

std::string FigurePicker::figure() const {
  return lesson::figure_text(*lesson::find_quantity(data_of(*quantity_)), data_of(*variant_), data_of(*over_));
}

void FigurePicker::show_value() {
  const lesson::Quantity* quantity = lesson::find_quantity(data_of(*quantity_));
  for (QComboBox* box : {variant_, over_}) box->setEnabled(!quantity->of_gpu);
  lesson::Formula formula{{quantity, state_.group, data_of(*variant_)}};
  if (!quantity->of_gpu && over_->currentIndex() > 0) formula.bottom = {quantity, state_.group, data_of(*over_)};
  const std::string value = lesson::Reading(state_.result.get(), state_.point, state_.choices).text(formula);
  insert_->setText("&Insert " + plain_caption(qs(value)));
  insert_->setAccessibleDescription(qs(value));
}

}  // namespace warpmeter::gui
