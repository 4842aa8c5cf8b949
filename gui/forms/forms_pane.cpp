#include "forms/forms_pane.hpp"

#include <QGridLayout>
#include <QScrollArea>
#include <QShortcut>
#include <QStackedWidget>
#include <QTabBar>

#include "forms/arguments_form.hpp"
#include "forms/experiment_form.hpp"
#include "forms/launch_form.hpp"
#include "forms/variant_form.hpp"
#include "forms/variant_list.hpp"
#include "style/glyph_button.hpp"
#include "style/labels.hpp"

namespace warpmeter::gui {
namespace {

enum Page : std::uint8_t { general_page, launch_page, arguments_page };

QScrollArea* scrolling(std::initializer_list<QWidget*> forms) {
  auto* content = new QWidget;
  auto* column = new QVBoxLayout(content);
  column->setContentsMargins(0, 0, 2, 0);
  for (QWidget* form : forms) column->addWidget(form);
  auto* area = new QScrollArea;
  area->setFrameShape(QFrame::NoFrame);
  area->setFocusPolicy(Qt::NoFocus);
  area->setWidgetResizable(true);
  area->setWidget(content);
  // What lies behind the panel shows through, whichever role paints it.
  content->setAutoFillBackground(false);
  area->viewport()->setAutoFillBackground(false);
  return area;
}

}  // namespace

FormsPane::FormsPane(FormModel& model)
    : Drawer("form_tabs", tr("Forms")),
      model_(&model),
      list_(new VariantList(model)),
      pages_(new QStackedWidget),
      experiment_(new ExperimentForm(model)),
      variant_(new VariantForm(model)),
      message_(new Notice(Notice::Tone::error, "form_message")) {
  add_pages();
  auto* undo = new GlyphButton(Glyph::undo, "undo_form", tr("Undo the last change to the experiment"));
  add_button(undo);
  auto* column = new QVBoxLayout;
  column->setSpacing(6);
  column->addWidget(pages_, 1);
  column->addWidget(message_);
  auto* body = new QWidget;
  auto* row = new QHBoxLayout(body);
  row->setContentsMargins(8, 6, 8, 8);
  row->setSpacing(10);
  row->addWidget(list_, 2);
  row->addLayout(column, 5);
  set_body(body);

  connect(list_, &VariantList::rename_wanted, this, &FormsPane::begin_renaming);
  connect(&tabs(), &QTabBar::currentChanged, pages_, &QStackedWidget::setCurrentIndex);
  connect(undo, &QToolButton::clicked, this, &FormsPane::undo_wanted);
  connect(&model, &FormModel::changed, this, &FormsPane::refresh);
  new QShortcut(QKeySequence::Undo, this, this, &FormsPane::undo_wanted, Qt::WidgetWithChildrenShortcut);
  new QShortcut(QKeySequence::Redo, this, this, &FormsPane::redo_wanted, Qt::WidgetWithChildrenShortcut);
  model.choose(std::nullopt);
}

void FormsPane::add_pages() {
  for (const QString& label : {tr("General"), tr("Launch"), tr("Arguments")}) tabs().addTab(label);
  pages_->addWidget(scrolling({experiment_, variant_}));
  pages_->addWidget(scrolling({new LaunchForm(*model_)}));
  pages_->addWidget(scrolling({new ArgumentsForm(*model_)}));
}

void FormsPane::refresh() {
  const bool shared = !model_->owner();
  (shared ? static_cast<QWidget*>(variant_) : experiment_)->hide();
  (shared ? static_cast<QWidget*>(experiment_) : variant_)->show();
  list_->setEnabled(model_->valid());
  pages_->setEnabled(model_->valid());
  message_->say(model_->message());
  const std::size_t missing = model_->missing().size();
  tabs().setTabText(arguments_page, missing == 0 ? tr("Arguments") : tr("Arguments (%1 missing)").arg(missing));
}

void FormsPane::begin_renaming() {
  tabs().setCurrentIndex(general_page);
  if (model_->owner()) variant_->begin_renaming();
}

}  // namespace warpmeter::gui
