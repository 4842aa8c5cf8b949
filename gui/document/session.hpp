#pragma once

#include <QObject>
#include <QTimer>
#include <filesystem>

#include "document/capture_keeper.hpp"
#include "document/draft.hpp"
#include "document/runner.hpp"
#include "explain/finding.hpp"
#include "formats/figure_style.hpp"
#include "view/view_state.hpp"
#include "workflow/regrouping.hpp"
#include "workflow/source_edits.hpp"

namespace warpmeter::gui {

enum class Origin : std::uint8_t { none, recorded, measured, compiled };

/// The draft, the options for running it, and the result on show. Nothing else in the window talks to a worker.
class Session : public QObject {
  Q_OBJECT

 public:
  explicit Session(const std::vector<std::string>& worker = client::local_worker());

  Draft& draft() { return draft_; }
  CaptureKeeper& captures() { return captures_; }
  [[nodiscard]] const ViewState& state() const { return state_; }
  [[nodiscard]] const RunOptions& options() const { return options_; }
  [[nodiscard]] Origin origin() const { return origin_; }
  /// Whether the draft or the launch has changed since the figures on show were taken.
  [[nodiscard]] bool stale() const;
  [[nodiscard]] bool busy() const { return busy_; }
  /// Why the last request failed; empty if it did not.
  [[nodiscard]] const std::string& problem() const { return problem_; }
  /// Nothing until the worker has answered.
  [[nodiscard]] const std::optional<protocol::Diagnosis>& diagnosis() const { return diagnosis_; }
  [[nodiscard]] bool can_run() const { return diagnosis_ && !diagnosis_->cannot_run; }
  /// The library's name for the draft; empty for any other.
  [[nodiscard]] const std::string& builtin() const { return builtin_; }

  /// Whether a capture is under way, and whether its program is running just now.
  [[nodiscard]] bool capturing() const { return capturing_; }
  [[nodiscard]] bool in_program() const { return busy_ && in_program_; }
  /// What the last capture left out, how a run corrected a guess, or how the variants followed the source.
  [[nodiscard]] const std::vector<std::string>& capture_notes() const { return proposed_.notes; }
  [[nodiscard]] bool capture_declined() const { return capture_declined_; }
  void decline_capture() { capture_declined_ = true; }

  [[nodiscard]] const client::Route& route() const { return route_; }
  /// Where the figures on show were measured; empty for this machine.
  [[nodiscard]] const std::string& measured_at() const { return measured_at_; }

  /// Sends later requests that way, or with nothing to this machine's worker. It contacts neither: a remote GPU is
  /// taken to work until it has been looked at.
  void use(const std::optional<client::Route>& route);
  void look_for_gpus();
  void open_builtin(const std::string& name);
  /// Opening a result runs and compiles nothing.
  void open_result(ResultPtr result);
  void open_result_file(const std::filesystem::path& path);

  void set_options(RunOptions options);
  void set_choices(explain::Choices choices);
  void set_group(const std::string& group);
  void set_point(std::size_t point);
  /// Changes the draft and the figures on show alike, with no run.
  void regroup(const workflow::Regrouping& change);
  /// Writes it into the draft, and into the result on show, which so stays current.
  void set_figure_style(const FigureStyle& style);
  /// Also puts it first in the .toml, if that is the user's own and the figures were measured from it.
  void set_baseline(const std::string& name);

  /// A new request replaces one under way, whose answer is dropped.
  void run();
  void run_with_stalls();
  /// Searches the axes of `launch`, which does not become the session's own. Cancelling keeps the best so far.
  void tune(const RunOptions& launch, const TuneOptions& tune);
  /// Makes the winner of the search on show the draft's own values.
  void write_winner();
  /// A lone source gets a proposed experiment once it compiles, and until then is compiled after each edit. That runs
  /// nothing and writes no file.
  void compile();
  /// Runs the draft's commands or its main(), makes its launches the experiment, and measures them. The user must have
  /// agreed.
  void capture();
  /// The same for a new draft of these commands. Throws InputError.
  void capture_program(const ProgramSpec& program);
  /// Stops the program that is being captured, and measures what it has launched.
  void stop_program() { runs_.stop_program(); }
  /// Adds the variant that tests a finding of the result on show, and runs.
  void test(const explain::Finding& finding);
  /// Copies the kernel at this line, or else the group's first, with a variant for it. Throws InputError.
  workflow::Rival duplicate_kernel(const std::string& path, std::uint32_t line);
  void cancel();
  /// Compiles the experiment on show for another architecture, beside any run.
  void compile_for(const QString& arch);

 signals:
  void state_changed();
  void options_changed();
  /// Any of origin, stale, busy, problem and diagnosis.
  void status_changed();
  void diagnosed();
  void progressed(const QString& text, double fraction);
  /// Whole lines, as a captured program prints them.
  void program_printed(const QString& lines);
  /// A finished run, or a recording that was opened.
  void worth_keeping(const ResultPtr& result);
  /// For the editor: what the compiler made of the draft, or why it made nothing.
  void built(const ResultPtr& result);
  void refused(const QString& message);
  /// A proposal has arrived, or the source needs editing before one can.
  void editing_wanted();
  void compiled_for(const QString& arch, const ResultPtr& result);
  void not_compiled_for(const QString& arch, const QString& message);

 private:
  [[nodiscard]] workflow::Job job_for(protocol::Task task, Bundle experiment) const;
  using JobChange = std::function<void(workflow::Job&)>;
  void start(protocol::Task task, const JobChange& change = {});
  [[nodiscard]] bool kernels_changed() const;
  /// Brings the .toml in step with the sources, and then calls `next`, unless that was cancelled.
  void follow_kernels(std::function<void()> next);
  void request(protocol::Task task, const JobChange& change);
  void look_there();
  void take_progress(const protocol::Progress& progress);
  void end(protocol::Task task, const Ending& ending);
  void tell_editor(const Ending& ending);
  [[nodiscard]] bool awaits_proposal() const;
  void catch_up_with_typing();
  /// Gives the draft a .toml that Warpmeter wrote, and compiles it.
  void adopt_proposal(const std::string& toml);
  void show(ResultPtr result, Origin origin);
  void adopt(const Result& result);
  void forget_run();
  void set_toml_quietly(const std::string& toml);
  void untick_newcomers(const Experiment& experiment);
  void report(const std::string& problem);

  Draft draft_;
  ViewState state_;
  RunOptions options_;
  Origin origin_ = Origin::none;
  bool busy_ = false;
  bool capturing_ = false;
  bool in_program_ = false;
  bool opening_recorded_ = false;
  std::uint64_t generation_ = 0;
  std::string problem_;
  std::string builtin_;
  std::optional<protocol::Diagnosis> diagnosis_;
  workflow::Proposed proposed_;
  bool capture_declined_ = false;
  std::set<VariantKey> unticked_;   ///< By the experiment, once each, so that a user's tick then holds.
  Bundle asked_;                    ///< The experiment of the last job.
  std::vector<TextFile> followed_;  ///< The sources that the .toml was last in step with.
  bool asked_for_editing_ = false;
  QTimer typing_pause_;
  client::Route local_;
  client::Route route_ = local_;
  std::string measured_at_;
  CaptureKeeper captures_{draft_, route_};
  Runner runs_;
  Runner compiles_;
  Background files_;
};

}  // namespace warpmeter::gui
