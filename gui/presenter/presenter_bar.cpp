#include "presenter/presenter_bar.hpp"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QLineEdit>
#include <QToolButton>

#include "presenter/demonstration.hpp"
#include "style/choice_box.hpp"
#include "view/view_state.hpp"

namespace warpmeter::gui {
namespace {

bool block_is_fixed(const Experiment& experiment, const std::string& group) {
  if (experiment.variants.empty()) return experiment.setup.launch.fixed;
  return std::ranges::all_of(experiment.variants, [&](const VariantSpec& variant) {
    return variant.group != group || setup_of(experiment, variant).launch.fixed;
  });
}

QString shared_block(const ViewState& state) {
  QStringList sizes;
  for (const explain::Row& row : state.comparison().rows) {
    if (row.point->timing) sizes << qs(extent_text(row.point->shape.block, ", "));
  }
  sizes.removeDuplicates();
  return sizes.size() > 1 ? "varies" : sizes.value(0);
}

}  // namespace

PresenterBar::PresenterBar(Demonstration& demonstration)
    : demonstration_(&demonstration),
      points_(choice_box("Sweep point", 17)),
      block_(named(new QLineEdit, "Block size")) {
  auto* row = new QHBoxLayout(this);
  connect(add_button("Back", "←"), &QToolButton::clicked, this, [this] { emit turned(-1); });
  for (const Stage stage : {Stage::code, Stage::predict, Stage::reveal, Stage::why, Stage::picture}) {
    stages_[stage] = add_button(qs(name_of(stage)), qs(name_of(stage)));
    stages_[stage]->setCheckable(true);
    connect(stages_[stage], &QToolButton::clicked, this, [this, stage] { emit stage_chosen(stage); });
  }
  connect(add_button("Next", "→"), &QToolButton::clicked, this, [this] { emit turned(1); });
  row->addStretch();
  points_->setFocusPolicy(Qt::NoFocus);
  points_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  block_->setFocusPolicy(Qt::ClickFocus);
  for (QWidget* part : std::initializer_list<QWidget*>{points_, plain_label("  Block", true), block_})
    row->addWidget(part);
  run_ = add_button("Run live", "Run");
  connect(run_, &QToolButton::clicked, this, &PresenterBar::run);
  connect(add_button("Reset", "Reset"), &QToolButton::clicked, this, [this] {
    emit done_with_keyboard();
    demonstration_->reset();
  });
  connect(add_button("Leave", "Leave"), &QToolButton::clicked, this, &PresenterBar::left);
  connect(points_, &QComboBox::activated, this, [this](int index) { emit point_chosen(index); });
}

QToolButton* PresenterBar::add_button(const QString& name, const QString& caption) {
  auto* button = named(new QToolButton, name);
  button->setText(caption);
  button->setAutoRaise(true);
  button->setFocusPolicy(Qt::NoFocus);
  layout()->addWidget(button);
  return button;
}

void PresenterBar::set_scale(double scale) {
  for (QWidget* part : findChildren<QWidget*>()) part->setFont(ui_font(qRound(18 * scale)));
  setFixedHeight(qRound(48 * scale));
  layout()->setContentsMargins(qRound(36 * scale), 0, qRound(36 * scale), 0);
  block_->setFixedWidth(qRound(90 * scale));
  points_->setMaximumWidth(qRound(380 * scale));
}

void PresenterBar::show_slide(const Slide& slide) {
  for (const auto& [stage, button] : stages_) button->setChecked(stage == slide.stage);
  stages_.at(Stage::picture)->setEnabled(slide.course->lesson.steps[slide.step].picture.has_value());
  run_->setEnabled(demonstration_->can_run());
  show_points(slide.state);
  show_block(slide);
}

void PresenterBar::show_points(const ViewState& state) {
  const QStringList labels = point_labels(state.result.get());
  set_choices(points_, labels, static_cast<int>(state.point));
  points_->setVisible(!labels.isEmpty());
}

void PresenterBar::show_block(const Slide& slide) {
  const bool fixed = block_is_fixed(slide.course->bundle.parsed, slide.state.group);
  block_->setEnabled(demonstration_->can_run() && !fixed);
  block_->setToolTip(fixed ? "These kernels are written for one block size" : "Type a block size, and Enter runs it");
  block_->setPlaceholderText(shared_block(slide.state));
  if (!block_->hasFocus()) block_->setText(fixed ? "" : qs(demonstration_->block()));
}

void PresenterBar::focus_block() {
  block_->setFocus();
  block_->selectAll();
}

void PresenterBar::run() {
  const std::string block = block_->text().trimmed().toStdString();
  emit done_with_keyboard();
  if (block_->isEnabled()) demonstration_->set_block(block);
  demonstration_->run();
}

// These are the keys that the block field had no use for.
void PresenterBar::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
    run();
    return;
  }
  if (event->key() == Qt::Key_Escape || event->key() == Qt::Key_PageDown || event->key() == Qt::Key_PageUp) {
    block_->setText(qs(demonstration_->block()));
    emit done_with_keyboard();
  }
  event->setAccepted(event->key() == Qt::Key_Escape);
}

}  // namespace warpmeter::gui
