#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/client.hpp"
#include "explain/comparison.hpp"
#include "explain/finding.hpp"
#include "model/proposal.hpp"

/// What the command line and the window do with an experiment. A job goes in rounds of one request to a worker, each
/// chosen from the answers so far: propose (for a lone source), run or tune, correct a guess, verify.
namespace warpmeter::workflow {

/// Where the launches come from. `guessed` is for a lone source.
enum class Launches : std::uint8_t {
  written,
  guessed,
  captured  ///< From its commands or its main(), so the user must have agreed. Guessed, where there are neither.
};

/// A guess, with the lone source that it was made for.
struct Guess {
  Proposal proposal;
  Bundle source;
};

/// The sources that an experiment's .toml was last in step with, and the group that a new kernel joins.
struct EarlierSources {
  std::vector<TextFile> sources;
  std::string group;
};

struct Job {
  protocol::Request request;
  Launches launches = Launches::written;
  bool only_propose = false;   ///< It ends with the proposal, for a person to look at.
  bool skip_unticked = false;  ///< In place of the request's own `skipped`.
  std::optional<Guess> guess;  ///< If the request's experiment is still this, its run corrects it.
  /// If set, the job only brings the .toml in step with its sources, and proposes that. It proposes nothing if they do
  /// not compile.
  std::optional<EarlierSources> earlier;
  /// If set, the findings that these choices give are tested in a second run.
  std::function<explain::Choices(const Result&)> verify;
  std::optional<TuneOptions> tune;               ///< If set, the request's axes are searched, and not swept.
  std::function<void(const Result&)> on_tuning;  ///< Hears of the best so far after each round of that.
};

/// A proposal as the experiment that takes a lone source's place.
struct Proposed {
  Bundle experiment;
  std::vector<std::string> notes;  ///< What is not measured, and the remedy.
  std::string program_output;
  std::optional<Guess> guess;  ///< Nothing where the launches are a program's own.
};

struct Report {
  client::Answer answer;  ///< Of the last round. Where verifying failed, it keeps the result of the run before.
  std::optional<Proposed> proposed;
  std::string obstacle;  ///< What in the source keeps a proposal from being made, beyond the answer's message.
  std::vector<std::string> corrections;  ///< How runs changed a guess since it was announced. `proposed` has them.
  bool nothing_to_verify = false;

  /// The answer's message and the obstacle.
  [[nodiscard]] std::string problem() const;
};

/// Puts one round's request to a worker, and shows its progress and its growing result. See client::Client::ask.
using Ask = std::function<client::Answer(const protocol::Request&)>;

/// A round that fails or is cancelled is the last. `announce` hears of a proposal before it is run.
Report perform(Job job, const Ask& ask, const std::function<void(const Proposed&)>& announce = {});

/// Whether the target is a .cu or a .cuh.
bool is_lone_source(const std::string& target);
/// Whether the .toml is the one that such a source opens with, to the letter, so that a proposal would lose nothing.
bool awaits_proposal(const Bundle& bundle);
/// Whether the experiment lists no variants, or still has a guess as it was proposed.
bool rests_on_guesses(const Bundle& bundle);
bool has_main(const Bundle& bundle);

/// A request to run a built-in, a .toml or a lone source. Only the last takes further sources and nvcc's flags, whose
/// paths count from the working directory. Throws InputError.
protocol::Request open(const std::string& target, std::span<const std::string> nvcc_words = {});

/// The .toml with a variant that tests a finding of `result`, which has a remedy; unchanged if it has that already.
/// Throws InputError.
TextFile with_trial(const TextFile& toml, const Result& result, const std::string& group,
                    const explain::Finding& finding);

}  // namespace warpmeter::workflow
