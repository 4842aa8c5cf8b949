#include "window/capture_consent.hpp"

#include "document/session.hpp"
#include "style/questions.hpp"

namespace warpmeter::gui {
namespace {

constexpr const char* main_warning =
    "Warpmeter will build the program and run its main() once, to measure its launches on their real inputs. Its host "
    "code can do anything that you can, so run only code that you trust.";
constexpr const char* commands_warning = "A program can do anything that you can, so run only commands that you trust.";

bool has_program(Session& session) {
  return !session.draft().problem() && workflow::has_program(session.draft().reviewed());
}

/// An experiment that has a file of its own is the user's, whatever it began as.
bool rests_on_guesses(const Draft& draft) {
  return draft.files().files.front().backing == workflow::Backing::none && workflow::rests_on_guesses(draft.texts());
}

/// Shows what the experiment's text would have run. Cancel is the default, since that text may come from anyone.
bool agrees_to_commands(Session& session, QWidget* window) try {
  const Draft& draft = session.draft();
  const ProgramSpec program = draft.texts().parsed.program;
  const std::string text =
      workflow::consent_text(program, draft.location().parent_path().string(), session.route().place);
  const auto answer =
      ask(window, "Run the program, and replace the experiment with its launches?",
          qs(text + (text.empty() ? "" : "\n\n")) + (program.commands.empty() ? main_warning : commands_warning),
          {{"cancel", "Cancel", QMessageBox::RejectRole}, {"capture", "Run the program", QMessageBox::AcceptRole}});
  // The file may have been changed and reloaded while the question stood.
  return answer == QMessageBox::AcceptRole && draft.texts().parsed.program == program;
} catch (const InputError& error) {
  tell(window, "The program cannot be run.", error.what());
  return false;
}

}  // namespace

void run_or_offer_capture(Session& session, QWidget* window) {
  const ProgramSpec program = session.draft().texts().parsed.program;
  if (has_program(session) && workflow::awaits_capture(session.draft().texts().parsed)) {
    ask_to_capture(session, window);
    return;
  }
  if (session.capture_declined() || !has_program(session) || !rests_on_guesses(session.draft())) {
    session.run();
    return;
  }
  const auto answer = ask(window, "This file is a whole program. Run it?", main_warning,
                          {{"capture", "Run the program", QMessageBox::AcceptRole},
                           {"guess", "Kernels alone, on guesses", QMessageBox::NoRole},
                           {"cancel", "Cancel", QMessageBox::RejectRole}});
  const bool nothing_more_to_show = program.commands.empty() && program.flags.empty();
  if (answer == QMessageBox::AcceptRole && (nothing_more_to_show || agrees_to_commands(session, window)))
    session.capture();
  if (answer != QMessageBox::NoRole) return;
  session.decline_capture();
  session.run();
}

void ask_to_capture(Session& session, QWidget* window) {
  if (!has_program(session)) {
    tell(window, "There is no program to capture.",
         qs(session.draft().problem().value_or("The source has no main(). Press Run to measure its kernels alone.")));
  } else if (agrees_to_commands(session, window)) {
    session.capture();
  }
}

void ask_to_delete_capture(Session& session, QWidget* window) {
  const auto answer =
      ask(window, qs("Delete " + session.draft().texts().parsed.capture + "?"),
          "It holds the program's data. The figures stay, and the experiment runs again only once its program has been "
          "captured again.",
          {{"cancel", "Cancel", QMessageBox::RejectRole}, {"delete", "Delete", QMessageBox::DestructiveRole}});
  if (answer == QMessageBox::DestructiveRole) session.captures().delete_capture();
}

}  // namespace warpmeter::gui
