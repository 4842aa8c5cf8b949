// The part of the session that edits the draft for the user.
#include "document/session.hpp"
#include "export/styling.hpp"
#include "os/errors.hpp"

namespace warpmeter::gui {

bool Session::kernels_changed() const {
  return !draft_.problem() && !awaits_proposal() && workflow::kernels_changed(followed_, draft_.reviewed());
}

void Session::follow_kernels(std::function<void()> next) {
  if (std::exchange(busy_, true) && diagnosis_) runs_.abandon();
  capturing_ = in_program_ = false;
  workflow::Job job = job_for(protocol::Task::inspect, draft_.reviewed());
  job.earlier = {followed_, state_.group};
  const auto ended = [this, next = std::move(next), generation = ++generation_,
                      toml = draft_.toml()](const Ending& ending) {
    if (generation != generation_) return;
    busy_ = false;
    // A .toml that was typed in meanwhile is not overwritten. That edit leads here again.
    if (ending.proposed && draft_.toml() == toml) {
      followed_ = ending.proposed->experiment.sources;
      if (!ending.proposed->notes.empty()) proposed_.notes = ending.proposed->notes;
      if (ending.proposed->experiment.toml != toml) set_toml_quietly(ending.proposed->experiment.toml.text);
    }
    if (ending.answer.outcome != protocol::Outcome::cancelled) next();
    emit status_changed();
  };
  runs_.perform(std::move(job), {.ended = ended});
  emit progressed("Reading the kernels' parameters", 0);
  emit status_changed();
}

workflow::Rival Session::duplicate_kernel(const std::string& path, std::uint32_t line) {
  workflow::Rival rival = workflow::rival_of(draft_.bundle(), path, line, state_.group);
  const bool in_step = !kernels_changed();
  draft_.set_text(rival.source.path, rival.source.text);
  // Where the original has no variant to copy, the copy gets one like any new kernel.
  if (in_step && rival.toml != draft_.toml()) followed_ = draft_.texts().sources;
  draft_.set_text(rival.toml.path, rival.toml.text);
  return rival;
}

void Session::set_figure_style(const FigureStyle& style) try {
  const TextFile toml = with_figure_style(draft_.toml(), style);
  if (toml == draft_.toml()) return;
  if (state_.result) state_.result = with_figure_style(*state_.result, style);
  set_toml_quietly(toml.text);
  emit state_changed();
} catch (const InputError& error) {
  report(std::string("The figure's style was not kept. ") + error.what());
}

}  // namespace warpmeter::gui
