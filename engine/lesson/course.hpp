#pragma once

#include <filesystem>
#include <memory>

#include "lesson/lesson.hpp"
#include "model/result.hpp"

namespace warpmeter::lesson {

/// A lesson with what it needs to be given.
struct Course {
  Lesson lesson;
  Bundle bundle;
  std::shared_ptr<const Result> recording;  ///< Null where there is none.
};

/// Whether a built-in's name has a lesson, or NAME.lesson.toml lies beside a NAME.toml or a NAME.cu.
bool has_lesson(const std::string& target);

/// The target's lesson, for its experiment as it is or as `edited`. A file's recording is NAME.json beside it.
/// Throws InputError.
Course open_course(const std::string& target, std::optional<Bundle> edited = std::nullopt);

/// What a handout must not replace: the target's experiment, lesson and recording.
std::vector<std::filesystem::path> files_of(const std::string& target, const Course& course);

/// NAME.lesson.toml beside the experiment NAME.toml. Its text is empty where there is no such file. Throws InputError.
TextFile lesson_beside(const std::filesystem::path& toml);

/// The recording beside the experiment, if saving this one would replace that of another run, or some other file.
std::optional<std::filesystem::path> other_recording(const std::filesystem::path& toml, const Result& recording);

/// Writes both beside the experiment. The lesson goes last, so that after a failure it lacks its new step and saving
/// can be tried again. Throws InputError.
void save_lesson(const std::filesystem::path& toml, const TextFile& lesson, std::string_view recording);

/// Whether the result was measured from other texts than these. Their [figure] does not count.
bool outdated(const Result& result, const Bundle& bundle);

/// The recording of the lesson beside the experiment, with the experiment's [figure]; nothing if it is outdated.
std::optional<Result> current_recording(const std::filesystem::path& toml, const Bundle& bundle);

}  // namespace warpmeter::lesson
