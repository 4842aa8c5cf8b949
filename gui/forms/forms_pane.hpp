#pragma once

#include "style/drawer.hpp"

class QStackedWidget;

namespace warpmeter::gui {

class ExperimentForm;
class FormModel;
class Notice;
class VariantForm;
class VariantList;

/// The list of variants, the forms for the one chosen, and the message about what is wrong.
class FormsPane : public Drawer {
  Q_OBJECT

 public:
  explicit FormsPane(FormModel& model);

 signals:
  void undo_wanted();
  void redo_wanted();

 private:
  void add_pages();
  void refresh();
  void begin_renaming();

  FormModel* model_;
  VariantList* list_;
  QStackedWidget* pages_;
  ExperimentForm* experiment_;
  VariantForm* variant_;
  Notice* message_;
};

}  // namespace warpmeter::gui
