#pragma once

#include <QDialog>
#include <QTimer>

#include "lesson/first_draft.hpp"
#include "presenter/slide.hpp"

class QTabBar;

namespace warpmeter::gui {

class CodePicker;
class Notice;
class Session;
class SlideView;
class StepForm;

/// Throws InputError unless the figures on show can be the recording of a lesson on the session's experiment.
void check_recordable(Session& session);

/// Makes a lesson's step from the view on show, previews its slides, and saves it with its experiment and recording.
class StepDialog : public QDialog {
 public:
  /// The session must be recordable.
  StepDialog(Session& session, const lesson::OnShow& shown, QWidget* parent);

  /// Saves, and stays open if that fails.
  void accept() override;
  /// Asks first, if anything was changed.
  void reject() override;

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void lay_out();
  [[nodiscard]] lesson::StepText step() const;
  /// Where the experiment is or will be saved; empty while the user has yet to say.
  [[nodiscard]] std::filesystem::path own_toml() const;
  [[nodiscard]] QString what_saving_does() const;
  void preview_soon(Stage stage);
  void preview();
  void show_slide();
  /// Returns false if the user declined, or has been told of a failure.
  bool save(const std::filesystem::path& toml);

  Session* session_;
  ViewState state_;
  lesson::Course course_;  ///< With the step as it last was without a mistake.
  lesson::StepText untouched_;
  StepForm* form_ = nullptr;
  CodePicker* code_ = nullptr;
  QTabBar* stages_;
  SlideView* slide_;
  Notice* mistake_;
  Notice* files_;
  QTimer typing_pause_;
};

}  // namespace warpmeter::gui
