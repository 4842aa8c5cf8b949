#include <fmt/core.h>

#include "desktop/arguments.hpp"
#include "presenter/handout.hpp"

namespace warpmeter::desktop {

void export_handout(const Arguments& arguments) {
  const lesson::Course course = lesson::open_course(arguments.target);
  const gui::Answers answers = arguments.answers ? gui::Answers::shown : gui::Answers::hidden;
  for (const std::string& doubt : gui::save_handout(course, answers, *arguments.handout))
    fmt::print(stderr, "{}\n", doubt);
  if (course.recording) return;
  fmt::print(
      stderr, "There is no recording, so the figures are unavailable. Make one: warpmeter-cli run {} --json {}\n",
      course.bundle.toml.path, std::filesystem::path(course.bundle.toml.path).replace_extension(".json").string());
}

}  // namespace warpmeter::desktop
