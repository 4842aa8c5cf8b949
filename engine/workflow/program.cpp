#include "workflow/program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <regex>

#include "formats/bundle_file.hpp"
#include "formats/capture_storage.hpp"
#include "formats/experiment_file.hpp"
#include "formats/toml_patch.hpp"
#include "formats/toml_values.hpp"
#include "os/errors.hpp"
#include "os/files.hpp"
#include "text/printable.hpp"
#include "text/strings.hpp"
#include "text/units.hpp"

namespace warpmeter::workflow {
namespace {

/// "bench", for ./bench and for python bench.py alike.
std::string program_name(const std::string& command) {
  const Words words = split_words(command);
  const auto script = std::ranges::find_if(
      words, [](const std::string& word) { return is_among(os::extension_of(word), ".py .sh .jl"); });
  const std::string stem = std::filesystem::path(script == words.end() ? words.front() : *script).stem().string();
  return stem.empty() || stem.starts_with('.') || stem.starts_with('-') ? "program" : stem;
}

std::string ask_about_capture(protocol::Task task, const Bundle& bundle, const std::filesystem::path& folder,
                              const Ask& remote) {
  const client::Answer answer =
      remote({.task = task, .experiment = {bundle.toml, {}, bundle.parsed}, .folder = folder.string()});
  if (answer.outcome == protocol::Outcome::no_setup) throw SetupError(answer.message);
  if (answer.outcome != protocol::Outcome::done) throw InputError(answer.message);
  return answer.message;
}

}  // namespace

void check_program(const ProgramSpec& program) {
  for (const std::string& command : program.commands) {
    const Words words = split_words(command);
    if (words.empty() || words.front().empty())
      throw InputError("A command is empty. Name a program, as in: python bench.py");
  }
  // std::regex recurses over its pattern.
  constexpr std::size_t longest_filter = 1000;
  if (program.kernel.size() > longest_filter)
    throw InputError(fmt::format("The kernel filter is longer than {} characters. Shorten it.", longest_filter));
  try {
    static_cast<void>(std::regex(program.kernel));
  } catch (const std::regex_error&) {
    throw InputError(
        fmt::format("The kernel filter {} is no regular expression. Write, say, gemm|softmax, with a \\ before a "
                    "bracket or a * that "
                    "is part of a name.",
                    in_quotes(program.kernel)));
  }
}

Bundle experiment_for(const ProgramSpec& program) {
  if (program.commands.empty()) throw InputError("There is no command. Name a program, as in: python bench.py");
  check_program(program);
  Bundle bundle =
      parse_bundle({program_name(program.commands.front()) + ".toml",
                    fmt::format("format = {}\ntitle = {}\n{}", experiment_format,
                                toml_string(joined(program.commands, "; ")), toml_values::program(program))});
  check_parsed(bundle);
  return bundle;
}

Bundle with_capture_settings(Bundle bundle, const std::string& folder, const std::string& kernel) {
  if (folder.empty() && kernel.empty()) return bundle;
  TomlPatch patch(bundle.toml, "variant");
  if (!folder.empty()) patch.set({"program", "folder"}, toml_string(folder));
  if (!kernel.empty()) patch.set({"program", "kernel"}, toml_string(kernel));
  bundle = parse_bundle({bundle.toml.path, patch.text()}, std::move(bundle.sources));
  check_parsed(bundle);
  return bundle;
}

bool has_program(const Bundle& bundle) { return !bundle.parsed.program.commands.empty() || has_main(bundle); }

bool awaits_capture(const Experiment& experiment) {
  return !experiment.program.commands.empty() && experiment.variants.empty();
}

std::string consent_text(const ProgramSpec& program, const std::string& folder, const std::string& place) {
  check_program(program);
  std::vector<std::string> lines;
  if (!program.commands.empty()) {
    const std::string& where = program.folder.empty() ? folder : program.folder;
    lines.push_back(
        fmt::format("It runs{}{}:", where.empty() ? "" : " in " + where, place.empty() ? "" : " on " + place));
  }
  // Word by word, so that no run of blanks pushes a part out of sight.
  for (const std::string& command : program.commands) lines.push_back("    " + command_line(split_words(command)));
  if (!program.flags.empty()) {
    lines.emplace_back("It is built with these flags for the host compiler and the linker:");
    lines.push_back("    " + command_line(program.flags));
  }
  for (std::string& line : lines) line = printable(line);
  return joined(lines, "\n");
}

Bundle without_listed_files(const Bundle& bundle) {
  if (bundle.parsed.capture.empty()) return bundle;
  try {
    return with_sources(bundle, [&](const std::string& path) {
      const auto found = std::ranges::find(bundle.sources, path, &TextFile::path);
      return found == bundle.sources.end() ? std::nullopt : std::optional(found->text);
    });
  } catch (const InputError&) {
    return bundle;  // A result opens even where its experiment could not run.
  }
}

void keep_capture_of(const Bundle& bundle, const std::filesystem::path& folder,
                     const std::filesystem::path& destination, const Ask& remote) {
  if (bundle.parsed.capture.empty()) return;
  if (remote) {
    ask_about_capture(protocol::Task::keep, bundle, folder, remote);
  } else {
    keep_capture(bundle.parsed.capture, folder, destination);
  }
}

std::string delete_capture_of(const Bundle& bundle, const std::filesystem::path& folder, const Ask& remote) {
  const std::string& name = bundle.parsed.capture;
  if (name.empty() && !bundle.toml.path.empty())
    throw InputError(fmt::format("{} has no capture, so there is nothing to delete.", bundle.toml.path));
  if (remote) return ask_about_capture(protocol::Task::forget, bundle, folder, remote);
  if (name.empty()) {
    const std::uint64_t bytes = delete_cached_captures();
    return bytes == 0 ? "The cache holds no capture." : fmt::format("Deleted {} of cached captures.", size_text(bytes));
  }
  if (!find_capture(name, folder)) return fmt::format("{} is not on this machine.", name);
  return fmt::format("Deleted {} ({}).", name, size_text(delete_capture(name, folder)));
}

}  // namespace warpmeter::workflow
