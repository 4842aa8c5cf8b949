// The part of Session that changes the experiment on the user's behalf.
#include <QSignalBlocker>

#include "document/session.hpp"
#include "explain/trials.hpp"
#include "os/errors.hpp"

namespace warpmeter::gui {

void Session::test(const explain::Finding& finding) {
  try {
    set_toml_quietly(explain::with_trial(draft_.toml(), *state_.result, state_.group, finding).text);
    run();
  } catch (const InputError& error) {
    report(error.what());
  }
}

// Live mode must not take this for typing.
void Session::set_toml_quietly(const std::string& toml) {
  QSignalBlocker quiet(draft_);
  draft_.set_text(draft_.toml().path, toml);
  quiet.unblock();
  emit draft_.edited();
}

void Session::adopt_proposal(const std::string& toml) {
  const bool has_toml_file = draft_.files().files.front().backing != Backing::none;
  if (has_toml_file || draft_.modified() || with_launch_of({}, options_) != options_) {
    // Opening would lose the user's undo history and launch.
    set_toml_quietly(toml);
    compile();
    return;
  }
  // Opened afresh, it counts as no edit, so closing asks nothing and nothing is saved.
  DraftFiles files = draft_.files();
  files.files.front().text = files.files.front().base = toml;
  draft_.restore(std::move(files));
}

void Session::untick_newcomers(const Experiment& experiment) {
  for (const VariantKey& key : unticked(experiment)) {
    if (unticked_.insert(key).second) state_.choices.hidden.insert(key);
  }
}

}  // namespace warpmeter::gui
