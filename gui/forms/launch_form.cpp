#include "forms/launch_form.hpp"

#include <QFormLayout>
#include <QLabel>

#include "forms/field.hpp"
#include "style/glyph_button.hpp"
#include "style/labels.hpp"

namespace warpmeter::gui {
namespace {

Field* launch_field(FormModel& model, LaunchKey key, const QString& spoken) {
  return new Field(
      model, "launch_" + QString::fromStdString(std::string(name_of(key))), spoken,
      [&model, key](ExperimentEdit& edit, const std::string& text) { edit.set_launch(model.owner(), key, text); });
}

}  // namespace

LaunchForm::LaunchForm(FormModel& model)
    : model_(&model),
      grid_(launch_field(model, LaunchKey::grid, tr("Grid"))),
      block_(launch_field(model, LaunchKey::block, tr("Block"))),
      shared_bytes_(launch_field(model, LaunchKey::shared_bytes, tr("Dynamic shared memory in bytes"))),
      params_(new RowList<ParamRow>(model)) {
  auto* sizes = new QHBoxLayout;
  sizes->addWidget(block_, 3);
  sizes->addWidget(new QLabel(tr("Shared bytes")));
  sizes->addWidget(shared_bytes_, 2);
  auto* form = new QFormLayout;
  form->addRow(tr("Grid"), grid_);
  form->addRow(tr("Block"), sizes);

  auto* hint = new Notice(Notice::Tone::hint, "params_hint");
  hint->say(tr("To sweep, list values: 64, 128"));
  auto* add = new GlyphButton(Glyph::plus, "add_param", tr("Add a parameter"));
  auto* heading = new QHBoxLayout;
  heading->addWidget(new QLabel(tr("Parameters")));
  heading->addSpacing(4);
  heading->addWidget(hint, 1);
  heading->addWidget(add);

  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->addLayout(form);
  column->addLayout(heading);
  column->addWidget(params_);
  column->addStretch();
  connect(add, &QToolButton::clicked, this, &LaunchForm::add_param);
  connect(&model, &FormModel::changed, this, &LaunchForm::refresh);
}

void LaunchForm::refresh() {
  const LaunchSpec& own = model_->own_setup().launch;
  const LaunchSpec shared = model_->owner() ? model_->experiment().setup.launch : LaunchSpec{};
  const bool captured = model_->owner() ? !model_->variant()->replay.empty() : !model_->experiment().capture.empty();
  const auto hint = [&](const std::optional<Expression>& inherited, const QString& otherwise) {
    if (inherited) return QString::fromStdString(*inherited);
    return captured ? tr("As captured") : otherwise;
  };
  grid_->show_value(own.grid.value_or(""), hint(shared.grid, tr("Not set. Try 8 or ceil(n / block_size)")));
  block_->show_value(own.block.value_or(""), hint(shared.block, tr("Not set")));
  shared_bytes_->show_value(own.shared_bytes.value_or(""), hint(shared.shared_bytes, "0"));
  std::vector<std::string> names;
  for (const Param& param : model_->whole_setup().params) names.push_back(param.name);
  params_->show_entries(names);
}

void LaunchForm::add_param() {
  const Param param{params_->unused_name("p"), {"1"}};
  model_->apply([&](ExperimentEdit& edit) { edit.set_param(model_->owner(), param); });
  params_->begin_renaming(param.name);
}

}  // namespace warpmeter::gui
