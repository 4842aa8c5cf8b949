#include "cli/outputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "formats/bundle_file.hpp"
#include "library/library.hpp"
#include "os/descriptor.hpp"
#include "os/errors.hpp"
#include "os/files.hpp"
#include "report/html.hpp"
#include "report/json.hpp"
#include "report/summary.hpp"
#include "source/repair.hpp"
#include "text/shell_words.hpp"
#include "text/strings.hpp"

namespace warpmeter::cli {
namespace {

std::vector<std::string> paths_of(const Outputs& outputs) {
  std::vector<std::string> paths;
  for (const auto& path : {outputs.json, outputs.csv, outputs.html}) {
    if (path) paths.push_back(*path);
  }
  return paths;
}

void check_name(const std::string& path) {
  const std::string extension = os::extension_of(path);
  if (extension != ".cu" && extension != ".cuh" && extension != ".toml") return;
  throw InputError(
      fmt::format("{} is named like an experiment's file, which an output would destroy. Choose another name.", path));
}

void note_damage(const Result& result) {
  if (std::ranges::all_of(result.variants, [](const Variant& variant) { return variant.code != nullptr; })) return;
  for (const TextFile& source : result.experiment.sources) {
    const std::string note = damage_note(source);
    for (const std::string_view line : split(note, '\n')) {
      if (!line.empty()) tell(std::string(line));
    }
  }
}

}  // namespace

void tell(const std::string& line) { fmt::print(stderr, "{}\n", report::printable(line)); }

void write_output(const std::string& path, const std::string& content) {
  if (path != "-") {
    os::write_file(path, content);
    return;
  }
  if (std::fwrite(content.data(), 1, content.size(), stdout) == content.size() && std::fflush(stdout) == 0) return;
  throw InputError(fmt::format("Cannot write to standard output: {}. Send it somewhere with room.", os::last_error()));
}

void check_outputs(const Settings& settings, const Bundle& bundle) {
  const std::vector<std::string> paths = paths_of(settings.outputs);
  if (paths.empty()) return;
  std::vector<std::filesystem::path> inputs = library::files_of(settings.target, bundle);
  // A captured program runs in its source's folder, and may read a file that an argument names.
  for (const std::string& argument : settings.program_arguments)
    inputs.push_back(std::filesystem::path(settings.target).parent_path() / argument);
  const ProgramSpec& program = bundle.parsed.program;
  for (const std::string& command : settings.commands) {
    for (const std::string& word : split_words(command)) inputs.push_back(std::filesystem::path(program.folder) / word);
  }
  for (const std::string& path : paths) {
    if (std::ranges::count_if(paths, [&](const std::string& other) { return os::same_file(path, other); }) > 1)
      throw InputError(fmt::format("Two outputs go to {}. Give each its own file.", path));
    if (path == "-") continue;
    check_name(path);
    check_spares_inputs(path, inputs);
    os::check_writable(path);
    // Kept open, since closing a pipe would tell its reader that nothing comes.
    static std::vector<os::Descriptor> held;
    if (os::is_special(path)) held.push_back(os::open_special(path));
  }
}

void deliver(const Result& result, const explain::Choices& choices, const Outputs& outputs, const std::string& text) {
  if (outputs.json) write_output(*outputs.json, report::result_json(result, choices));
  if (outputs.csv) write_output(*outputs.csv, as_csv(report::full_table(result, choices)));
  if (outputs.html) write_output(*outputs.html, report::result_html(result, 0, choices));
  if (std::ranges::count(paths_of(outputs), "-") == 0) write_output("-", text);
  note_damage(result);
}

}  // namespace warpmeter::cli
