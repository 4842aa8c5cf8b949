#include "files/save_questions.hpp"

#include <QFileDialog>

#include "style/questions.hpp"

namespace warpmeter::gui {

QString ask_where_to_save(QWidget* window, const QString& title, const QString& proposal) {
  const QString path = QFileDialog::getSaveFileName(window, title, proposal, "Experiments (*.toml)", nullptr,
                                                    QFileDialog::DontConfirmOverwrite);
  return path.isEmpty() || path.endsWith(".toml") ? path : path + ".toml";
}

bool write_with_consent(QWidget* window, const QString& failure,
                        const std::function<void(workflow::Overwrite)>& writer) {
  for (const workflow::Overwrite overwrite : {workflow::Overwrite::refuse, workflow::Overwrite::allow}) {
    try {
      writer(overwrite);
      return true;
    } catch (const workflow::NeedsConsent& objection) {
      const auto answer =
          ask(window, "Saving here touches other files.", objection.what(),
              {{"cancel", "Cancel", QMessageBox::RejectRole}, {"allow", "Allow", QMessageBox::DestructiveRole}});
      if (answer == QMessageBox::RejectRole) break;
    } catch (const InputError& error) {
      tell(window, failure, error.what());
      break;
    }
  }
  return false;
}

}  // namespace warpmeter::gui
