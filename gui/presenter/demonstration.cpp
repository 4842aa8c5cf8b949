#include "presenter/demonstration.hpp"

#include <fmt/core.h>

#include "explain/wording.hpp"
#include "text/strings.hpp"

namespace warpmeter::gui {
namespace {

std::string first_failure(const Result& result) {
  for (const explain::Comparison& comparison : explain::compare_all(result)) {
    for (const explain::Row& row : comparison.rows) {
      if (row.error() && (!row.point->illegal || result.axes.empty()))
        return fmt::format("{}: {}", in_quotes(row.variant->name), split(*row.error(), '\n').front());
    }
  }
  return {};
}

}  // namespace

Demonstration::Demonstration(Session& session, const lesson::Course& course)
    : session_(&session), first_block_(session.options().block) {
  const ResultPtr& current = session.state().result;
  const bool measured = session.origin() == Origin::measured;
  const bool complete = measured && !session.stale() && !session.busy() && current->options.skipped.empty();
  shown_ = first_ = complete || !course.recording ? Shown{current, measured} : Shown{course.recording};
  connect(&session, &Session::worth_keeping, this, &Demonstration::take);
  connect(&session, &Session::built, this, [this](const ResultPtr& result) {
    if (!shown_.result) shown_ = first_ = {result, true};
  });
  connect(&session, &Session::status_changed, this, &Demonstration::follow_status);
  connect(&session, &Session::progressed, this, [this](const QString& text) {
    if (running_) tell(text.toStdString() + "… (Esc stops the run)");
  });
}

bool Demonstration::outdated() const {
  return result() && (lesson::outdated(*result(), texts()) || result()->options.block != session_->options().block);
}

std::string Demonstration::origin() const {
  if (!result() || !result()->device) return "Not measured, and there is no recording";
  return (shown_.live ? "Measured live on " + result()->device->name : explain::recorded_text(*result())) +
         (outdated() ? " · before the last edit" : "");
}

bool Demonstration::require_gpu() {
  if (can_run()) return true;
  const auto& diagnosis = session_->diagnosis();
  tell(diagnosis ? "Nothing can run live. " + *diagnosis->cannot_run
                 : "Still looking for a GPU. Try again in a moment.");
  return false;
}

void Demonstration::dismiss_notice() {
  if (!running()) notice_.clear();
}

void Demonstration::set_block(const std::string& text) {
  RunOptions options = session_->options();
  options.block = text.empty() ? std::nullopt : std::optional(text);
  session_->set_options(std::move(options));
}

std::string Demonstration::swap_line(const std::string& file, std::uint32_t number, const std::string& text) {
  const std::string source = session_->draft().text(file);
  const std::vector<std::string_view> lines = split(source, '\n');
  if (number > lines.size()) return {};
  const std::string_view old = lines[number - 1];
  session_->draft().set_text(file, std::string(source).replace(old.data() - source.data(), old.size(), text));
  return std::string(old);
}

// A pasted line end would move the lines that the later steps show.
void Demonstration::set_line(const lesson::ShownLine& line, const std::string& text) {
  first_lines_.emplace(std::pair(line.file, line.number), swap_line(line.file, line.number, replaced(text, "\n", " ")));
}

void Demonstration::run() {
  if (!require_gpu()) return;
  explain::Choices choices = session_->state().choices;
  choices.hidden.clear();
  session_->set_choices(std::move(choices));
  session_->run();
  running_ = session_->busy();
  tell(running_ ? "Starting… (Esc stops the run)" : session_->problem());
}

void Demonstration::reset() {
  if (std::exchange(running_, false)) cancel();
  for (const auto& [place, text] : std::exchange(first_lines_, {})) swap_line(place.first, place.second, text);
  set_block(first_block_.value_or(""));
  shown_ = first_;
  tell({});
}

void Demonstration::take(const ResultPtr& result) {
  shown_ = {result, true};
  running_ = false;
  tell(first_failure(*result));
}

void Demonstration::follow_status() {
  if (running_ && !session_->busy() && !session_->problem().empty()) {
    running_ = false;
    notice_ = session_->problem().starts_with("Cancelled") ? "The run was stopped." : session_->problem();
  }
  emit changed();
}

void Demonstration::tell(std::string notice) {
  notice_ = std::move(notice);
  emit changed();
}

}  // namespace warpmeter::gui
