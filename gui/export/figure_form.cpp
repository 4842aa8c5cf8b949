#include "export/figure_form.hpp"

#include <QCheckBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QSpinBox>

#include "style/glyph_button.hpp"
#include "style/labels.hpp"
#include "style/widgets.hpp"

namespace warpmeter::gui {
namespace {

/// Its lowest value stands for "automatic".
QSpinBox* pixel_box(const QString& name, FigureStyle::Range range, int step) {
  auto* box = named(new QSpinBox, name);
  box->setRange(range.least - 1, range.most);
  box->setSpecialValueText("automatic");
  box->setSuffix(" px");
  box->setSingleStep(step);
  return box;
}

int pixels_in(const QSpinBox& box) { return box.value() == box.minimum() ? 0 : box.value(); }

}  // namespace

FigureForm::FigureForm(FigureStyle style, std::vector<std::string> variants, const QString& title)
    : given_(std::move(style)),
      variants_(std::move(variants)),
      title_(named(new QLineEdit, "Figure title")),
      list_(named(new QListWidget, "Figure variants")),
      width_(pixel_box("Figure width", FigureStyle::width_range, 20)),
      height_(pixel_box("Figure height", FigureStyle::height_range, 20)),
      font_size_(pixel_box("Font size", FigureStyle::font_range, 1)),
      grey_(named(new QCheckBox("&Grey, for printing"), "Grey")) {
  title_->setPlaceholderText(title);
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  for (const FigureStyle::Panel panel : all_values<FigureStyle::Panel>()) {
    const QString name = qs(name_of(panel));
    panels_.at(static_cast<std::size_t>(panel)) = named(new QCheckBox(name), name + " panel");
  }
  lay_out();
  show_style();
  connect(title_, &QLineEdit::textChanged, this, &FigureForm::changed);
  connect(list_, &QListWidget::itemChanged, this, &FigureForm::changed);
  for (const QSpinBox* box : {width_, height_, font_size_})
    connect(box, &QSpinBox::valueChanged, this, &FigureForm::changed);
  for (QCheckBox* box : panels_) {
    connect(box, &QCheckBox::clicked, this, [this, box] {
      if (std::ranges::none_of(panels_, &QCheckBox::isChecked)) box->setChecked(true);
    });
  }
  for (const QCheckBox* box : findChildren<QCheckBox*>()) connect(box, &QCheckBox::toggled, this, &FigureForm::changed);
}

void FigureForm::lay_out() {
  auto* hint = new Notice(Notice::Tone::hint, "Figure hint");
  hint->say("Double-click a name to change its label. These choices are saved with the experiment.");
  auto* panels = new QHBoxLayout;
  for (QCheckBox* box : panels_) panels->addWidget(box);
  auto* reset = named(new QPushButton("&Reset"), "Reset the figure");
  reset->setAutoDefault(false);
  connect(reset, &QPushButton::clicked, this, [this] {
    given_ = {};
    show_style();
  });
  auto* last = new QHBoxLayout;
  last->addWidget(grey_, 1);
  last->addWidget(reset);
  auto* form = new QFormLayout(this);
  form->setContentsMargins({});
  form->addRow("&Title", title_);
  form->addRow(make_list_header());
  form->addRow(list_);
  form->addRow(hint);
  form->addRow(panels);
  form->addRow("W&idth", width_);
  form->addRow("&Height", height_);
  form->addRow("&Font size", font_size_);
  form->addRow(last);
}

QLayout* FigureForm::make_list_header() {
  auto* header = new QHBoxLayout;
  header->addWidget(plain_label("Variants"), 1);
  for (const int step : {-1, 1}) {
    auto* button = step < 0 ? new GlyphButton(Glyph::up, "figure_up", "Move the variant up (Alt+Up)")
                            : new GlyphButton(Glyph::down, "figure_down", "Move the variant down (Alt+Down)");
    button->setShortcut(Qt::ALT | (step < 0 ? Qt::Key_Up : Qt::Key_Down));
    connect(button, &QToolButton::clicked, this, [this, step] { move_variant(step); });
    header->addWidget(button);
  }
  return header;
}

void FigureForm::show_style() {
  QSignalBlocker quiet(this);
  title_->setText(qs(given_.title));
  std::vector<std::string> names = variants_;
  std::ranges::stable_sort(names, {},
                           [this](const std::string& name) { return std::ranges::find(given_.order, name); });
  list_->clear();
  for (const std::string& name : names) {
    auto* item = new QListWidgetItem(qs(given_.labels.contains(name) ? given_.labels.at(name) : name), list_);
    item->setData(Qt::UserRole, qs(name));
    item->setToolTip(plain_tip(qs(name)));
    item->setFlags(item->flags() | Qt::ItemIsEditable);
    item->setCheckState(std::ranges::count(given_.hidden, name) > 0 ? Qt::Unchecked : Qt::Checked);
  }
  list_->setCurrentRow(0);
  for (const FigureStyle::Panel panel : all_values<FigureStyle::Panel>())
    panels_.at(static_cast<std::size_t>(panel))
        ->setChecked(given_.panels.empty() || std::ranges::count(given_.panels, panel) > 0);
  width_->setValue(given_.width);
  height_->setValue(given_.height);
  font_size_->setValue(given_.font_size);
  grey_->setChecked(given_.grey);
  quiet.unblock();
  emit changed();
}

void FigureForm::move_variant(int step) {
  const int from = list_->currentRow();
  if (from < 0 || from + step < 0 || from + step >= list_->count()) return;
  list_->insertItem(from + step, list_->takeItem(from));
  list_->setCurrentRow(from + step);
  emit changed();
}

void FigureForm::read_variants(FigureStyle& style) const {
  const auto is_listed = [this](const std::string& name) { return std::ranges::count(variants_, name) > 0; };
  std::erase_if(style.order, is_listed);
  std::erase_if(style.hidden, is_listed);
  std::vector<std::string> order;
  for (int row = 0; row < list_->count(); ++row) {
    const QListWidgetItem& item = *list_->item(row);
    const std::string& name = order.emplace_back(item.data(Qt::UserRole).toString().toStdString());
    style.labels[name] = item.text().toStdString();
    if (item.text().trimmed().isEmpty() || item.text() == qs(name)) style.labels.erase(name);
    if (item.checkState() == Qt::Unchecked) style.hidden.push_back(name);
  }
  if (order != variants_) std::ranges::copy(order, std::back_inserter(style.order));
}

// They keep an order that the experiment gives them.
std::vector<FigureStyle::Panel> FigureForm::ticked_panels() const {
  std::vector<FigureStyle::Panel> panels;
  for (const FigureStyle::Panel panel : all_values<FigureStyle::Panel>()) {
    if (panels_.at(static_cast<std::size_t>(panel))->isChecked()) panels.push_back(panel);
  }
  if (!std::ranges::is_sorted(given_.panels))
    std::ranges::stable_sort(panels, {}, [this](auto panel) { return std::ranges::find(given_.panels, panel); });
  if (panels.size() == panels_.size() && std::ranges::is_sorted(panels)) panels.clear();
  return panels;
}

FigureStyle FigureForm::figure_style() const {
  FigureStyle style = given_;
  style.title = title_->text().trimmed().toStdString();
  read_variants(style);
  style.panels = ticked_panels();
  style.width = pixels_in(*width_);
  style.height = pixels_in(*height_);
  style.font_size = pixels_in(*font_size_);
  style.grey = grey_->isChecked();
  return style;
}

}  // namespace warpmeter::gui
