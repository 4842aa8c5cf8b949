#include "tune/tune_dialog.hpp"

#include <fmt/core.h>

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QSpinBox>

#include "os/errors.hpp"
#include "plan/extent.hpp"
#include "plan/space.hpp"
#include "style/choice_box.hpp"
#include "style/labels.hpp"
#include "style/widgets.hpp"
#include "text/strings.hpp"
#include "text/units.hpp"

namespace warpmeter::gui {

TuneDialog::TuneDialog(Experiment experiment, TuneRequest last, std::uint32_t sm_count, QWidget* parent)
    : QDialog(parent),
      experiment_(std::move(experiment)),
      last_(std::move(last)),
      sm_count_(sm_count),
      where_(named(new QLineEdit(qs(joined(last_.tune.where, " and "))), "Only where")),
      variant_(choice_box("Variant to tune", 16)),
      budget_(named(new QSpinBox, "Budget")),
      fresh_(named(new QCheckBox("&Forget what an earlier search measured"), "Start afresh")),
      size_(new Notice(Notice::Tone::hint, "Size of the search")),
      problem_(new Notice(Notice::Tone::warning, "Tune problem")) {
  named(this, "Tune")->setWindowTitle("Tune");
  setMinimumWidth(560);
  where_->setPlaceholderText("Such as BM * BN <= 16384 and block_size >= 64");
  variant_->addItem("All that these values change");
  for (const VariantSpec& variant : experiment_.variants) variant_->addItem(qs(variant.name));
  variant_->setCurrentIndex(std::max(0, variant_->findText(qs(last_.tune.variant))));
  budget_->setRange(1, 1'000'000);
  budget_->setSuffix(" s");
  budget_->setValue(static_cast<int>(last_.tune.budget_seconds));
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  named(buttons->button(QDialogButtonBox::Ok), "Start tuning")->setText("Tune");
  auto* form = new QFormLayout(this);
  form->addRow(plain_label("List values (64, 128, 32x8), double (32..1024) or step (32..256:32).", true));
  form->addRow(make_axes());
  form->addRow("Only &where", where_);
  form->addRow("&Variant", variant_);
  form->addRow("&Budget", budget_);
  form->addRow(fresh_);
  form->addRow(size_);
  form->addRow(problem_);
  form->addRow(buttons);
  connect(buttons, &QDialogButtonBox::accepted, this, &TuneDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &TuneDialog::reject);
  connect(where_, &QLineEdit::editingFinished, this, &TuneDialog::count);
  connect(variant_, &QComboBox::currentIndexChanged, this, &TuneDialog::count);
  count();
}

QWidget* TuneDialog::make_axes() {
  constexpr int most_height = 300;
  std::vector<std::string> names;
  names.reserve(experiment_.setup.params.size());
  for (const Param& param : experiment_.setup.params) names.push_back(param.name);
  names.insert(names.end(), {"block", "grid"});
  auto* rows = new QWidget;
  auto* form = new QFormLayout(rows);
  form->setContentsMargins(0, 0, 0, 0);
  for (const std::string& name : names) {
    auto* field = named(new QLineEdit(qs(joined(last_values(name), ", "))), qs("Values of " + name));
    field->setPlaceholderText("As the experiment says");
    form->addRow(plain_label(qs(name)), field);
    axes_.emplace_back(name, field);
    connect(field, &QLineEdit::editingFinished, this, &TuneDialog::count);
  }
  auto* area = new QScrollArea;
  area->setFrameShape(QFrame::NoFrame);
  area->setWidgetResizable(true);
  area->setFocusPolicy(Qt::NoFocus);
  area->setFixedHeight(std::min(rows->sizeHint().height(), most_height));
  area->setWidget(rows);
  return area;
}

std::vector<Expression> TuneDialog::own_values(const std::string& name) const {
  const auto param = std::ranges::find(experiment_.setup.params, name, &Param::name);
  return param == experiment_.setup.params.end() ? std::vector<Expression>{} : param->values;
}

std::vector<Expression> TuneDialog::last_values(const std::string& name) const {
  const RunOptions& options = last_.options;
  if (const auto axis = std::ranges::find(options.sweeps, name, &Axis::name); axis != options.sweeps.end())
    return axis->values;
  return options.set.contains(name) ? std::vector{options.set.at(name)} : own_values(name);
}

TuneRequest TuneDialog::typed() const {
  TuneRequest request{last_.options,
                      {.variant = variant_->currentIndex() > 0 ? variant_->currentText().toStdString() : "",
                       .budget_seconds = static_cast<double>(budget_->value()),
                       .fresh = fresh_->isChecked()}};
  if (const QString where = where_->text().trimmed(); !where.isEmpty()) request.tune.where = {where.toStdString()};
  RunOptions& options = request.options;
  options.sweeps.clear();
  options.set.clear();
  for (const auto& [name, field] : axes_) {
    const std::string text = field->text().trimmed().toStdString();
    if (text.empty() || text == joined(own_values(name), ", ")) continue;
    const std::vector<Expression> values = plan::sweep_values(text, name);
    if (name == "grid") options.grid.reset();
    if (name == "block") options.block.reset();
    if (values.size() == 1 && !own_values(name).empty()) {
      options.set[name] = values.front();
    } else {
      options.sweeps.push_back({name, values});
    }
  }
  return request;
}

bool TuneDialog::count() try {
  const TuneRequest request = typed();
  problem_->say({});
  // An experiment that lists no variants has them only once it is compiled.
  if (experiment_.variants.empty()) return true;
  const plan::Space space = plan::space_of(experiment_, request.options, request.tune, [this] { return sm_count_; });
  size_->say(qs(fmt::format("{} configurations{}.", grouped(space.allowed.size()),
                            space.sizes > 1 ? fmt::format(", each at {} sizes", space.sizes) : "")));
  return true;
} catch (const InputError& error) {
  size_->say({});
  problem_->say(error.what());
  return false;
}

void TuneDialog::accept() {
  if (!count()) return;
  QDialog::accept();
  emit chosen(typed());
}

}  // namespace warpmeter::gui
