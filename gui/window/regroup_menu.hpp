#pragma once

#include <QMenu>

#include "view/view_state.hpp"
#include "workflow/regrouping.hpp"

namespace warpmeter::gui {

/// Renames the variants of the group on show, moves them to other groups, and makes the group one of steps or rivals.
class RegroupMenu : public QMenu {
  Q_OBJECT

 public:
  using QMenu::QMenu;

  void offer(const ViewState& state);

 signals:
  void chosen(const warpmeter::workflow::Regrouping& change);

 private:
  void add_variant(const VariantKey& key, const std::vector<std::string>& groups);
  /// Asks for one part of the variant's key.
  void ask_for(std::string VariantKey::* part, const VariantKey& key, const QString& question, const QString& proposal);
};

}  // namespace warpmeter::gui
