#pragma once

#include <filesystem>
#include <string>

#include "workflow/workflow.hpp"

/// An experiment's program: the commands that run it, consent to them, and the capture that they leave.
namespace warpmeter::workflow {

/// Throws InputError for a command that has no words or an open quote, and for a filter that is no regular expression.
void check_program(const ProgramSpec& program);

/// An experiment that is yet to be captured from these commands, named after the first. Throws InputError.
Bundle experiment_for(const ProgramSpec& program);
/// The experiment with this folder and kernel filter, where they are not empty. Throws InputError.
Bundle with_capture_settings(Bundle bundle, const std::string& folder, const std::string& kernel);

/// Whether it has commands, or a source with a main().
bool has_program(const Bundle& bundle);
/// Whether it has commands, and nothing to measure until they have run.
bool awaits_capture(const Experiment& experiment);

/// The commands and host-compiler flags that a person must see before a capture, and where they would run. Empty where
/// there are none. `folder` is the experiment's, and `place` is Route::place. Throws InputError.
std::string consent_text(const ProgramSpec& program, const std::string& folder, const std::string& place);

/// A result's experiment without the files that only its machine code names, such as a script or a library's headers.
Bundle without_listed_files(const Bundle& bundle);

// In both, `remote` leads to the machine that holds the capture, and is empty for this one. `folder` is where the
// experiment has been so far. They throw InputError or SetupError.

/// Puts the capture into `destination`, or on another machine into its data folder.
void keep_capture_of(const Bundle& bundle, const std::filesystem::path& folder,
                     const std::filesystem::path& destination, const Ask& remote);
/// Deletes the capture; with an empty bundle, all that are cached. Returns a sentence on what went.
std::string delete_capture_of(const Bundle& bundle, const std::filesystem::path& folder, const Ask& remote);

}  // namespace warpmeter::workflow
