#include "window/tools_menu.hpp"

#include <QActionGroup>
#include <QApplication>
#include <QClipboard>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QMainWindow>
#include <QPushButton>
#include <QRegularExpressionValidator>
#include <QStatusBar>

#include "document/session.hpp"
#include "os/errors.hpp"
#include "remote/saved_remotes.hpp"
#include "style/labels.hpp"
#include "style/questions.hpp"

namespace warpmeter::gui {
namespace {

QLineEdit* bound_field(const QString& name, std::optional<double> bound) {
  auto* field = named(new QLineEdit(bound ? QString::number(*bound) : ""), name);
  field->setValidator(
      new QRegularExpressionValidator(QRegularExpression(R"((\d{1,9}\.?\d*([eE][-+]?\d\d?)?)?)"), field));
  field->setPlaceholderText("Such as 1e-3");
  return field;
}

std::optional<double> bound_in(const QLineEdit& field) {
  return field.text().isEmpty() ? std::nullopt : std::optional(field.text().toDouble());
}

}  // namespace

ToolsMenu::ToolsMenu(Session& session, QMainWindow& window)
    : QMenu("&Tools", &window), session_(&session), window_(&window) {
  addAction("&Copy the equal command", QKeySequence("Ctrl+Alt+C"), this, &ToolsMenu::copy_command);
  addAction("Check the &set-up…", this, &ToolsMenu::show_checks)->setObjectName("doctor");
  addSeparator();
  addAction("&Output check…", this, &ToolsMenu::ask_for_output_check)->setObjectName("output_check");
  add_timers();
  addSeparator();
  QAction* forget = addAction("&Delete all cached captures…", this, &ToolsMenu::ask_to_delete_captures);
  forget->setObjectName("forget");
  connect(&session, &Session::status_changed, forget, [this, forget] { forget->setEnabled(!session_->busy()); });
}

void ToolsMenu::add_timers() {
  QMenu* menu = addMenu("First &timer to try");
  auto* group = new QActionGroup(menu);
  for (const Timer timer : all_values<Timer>()) {
    QAction* action = group->addAction(qs(name_of(timer)));
    action->setObjectName("timer:" + action->text());
    action->setCheckable(true);
    action->setChecked(timer == session_->options().timer);
    connect(action, &QAction::triggered, this, [this, timer] {
      RunOptions options = session_->options();
      options.timer = timer;
      session_->set_options(options);
    });
  }
  menu->addActions(group->actions());
}

std::string ToolsMenu::target() const {
  const Draft& draft = session_->draft();
  if (draft.is_builtin() && !session_->builtin().empty() && draft.location().empty()) return session_->builtin();
  if (draft.modified() || draft.location().empty())
    throw InputError("A command runs the files on disk. Save the experiment (Ctrl+S), and copy the command again.");
  return draft.location().string();
}

void ToolsMenu::copy_command() try {
  const explain::Choices& choices = session_->state().choices;
  const std::vector<VariantKey> unticked_in_file = unticked(session_->draft().texts().parsed);
  workflow::RunSetting run{
      .target = target(),
      .options = session_->options(),
      .tolerance = choices.tolerance,
      .all_variants = !unticked_in_file.empty() && choices.hidden.empty() && session_->origin() == Origin::measured};
  run.no_capture = workflow::is_lone_source(run.target) && workflow::has_main(session_->draft().texts());
  if (const auto chosen = choices.baselines.find(session_->state().group); chosen != choices.baselines.end())
    run.baseline = chosen->second;
  if (const SavedRemotes remotes = SavedRemotes::load(); session_->route().remote() && remotes.chosen >= 0)
    run.remote = remotes.all.begin()[remotes.chosen];
  const QString command = qs(workflow::run_command(run));
  QApplication::clipboard()->setText(command);
  const bool more = std::ranges::any_of(
      choices.hidden, [&](const VariantKey& key) { return std::ranges::count(unticked_in_file, key) == 0; });
  window_->statusBar()->showMessage(
      (more ? "Copied. It also runs the unticked variants, unless the .toml gives them ticked = false: " : "Copied: ") +
          command,
      15000);
} catch (const InputError& error) {
  tell(window_, "There is no command for this yet.", error.what());
}

void ToolsMenu::show_checks() {
  const auto& diagnosis = session_->diagnosis();
  if (!diagnosis || diagnosis->checks.empty()) {
    tell(window_, "The GPU has not been looked at yet.", "Choose Run > Look for GPUs again, and then this once more.");
    return;
  }
  QStringList lines;
  for (const protocol::Check& check : diagnosis->checks)
    lines << QString("%1: %2. %3").arg(qs(check.name), qs(name_of(check.health)), qs(check.detail));
  tell(window_, diagnosis->cannot_run ? "Warpmeter cannot measure on this machine." : "Warpmeter can measure.",
       lines.join("\n\n"));
}

void ToolsMenu::ask_for_output_check() {
  RunOptions options = session_->options();
  QDialog dialog(window_);
  named(&dialog, "Output check")->setWindowTitle("Output check");
  auto* hint = new Notice(Notice::Tone::hint, "Output check hint");
  hint->say(
      "In the next run, a number fails unless it is within atol + rtol × the other variant's number. With both "
      "empty, the experiment's own check applies.");
  QLineEdit* absolute = bound_field("atol", options.check.atol);
  QLineEdit* relative = bound_field("rtol", options.check.rtol);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
  for (QLineEdit* field : {absolute, relative}) {
    connect(field, &QLineEdit::textChanged, buttons, [=] {
      buttons->button(QDialogButtonBox::Ok)
          ->setEnabled(absolute->hasAcceptableInput() && relative->hasAcceptableInput());
    });
  }
  auto* form = new QFormLayout(&dialog);
  form->addRow(hint);
  form->addRow("&Absolute (atol)", absolute);
  form->addRow("&Relative (rtol)", relative);
  form->addRow(buttons);
  dialog.setMinimumWidth(420);
  if (dialog.exec() != QDialog::Accepted) return;
  options.check.atol = bound_in(*absolute);
  options.check.rtol = bound_in(*relative);
  session_->set_options(options);
}

void ToolsMenu::ask_to_delete_captures() {
  const std::string place = session_->route().remote() ? session_->route().place : "this machine";
  const auto answer =
      ask(window_, qs("Delete all cached captures on " + place + "?"),
          "They hold your programs' data. Saved experiments keep their own copies. One that was never saved runs again "
          "only once its program has been captured again.",
          {{"cancel", "Cancel", QMessageBox::RejectRole}, {"delete", "Delete", QMessageBox::DestructiveRole}});
  if (answer == QMessageBox::DestructiveRole) session_->captures().delete_cached_captures();
}

}  // namespace warpmeter::gui
