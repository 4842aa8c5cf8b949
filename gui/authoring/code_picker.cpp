#include "authoring/code_picker.hpp"

#include "style/theme.hpp"
#include "style/widgets.hpp"
#include "text/strings.hpp"

namespace warpmeter::gui {
namespace {

QTreeWidgetItem* tickable(const std::string& words, bool ticked) {
  auto* item = new QTreeWidgetItem({qs(words)});
  item->setCheckState(0, ticked ? Qt::Checked : Qt::Unchecked);
  return item;
}

bool is_ticked(const QTreeWidgetItem* item) { return item->checkState(0) == Qt::Checked; }

}  // namespace

CodePicker::CodePicker(std::span<const lesson::Paragraph> paragraphs, const lesson::StepText& step) {
  named(this, "Code to show");
  setHeaderHidden(true);
  setFont(code_font());
  for (const lesson::Paragraph& paragraph : paragraphs) {
    const bool shown = std::ranges::count(step.code, paragraph.words) > 0;
    QTreeWidgetItem* item = tickable(paragraph.words, shown);
    for (const std::string& line : paragraph.lines) {
      // A lone brace would highlight every line that holds one.
      if (std::ranges::any_of(line, is_word_character))
        item->addChild(tickable(line, shown && std::ranges::count(step.mark, line) > 0));
    }
    addTopLevelItem(item);
    if (shown && currentItem() == nullptr) setCurrentItem(item);
  }
  connect(this, &QTreeWidget::itemChanged, this, [](QTreeWidgetItem* item) {
    if (item->parent() != nullptr && is_ticked(item)) item->parent()->setCheckState(0, Qt::Checked);
  });
}

void CodePicker::write_into(lesson::StepText& step) const {
  step.code.clear();
  step.mark.clear();
  for (int i = 0; i < topLevelItemCount(); ++i) {
    const QTreeWidgetItem* paragraph = topLevelItem(i);
    if (!is_ticked(paragraph)) continue;
    step.code.push_back(paragraph->text(0).toStdString());
    for (int k = 0; k < paragraph->childCount(); ++k) {
      if (is_ticked(paragraph->child(k))) step.mark.push_back(paragraph->child(k)->text(0).toStdString());
    }
  }
}

}  // namespace warpmeter::gui
