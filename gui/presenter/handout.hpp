#pragma once

#include <filesystem>

#include "lesson/course.hpp"

namespace warpmeter::gui {

enum class Answers : std::uint8_t { hidden, shown };

/// Writes the lesson as an A4 PDF, with the figures of the course's recording. Returns a sentence for each claim that
/// those figures refute. Throws InputError.
std::vector<std::string> save_handout(const lesson::Course& course, Answers answers, const std::filesystem::path& path);

}  // namespace warpmeter::gui
