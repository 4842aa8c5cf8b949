#include "lesson/course.hpp"

#include <fmt/core.h>

#include "formats/experiment_file.hpp"
#include "formats/figure_style.hpp"
#include "formats/result_file.hpp"
#include "library/library.hpp"
#include "os/files.hpp"
#include "text/encoding.hpp"

namespace warpmeter::lesson {
namespace {

namespace fs = std::filesystem;

fs::path beside(const std::string& target, std::string_view ending) {
  return library::experiment_path(target).replace_extension(ending);
}

bool is_file(const fs::path& path) {
  std::error_code error;
  return fs::is_regular_file(path, error);
}

TextFile lesson_file(const std::string& target) {
  if (!has_lesson(target)) {
    throw InputError(library::find(target) != nullptr
                         ? fmt::format("{} has no lesson. Choose one of the library's questions or lessons.", target)
                         : fmt::format("{} has no lesson. Write one in {}.", target,
                                       beside(target, library::lesson_ending).string()));
  }
  if (const library::Entry* entry = library::find(target)) return *entry->lesson;
  return lesson_beside(target);
}

std::optional<Result> recording_of(const std::string& target) {
  if (library::find(target) != nullptr) return library::recording(target);
  const fs::path path = beside(target, ".json");
  return is_file(path) ? std::optional(load_result(path)) : std::nullopt;
}

bool holds_run_of(const fs::path& file, const Result& result) try {
  const Result kept = load_result(file);
  return kept.created == result.created && !outdated(kept, result.experiment);
} catch (const InputError&) {
  return false;
}

}  // namespace

bool has_lesson(const std::string& target) {
  const library::Entry* entry = library::find(target);
  return entry != nullptr ? entry->lesson.has_value() : is_file(beside(target, library::lesson_ending));
}

Course open_course(const std::string& target, std::optional<Bundle> edited) {
  Course course{.bundle = edited ? std::move(*edited) : library::open_target(target)};
  course.lesson = parse_lesson(lesson_file(target), course.bundle);
  if (auto recording = recording_of(target)) course.recording = std::make_shared<const Result>(std::move(*recording));
  return course;
}

std::vector<fs::path> files_of(const std::string& target, const Course& course) {
  std::vector<fs::path> files = library::files_of(target, course.bundle);
  if (!files.empty()) files.push_back(beside(target, ".json"));
  return files;
}

TextFile lesson_beside(const fs::path& toml) {
  const fs::path path = beside(toml, library::lesson_ending);
  return {path.filename().string(), is_file(path) ? read_text_file(path) : ""};
}

std::optional<fs::path> other_recording(const fs::path& toml, const Result& recording) {
  const fs::path path = beside(toml, ".json");
  return is_file(path) && !holds_run_of(path, recording) ? std::optional(path) : std::nullopt;
}

void save_lesson(const fs::path& toml, const TextFile& lesson, std::string_view recording) {
  const fs::path path = beside(toml, library::lesson_ending);
  const fs::path json = beside(toml, ".json");
  for (const fs::path& each : {path, json}) {
    os::refuse_special(each);
    os::check_writable(each);
  }
  const std::string bytes = encode_edit(is_file(path) ? read_text_bytes(path) : "", lesson.text, lesson.path);
  os::write_file(json, recording);
  os::write_file(path, bytes);
}

bool outdated(const Result& result, const Bundle& bundle) {
  return !same_texts(without_figure_style(result.experiment), without_figure_style(bundle));
}

std::optional<Result> current_recording(const fs::path& toml, const Bundle& bundle) try {
  std::optional<Result> recording = has_lesson(toml) ? recording_of(toml) : std::nullopt;
  if (!recording || outdated(*recording, bundle)) return std::nullopt;
  recording->experiment = parse_bundle(bundle.toml, recording->experiment.sources);
  return recording;
} catch (const InputError&) {
  return std::nullopt;  // Presenting the lesson says what is wrong with it.
}

}  // namespace warpmeter::lesson
