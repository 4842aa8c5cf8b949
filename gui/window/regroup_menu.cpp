#include "window/regroup_menu.hpp"

#include <QInputDialog>

#include "text/strings.hpp"

namespace warpmeter::gui {

void RegroupMenu::offer(const ViewState& state) {
  qDeleteAll(findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
  clear();
  if (!state.result) return;
  QAction* steps = addAction("These are steps, not rivals");
  steps->setCheckable(true);
  steps->setChecked(group_named(state.result->experiment.parsed, state.group).kind == GroupKind::steps);
  connect(steps, &QAction::triggered, this, [this, group = state.group](bool checked) {
    emit chosen(workflow::SetKind{group, checked ? GroupKind::steps : GroupKind::rivals});
  });
  addSeparator();
  const std::vector<std::string> groups = groups_of(*state.result);
  for (const Variant& variant : state.result->variants) {
    if (variant.group == state.group) add_variant(variant.key(), groups);
  }
}

void RegroupMenu::add_variant(const VariantKey& key, const std::vector<std::string>& groups) {
  const auto caption = [this](const std::string& text) {
    return plain_caption(fontMetrics().elidedText(qs(text), Qt::ElideMiddle, 400));
  };
  QMenu* menu = addMenu(caption(key.name));
  menu->addAction("Rename…", this, [this, key] { ask_for(&VariantKey::name, key, "Its new name:", qs(key.name)); });
  for (const std::string& group : groups) {
    if (group == key.group) continue;
    menu->addAction(caption("Move to " + (group.empty() ? "the other variants" : in_quotes(group))), this,
                    [this, key, group] { emit chosen(workflow::Relabel{key, {group, key.name}}); });
  }
  menu->addAction("Move to a new group…", this,
                  [this, key] { ask_for(&VariantKey::group, key, "The new group's name:", {}); });
}

void RegroupMenu::ask_for(std::string VariantKey::* part, const VariantKey& key, const QString& question,
                          const QString& proposal) {
  const QString typed =
      QInputDialog::getText(parentWidget(), "Warpmeter", question, QLineEdit::Normal, proposal).trimmed();
  VariantKey changed = key;
  changed.*part = typed.toStdString();
  if (!typed.isEmpty() && changed != key) emit chosen(workflow::Relabel{key, changed});
}

}  // namespace warpmeter::gui
