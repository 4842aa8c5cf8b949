#pragma once

class QWidget;

namespace warpmeter::gui {

class Session;

/// Runs the draft. Where that would rest on guesses and the source has a main(), it first offers to capture.
void run_or_offer_capture(Session& session, QWidget* window);

/// Says that the program's host code will run, and captures if the user agrees.
void ask_to_capture(Session& session, QWidget* window);

}  // namespace warpmeter::gui
