#pragma once

class QWidget;

namespace warpmeter::gui {

class Session;

/// Runs the draft. Where that would rest on guesses and the source has a main(), or where it has only commands, it
/// first offers to capture.
void run_or_offer_capture(Session& session, QWidget* window);

/// Says that the program's host code will run, shows its commands and flags, and captures if the user agrees.
void ask_to_capture(Session& session, QWidget* window);

void ask_to_delete_capture(Session& session, QWidget* window);

}  // namespace warpmeter::gui
