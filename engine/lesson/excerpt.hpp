#pragma once

#include "lesson/lesson.hpp"

/// Lines are chosen by their words and not their numbers, so that a lesson survives edits of its source.
namespace warpmeter::lesson {

/// The run of lines between blank ones that first holds the words. Throws InputError.
std::vector<ShownLine> paragraph_with(const Bundle& bundle, std::string_view words);

/// Both act on each of the lines that holds the words, and throw InputError if none does.
void hide_lines(std::vector<ShownLine>& lines, const Bundle& bundle, std::string_view words);
void mark_lines(std::vector<ShownLine>& lines, const Bundle& bundle, std::string_view words);

}  // namespace warpmeter::lesson
