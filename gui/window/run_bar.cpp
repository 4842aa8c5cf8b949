#include "window/run_bar.hpp"

#include <QBoxLayout>
#include <QEvent>
#include <QLineEdit>
#include <QToolButton>

#include "remote/gpu_picker.hpp"
#include "style/choice_box.hpp"
#include "style/glossary.hpp"
#include "style/glyph_button.hpp"
#include "style/theme.hpp"
#include "window/layout_switch.hpp"
#include "window/layouts.hpp"
#include "window/run_actions.hpp"

namespace warpmeter::gui {
namespace {

constexpr int control_height = 30;

QToolButton* button_for(QAction* action) {
  auto* button = named(new QToolButton, action->iconText() + " button");
  button->setDefaultAction(action);
  button->setMinimumHeight(control_height);
  return button;
}

QToolButton* library_button(QAction* action) {
  auto* button = new GlyphButton(Glyph::sidebar, "Library button", action->toolTip());
  button->setFixedSize(control_height, control_height);
  QObject::connect(button, &QToolButton::clicked, action, &QAction::trigger);
  return button;
}

void add_labelled(QHBoxLayout* row, const QString& caption, QWidget* control) {
  QLabel* label = plain_label(caption, true);
  label->setBuddy(control);
  control->setMinimumHeight(control_height);
  row->addSpacing(4);
  row->addWidget(label);
  row->addWidget(control);
}

/// The size that the variants on show share; empty if they differ.
QString measured(const ViewState& state, Dim3 Shape::* extent) {
  QStringList sizes;
  for (const explain::Row& row : state.comparison().rows) {
    if (!row.variant->points.empty()) sizes << qs(extent_text(row.point->shape.*extent, ", "));
  }
  sizes.removeDuplicates();
  return sizes.size() == 1 ? sizes.front() : "";
}

}  // namespace

RunBar::RunBar(Session& session, RunActions& actions, Layouts& layouts, QAction* export_action)
    : session_(&session),
      run_(button_for(actions.run_action())),
      grid_(make_field("Grid", &RunOptions::grid, actions.run_action())),
      block_(make_field("Block", &RunOptions::block, actions.run_action())),
      gpu_(choice_box("GPU", 19)),
      cache_(choice_box("Cache", 5)) {
  cache_->addItems(captions_of<Cache>());
  cache_->setToolTip(plain_tip(glossary({"Cold cache"})));
  run_->setMinimumWidth(76);
  gpu_->setMinimumWidth(120);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(10, 7, 12, 8);
  row->addWidget(library_button(layouts.library_action()));
  row->addWidget(run_);
  row->addWidget(button_for(actions.cancel_action()));
  add_labelled(row, "&Grid", grid_);
  add_labelled(row, "&Block", block_);
  add_labelled(row, "GP&U", gpu_);
  add_labelled(row, "&Cache", cache_);
  row->addStretch();
  row->addWidget(new LayoutSwitch(layouts.actions()));
  row->addStretch();
  for (QAction* action : {actions.live_action(), actions.sweep_action(), export_action})
    row->addWidget(button_for(action));
  connect(cache_, &QComboBox::activated, this, &RunBar::send_cache);
  connect(&session, &Session::state_changed, this, &RunBar::show_launch);
  connect(&session, &Session::options_changed, this, &RunBar::show_launch);
  new GpuPicker(session, *gpu_);
  style_run_button();
}

QLineEdit* RunBar::make_field(const QString& name, Extent extent, QAction* run) {
  auto* field = named(new QLineEdit, name);
  field->setMinimumWidth(68);
  field->setMaximumWidth(96);
  field->setPlaceholderText("as written");
  field->setToolTip(plain_tip(glossary({name}) +
                              "\n\nFor every variant: 256, 32x8 or 8, 8, 4. Clear it to use the experiment's own."));
  connect(field, &QLineEdit::textEdited, this,
          [this, name, extent](const QString& text) { take_typed(text, name.toLower().toStdString(), extent); });
  connect(field, &QLineEdit::editingFinished, field, [field] { field->setModified(false); });
  connect(field, &QLineEdit::returnPressed, run, &QAction::trigger);
  return field;
}

void RunBar::take_typed(const QString& text, const std::string& name, Extent extent) {
  RunOptions options = session_->options();
  options.*extent = text.trimmed().isEmpty() ? std::nullopt : std::optional(text.toStdString());
  std::erase_if(options.sweeps, [&](const Axis& axis) { return axis.name == name; });
  session_->set_options(options);
}

void RunBar::send_cache() {
  RunOptions options = session_->options();
  options.cache = static_cast<Cache>(cache_->currentIndex());
  session_->set_options(options);
}

// A field shows what was typed, or else the size that was measured. A field being cleared is left empty.
void RunBar::show_launch() {
  const RunOptions& options = session_->options();
  for (const auto& [field, typed, extent] :
       {std::tuple{grid_, options.grid, &Shape::grid}, std::tuple{block_, options.block, &Shape::block}}) {
    const QString text = typed ? qs(*typed) : measured(session_->state(), extent);
    if (field->text() != text && !(field->isModified() && field->text().trimmed().isEmpty())) field->setText(text);
  }
  cache_->setCurrentIndex(static_cast<int>(options.cache));
}

void RunBar::style_run_button() {
  const Theme& theme = current_theme();
  run_->setStyleSheet(
      QString("QToolButton { background: %1; color: %2; border: none; border-radius: 5px; font-weight: 600; }"
              "QToolButton:hover, QToolButton:focus { background: %3; } QToolButton:disabled { background: %4; color: "
              "%5; }")
          .arg(theme.accent.name(), theme.background.name(), theme.tint(theme.accent, 0.85).name(), theme.line.name(),
               theme.muted.name()));
}

void RunBar::changeEvent(QEvent* event) {
  QWidget::changeEvent(event);
  if (event->type() == QEvent::PaletteChange) style_run_button();
}

}  // namespace warpmeter::gui
