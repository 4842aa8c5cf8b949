#include "document/session.hpp"

#include <QSignalBlocker>
#include <algorithm>

#include "formats/result_file.hpp"
#include "guess/proposal.hpp"
#include "lesson/course.hpp"
#include "library/library.hpp"
#include "os/errors.hpp"
#include "os/trace.hpp"
#include "style/widgets.hpp"
#include "text/printable.hpp"
#include "workflow/tuner.hpp"

namespace warpmeter::gui {

using protocol::Outcome;
using protocol::Task;

namespace {

/// The hidden variants that still exist. A group that is hidden whole is run, or it could never be ticked again.
std::vector<VariantKey> to_skip(const Experiment& experiment, const std::set<VariantKey>& hidden) {
  if (experiment.variants.empty()) return {hidden.begin(), hidden.end()};
  std::set<std::string> shown_groups;
  std::vector<VariantKey> skipped;
  for (const VariantSpec& variant : experiment.variants) {
    if (hidden.contains({variant.group, variant.name})) {
      skipped.push_back({variant.group, variant.name});
    } else {
      shown_groups.insert(variant.group);
    }
  }
  std::erase_if(skipped, [&](const VariantKey& key) { return !shown_groups.contains(key.group); });
  return skipped;
}

/// What was chosen of a variant stays with it. The view stays with its group, while that has any variant.
void follow(const workflow::Relabel& change, ViewState& state) {
  const auto& [from, to] = change;
  explain::Choices& choices = state.choices;
  if (choices.hidden.erase(from) > 0) choices.hidden.insert(to);
  if (const auto chosen = choices.baselines.find(from.group);
      chosen != choices.baselines.end() && chosen->second == from.name && from.group == to.group)
    chosen->second = to.name;
  if (variant_names(state).isEmpty()) state.group = to.group;
}

}  // namespace

Session::Session(const std::vector<std::string>& worker) : local_{.command = worker}, runs_(worker), compiles_(worker) {
  connect(&draft_, &Draft::opened, this, &Session::forget_run);
  connect(&draft_, &Draft::edited, this, [this] { report({}); });
  connect(&draft_, &Draft::saved, this, &Session::status_changed);
  connect(&captures_, &CaptureKeeper::failed, this, [this](const QString& message) { report(message.toStdString()); });
  // Longer than Live's pause, whose run makes this compile needless.
  constexpr int pause_ms = 900;
  typing_pause_.setSingleShot(true);
  typing_pause_.setInterval(pause_ms);
  connect(&draft_, &Draft::edited, &typing_pause_, qOverload<>(&QTimer::start));
  connect(&typing_pause_, &QTimer::timeout, this, &Session::catch_up_with_typing);
}

bool Session::stale() const {
  if (!state_.result) return false;
  const Result& result = *state_.result;
  if (draft_.problem() || !same_texts(draft_.reviewed(), result.experiment)) return true;
  const auto ticked_again = [this](const VariantKey& key) { return !state_.choices.hidden.contains(key); };
  if (origin_ == Origin::measured && std::ranges::any_of(result.options.skipped, ticked_again)) return true;
  return result.device && !result.tuning &&
         (with_launch_of(result.options, options_) != options_ || result.options.cache != options_.cache);
}

// The check also leaves the worker warm for the first run.
void Session::look_for_gpus() {
  if (busy_) return;
  if (route_.remote()) {
    look_there();
    return;
  }
  diagnosis_.reset();
  emit status_changed();
  runs_.perform({{.task = Task::doctor, .options = options_}}, {.ended = [this](const Ending& ending) {
                  diagnosis_ = ending.answer.diagnosis;
                  if (ending.answer.outcome != Outcome::done) diagnosis_->cannot_run = ending.answer.message;
                  emit diagnosed();
                  emit status_changed();
                }});
}

void Session::open_builtin(const std::string& name) {
  std::optional<Result> recording = library::recording(name);
  opening_recorded_ = recording.has_value();
  draft_.open_builtin(library::open_target(name));
  builtin_ = name;
  if (recording) show(std::make_shared<const Result>(std::move(*recording)), Origin::recorded);
}

void Session::adopt(const Result& result) {
  opening_recorded_ = true;
  draft_.open_copy(workflow::without_listed_files(result.experiment));
  if (!result.tuning) options_ = with_launch_of(result.options, options_);
  options_.cache = result.options.cache;
  emit options_changed();
}

void Session::open_result(ResultPtr result) {
  adopt(*result);
  show(std::move(result), Origin::recorded);
}

void Session::open_result_file(const std::filesystem::path& path) {
  files_.abandon();
  files_.post([this, path](const std::stop_token&, const Background::Deliver& deliver) {
    try {
      const auto result = std::make_shared<const Result>(load_result(path));
      // In two turns of the event loop, since filling the editor and drawing the views each take a while.
      deliver([this, result] {
        adopt(*result);
        QTimer::singleShot(1, this, [this, result, generation = generation_] {
          if (generation == generation_) show(result, Origin::recorded);
        });
      });
    } catch (const InputError& error) {
      deliver([this, message = std::string(error.what())] { report(message); });
    }
  });
}

void Session::forget_run() {
  if (std::exchange(busy_, false) && diagnosis_) runs_.abandon();
  ++generation_;
  files_.abandon();

  builtin_.clear();
  followed_ = draft_.texts().sources;
  proposed_ = {};
  if (std::string note = workflow::unlisted_kernels_note(draft_.texts()); !note.empty()) proposed_.notes = {note};
  capturing_ = false;
  typing_pause_.stop();
  asked_for_editing_ = false;
  capture_declined_ = false;
  unticked_.clear();
  origin_ = Origin::none;
  problem_.clear();
  state_ = {.choices = {.tolerance = state_.choices.tolerance}};
  options_ = with_launch_of({}, options_);
  emit options_changed();
  if (std::exchange(opening_recorded_, false)) return;
  if (!draft_.problem() && !draft_.location().empty()) {
    if (std::optional<Result> recording = lesson::current_recording(draft_.location(), draft_.bundle())) {
      show(std::make_shared<const Result>(std::move(*recording)), Origin::recorded);
      return;
    }
  }
  show(nullptr, Origin::none);
  if (draft_.problem() || !workflow::awaits_capture(draft_.texts().parsed)) compile();
}

void Session::set_options(RunOptions options) {
  options_ = std::move(options);
  emit options_changed();
  emit status_changed();
}

void Session::set_choices(explain::Choices choices) {
  state_.choices = std::move(choices);
  emit state_changed();
  emit status_changed();
}

void Session::set_group(const std::string& group) {
  state_.group = group;
  emit state_changed();
}

void Session::set_point(std::size_t point) {
  state_.point = point;
  emit state_changed();
}

void Session::regroup(const workflow::Regrouping& change) {
  if (busy_ || !state_.result || state_.result->tuning) return;
  try {
    const TextFile toml = workflow::regrouped(draft_.toml(), *state_.result, change);
    state_.result = std::make_shared<const Result>(workflow::regrouped(*state_.result, change));
    if (const auto* relabel = std::get_if<workflow::Relabel>(&change)) follow(*relabel, state_);
    set_toml_quietly(toml.text);
    emit state_changed();
  } catch (const InputError& error) {
    report(error.what());
  }
}

void Session::set_baseline(const std::string& name) {
  explain::Choices choices = state_.choices;
  choices.baselines[state_.group] = name;
  set_choices(std::move(choices));
  if (origin_ == Origin::measured && builtin_.empty() && !stale())
    regroup(workflow::MakeBaseline{{state_.group, name}});
}

void Session::run() { start(Task::run); }
void Session::run_with_stalls() {
  start(Task::run, [](workflow::Job& job) { job.request.options.stalls = true; });
}
void Session::compile() { start(Task::inspect); }
void Session::capture() { start(Task::capture); }

void Session::tune(const RunOptions& launch, const TuneOptions& tune) {
  start(Task::run, [=](workflow::Job& job) {
    job.request.options = with_launch_of(launch, job.request.options);
    job.tune = tune;
  });
}

void Session::write_winner() {
  try {
    set_toml_quietly(workflow::with_winner(draft_.toml(), *state_.result).text);
    set_options(with_launch_of({}, options_));
    emit editing_wanted();
  } catch (const InputError& error) {
    report(error.what());
  }
}

void Session::capture_program(const ProgramSpec& program) {
  draft_.open_copy(workflow::experiment_for(program));
  capture();
}

bool Session::awaits_proposal() const { return !draft_.problem() && workflow::awaits_proposal(draft_.texts()); }

void Session::catch_up_with_typing() {
  if (!awaits_proposal() && !kernels_changed()) return;
  if (busy_) {
    typing_pause_.start();
  } else if (!awaits_proposal()) {
    follow_kernels([] {});
  } else if (!state_.result || stale()) {
    compile();
  }
}

void Session::cancel() {
  if (busy_ && diagnosis_) runs_.cancel();
}

// A job ends with its proposal, which goes into the editor and is from then on the user's text like any other.
workflow::Job Session::job_for(Task task, Bundle experiment) const {
  workflow::Launches launches = workflow::Launches::written;
  if (task == Task::inspect && workflow::awaits_proposal(experiment)) launches = workflow::Launches::guessed;
  if (task == Task::capture) launches = workflow::Launches::captured;
  return {.request = {.task = task,
                      .experiment = std::move(experiment),
                      .options = options_,
                      .folder = draft_.location().parent_path().string(),
                      .program_output = proposed_.program_output},
          .launches = launches,
          .only_propose = true};
}

void Session::start(Task task, const JobChange& change) {
  if (task != Task::capture && kernels_changed()) {
    follow_kernels([=, this] { request(task, change); });
  } else {
    request(task, change);
  }
}

void Session::request(Task task, const JobChange& change) {
  // The search for GPUs is always let finish. A request queued behind it is told from a later one by its generation.
  if (std::exchange(busy_, false) && diagnosis_) runs_.abandon();
  const auto current = [this, generation = ++generation_] { return generation == generation_; };
  capturing_ = in_program_ = false;
  if (draft_.problem()) {
    report(*draft_.problem());
    return;
  }
  if (task != Task::capture && workflow::awaits_capture(draft_.texts().parsed)) {
    report("This experiment has no launches until its program has run.");
    return;
  }
  capturing_ = task == Task::capture;
  workflow::Job job = job_for(task, draft_.bundle());
  if (change) change(job);
  const Experiment& experiment = job.request.experiment.parsed;
  untick_newcomers(experiment);
  if (task == Task::run) job.request.options.skipped = to_skip(experiment, state_.choices.hidden);
  asked_ = job.request.experiment;
  if (task == Task::run && same_texts(asked_, proposed_.experiment)) job.guess = proposed_.guess;
  const Origin origin = task == Task::run ? Origin::measured : Origin::compiled;
  busy_ = true;
  problem_.clear();
  runs_.perform(std::move(job), {[=, this](const protocol::Progress& progress) {
                                   if (current()) take_progress(progress);
                                 },
                                 [=, this](const ResultPtr& result) {
                                   if (current()) show(result, origin);
                                 },
                                 [=, this](const Ending& ending) {
                                   if (current()) end(task, ending);
                                 }});
  emit progressed("Starting", 0);
  emit status_changed();
}

void Session::take_progress(const protocol::Progress& progress) {
  if (std::exchange(in_program_, progress.in_program) != progress.in_program) emit status_changed();
  if (!progress.output.empty()) emit program_printed(qs(printable(progress.output, true)));
  emit progressed(qs(progress.text), progress.fraction);
}

void Session::end(Task task, const Ending& ending) {
  const Outcome outcome = ending.answer.outcome;
  busy_ = false;
  if (task == Task::capture && ending.proposed) {
    adopt_proposal(ending.proposed->experiment.toml.text);
    proposed_ = *ending.proposed;
    capture_declined_ = true;
    run();
    return;
  }
  if (!ending.corrections.empty() && same_texts(draft_.bundle(), asked_)) {
    proposed_ = *ending.proposed;
    proposed_.notes = ending.corrections;
    set_toml_quietly(proposed_.experiment.toml.text);
  }
  if (ending.result) show(ending.result, task == Task::run ? Origin::measured : Origin::compiled);
  if (ending.result && outcome == Outcome::done && task == Task::run) emit worth_keeping(ending.result);
  capturing_ = false;
  report(outcome == Outcome::cancelled && ending.result ? "Cancelled. What had finished is shown."
                                                        : ending.answer.message);
  tell_editor(ending);
  if (outcome != Outcome::bad_input || task != Task::run) return;
  // The forms can offer a missing argument only once they know the kernels' parameters.
  compiles_.perform(job_for(Task::inspect, asked_), {.ended = [this, generation = generation_](const Ending& compiled) {
                      if (generation == generation_ && (compiled.result || !compiled.obstacle.empty()))
                        tell_editor(compiled);
                    }});
}

void Session::tell_editor(const Ending& ending) {
  const bool was_refused = ending.answer.outcome == Outcome::bad_input;
  if (ending.result) emit built(ending.result);
  if (was_refused) emit refused(qs(ending.problem()));
  if (!awaits_proposal() || draft_.toml().text != asked_.toml.text) return;
  if (ending.proposed) {
    adopt_proposal(ending.proposed->experiment.toml.text);
    proposed_ = {.experiment = ending.proposed->experiment, .guess = ending.proposed->guess};
    // The other notes are in the description. A kernel that is missing from the charts must be said at once.
    if (ending.result) proposed_.notes = guess::template_notes(asked_, ending.result->variants);
    emit status_changed();
    emit editing_wanted();
    return;
  }
  const bool is_stuck = ending.result ? !ending.result->device && !guess::has_kernel(*ending.result) : was_refused;
  // Only once, so that a user who has gone on to the build log is left there.
  if (is_stuck && !std::exchange(asked_for_editing_, true)) emit editing_wanted();
}

void Session::report(const std::string& problem) {
  problem_ = problem;
  emit status_changed();
}

void Session::show(ResultPtr result, Origin origin) {
  const os::Span span("refreshing the views");
  // Compiling an unchanged experiment tells nothing that its measured figures do not.
  if (origin == Origin::compiled && state_.result && state_.result->device &&
      same_texts(state_.result->experiment, result->experiment))
    return;
  origin_ = origin;
  measured_at_ = route_.place;
  if (origin == Origin::recorded) emit worth_keeping(result);
  if (result) {
    const std::vector<std::string> groups = groups_of(*result);
    if (std::ranges::find(groups, state_.group) == groups.end()) state_.group = groups.front();
    if (!state_.result || state_.result->axes != result->axes) state_.point = 0;
  }
  state_.result = std::move(result);
  emit state_changed();
  emit status_changed();
}

void Session::compile_for(const QString& arch) {
  if (!state_.result) return;
  const Bundle experiment = state_.result->experiment;
  compiles_.perform({{.task = Task::inspect,
                      .experiment = workflow::without_listed_files(experiment),
                      .arch = arch.toStdString(),
                      .folder = draft_.location().parent_path().string()}},
                    {.ended = [this, arch, experiment](const Ending& ending) {
                      if (!state_.result || state_.result->experiment != experiment) {
                        emit not_compiled_for(arch, "Choose it again.");
                      } else if (ending.result && ending.answer.outcome == Outcome::done) {
                        emit compiled_for(arch, ending.result);
                      } else {
                        emit not_compiled_for(arch, qs(ending.answer.message));
                      }
                    }});
}

void Session::use(const std::optional<client::Route>& route) {
  runs_.abandon();
  busy_ = capturing_ = in_program_ = false;
  ++generation_;
  route_ = route.value_or(local_);
  runs_.use(route_);
  compiles_.use(route_);
  options_.device = 0;
  diagnosis_ = protocol::Diagnosis{.archs = diagnosis_.value_or(protocol::Diagnosis{}).archs};
  emit diagnosed();
  emit options_changed();
  report({});
}

// Unlike the search on this machine it may wait for long, so it is a request that can be cancelled or replaced. If it
// fails, Run stays on, to try again.
void Session::look_there() {
  busy_ = true;
  const auto current = [this, generation = ++generation_] { return generation == generation_; };
  runs_.perform({{.task = Task::doctor, .options = options_}},
                {.progress =
                     [=, this](const protocol::Progress& progress) {
                       if (current()) emit progressed(qs(progress.text), progress.fraction);
                     },
                 .ended =
                     [=, this](const Ending& ending) {
                       if (!current()) return;
                       busy_ = false;
                       const bool answered = ending.answer.outcome == Outcome::done;
                       if (answered) diagnosis_ = ending.answer.diagnosis;
                       emit diagnosed();
                       report(answered ? ending.answer.remark : ending.answer.message);
                     }});
  emit progressed(qs("Looking for GPUs on " + route_.place), 0);
  report({});
}

void Session::test(const explain::Finding& finding) {
  try {
    set_toml_quietly(workflow::with_trial(draft_.toml(), *state_.result, state_.group, finding).text);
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
  followed_ = asked_.sources;
  const bool has_toml_file = draft_.files().files.front().backing != workflow::Backing::none;
  if (has_toml_file || draft_.modified() || with_launch_of({}, options_) != options_) {
    // Opening would lose the user's undo history and launch.
    set_toml_quietly(toml);
    compile();
    return;
  }
  // Opened afresh, it counts as no edit, so closing asks nothing and nothing is saved.
  workflow::DraftFiles files = draft_.files();
  files.files.front().text = files.files.front().base = toml;
  draft_.restore(std::move(files));
}

void Session::untick_newcomers(const Experiment& experiment) {
  for (const VariantKey& key : unticked(experiment)) {
    if (unticked_.insert(key).second) state_.choices.hidden.insert(key);
  }
}

}  // namespace warpmeter::gui
