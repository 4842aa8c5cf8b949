#include "workflow/tuner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <ranges>

#include "client/input_files.hpp"
#include "explain/tuning.hpp"
#include "formats/experiment_edit.hpp"
#include "formats/experiment_file.hpp"
#include "formats/tuning_file.hpp"
#include "os/errors.hpp"
#include "plan/space.hpp"
#include "workflow/regrouping.hpp"
#include "workflow/search_order.hpp"

namespace warpmeter::workflow {
namespace {

using Configurations = std::vector<Configuration>;

/// Up to this many, the output check holds each variant against every other, which an election needs.
constexpr std::size_t electing_round = 16;
constexpr std::size_t usual_round = 24;
constexpr std::size_t most_witnesses = 3;

/// A request that did not end well.
struct Stopped {
  client::Answer answer;
};

client::Answer insisting(client::Answer answer) {
  if (answer.outcome != protocol::Outcome::done) throw Stopped{std::move(answer)};  // NOLINT(hicpp-exception-baseclass)
  return answer;
}

void add_once(Configurations& all, const Configuration& one) {
  if (std::ranges::count(all, one) == 0) all.push_back(one);
}

std::string machine_of(const Result& result) {
  return fmt::format("{}, CUDA {}, driver {}", result.device.value_or(Device{}).name, result.versions.cuda,
                     result.versions.driver);
}

class Tuner {
 public:
  Tuner(const Job& job, protocol::Request request, plan::Space space, const Ask& ask)
      : job_(&job), ask_(&ask), request_(std::move(request)), space_(std::move(space)), order_(space_.allowed) {
    request_.options = space_.options;
    tuning_ = {space_.axes, job.tune->where, space_.combinations, space_.allowed.size()};
    tuning_.start = space_.start;
    std::vector<std::string> others = request_.program_arguments;
    for (const auto& [path, digest] : client::input_digests(request_)) others.push_back(digest);
    others.push_back(space_.start.of.group);
    key_ = tuning_key(job.request.experiment, space_.options, others);
    if (!job.tune->fresh) resume();
    order_.remove([this](const Configuration& each) { return each == space_.start || places_.contains(each); });
  }

  client::Answer run() {
    client::Answer answer;
    try {
      search();
      if (tuning_.standard) race();
      if (job_->tune->explain && !explain::ranking(tuning_, 0).empty()) explain_winners();
    } catch (Stopped& stopped) {
      answer = std::move(stopped.answer);
      if (shown_.variants.empty()) return answer;
    }
    answer.result = std::move(shown_);
    answer.result.tuning = std::move(tuning_);
    return answer;
  }

 private:
  void resume() {
    std::optional<KeptTuning> kept = load_tuning(key_, space_.sizes);
    if (!kept || !kept->tuning.standard) return;
    machine_ = kept->machine;
    tuning_.standard = kept->tuning.standard;
    const std::set<Configuration> allowed(space_.allowed.begin(), space_.allowed.end());
    for (Tried& tried : kept->tuning.tried) {
      for (Score& score : tried.scores) score.finalist = false;
      if (allowed.contains(tried.configuration)) {
        record(std::move(tried));
      } else {
        outside_.push_back(std::move(tried));
      }
    }
    tuning_.resumed = tuning_.tried.size();
  }

  /// Only the worker sees the GPU, the compiler and the headers outside the experiment. Any change shows here.
  [[nodiscard]] bool is_as_resumed(const Result& result, const Configurations& round) const {
    for (std::size_t i = 0; i < round.size(); ++i) {
      const auto known = places_.find(round[i]);
      if (known != places_.end() &&
          tuning_.tried[known->second].scores.front().digest != result.variants[i].points.front().digest)
        return false;
    }
    return machine_ == machine_of(result);
  }

  void forget_resumed() {
    order_ = SearchOrder(space_.allowed);
    order_.remove([this](const Configuration& each) { return each == space_.start; });
    tuning_.tried.clear();
    tuning_.resumed = 0;
    tuning_.standard.reset();
    places_.clear();
    outside_.clear();
    machine_.clear();
  }

  void record(Tried tried) {
    const auto [place, is_new] = places_.try_emplace(tried.configuration, tuning_.tried.size());
    if (is_new) {
      tuning_.tried.push_back(std::move(tried));
      return;
    }
    // What was wrong once is wrong, whatever a later launch gives.
    std::vector<Score>& scores = tuning_.tried[place->second].scores;
    for (std::size_t point = 0; point < scores.size(); ++point) {
      if (scores[point].standing != Standing::differs) scores[point] = std::move(tried.scores[point]);
    }
  }

  [[nodiscard]] bool is_candidate(const Configuration& each) const {
    return !each.choice.empty() || each == space_.start;
  }

  /// The starting point, the best at each size, the best single choice, and any reference.
  [[nodiscard]] Configurations leaders() const {
    Configurations all{*tuning_.start};
    for (std::size_t point = 0; point < space_.sizes; ++point) {
      if (const auto ranked = explain::ranking(tuning_, point); !ranked.empty())
        add_once(all, ranked.front()->configuration);
    }
    if (const auto choices = explain::single_choices(tuning_); !choices.empty())
      add_once(all, choices.front().tried->configuration);
    if (space_.reference) add_once(all, *space_.reference);
    return all;
  }

  /// What a round holds beside its new configurations. The worker takes the first as the standard.
  [[nodiscard]] Configurations companions() const {
    if (tuning_.standard) {
      Configurations all{*tuning_.standard};
      // The result is to have those that an earlier search found.
      for (const Configuration& each : shown_.variants.empty() ? leaders() : Configurations{}) add_once(all, each);
      return all;
    }
    Configurations all{space_.reference.value_or(space_.start)};
    std::ranges::copy(std::views::take(space_.rivals, static_cast<std::ptrdiff_t>(witnesses())),
                      std::back_inserter(all));
    add_once(all, space_.start);
    for (const Tried& tried : tuning_.tried) {
      if (tried.scores.front().standing == Standing::unchecked && all.size() < electing_round / 2)
        add_once(all, tried.configuration);
    }
    return all;
  }

  [[nodiscard]] std::size_t witnesses() const {
    return space_.reference ? 0 : std::min(space_.rivals.size(), most_witnesses);
  }

  void search() {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(job_->tune->budget_seconds);
    Configurations ahead;
    for (bool first = true;
         first || (!ahead.empty() && tuning_.doubt.empty() && std::chrono::steady_clock::now() < deadline);) {
      Configurations round = companions();
      if (!tuning_.standard) order_.put_back(std::exchange(ahead, {}));
      if (ahead.empty()) ahead = order_.take(tuning_.standard ? usual_round : electing_round - round.size(), tuning_);
      for (const Configuration& each : ahead) add_once(round, each);
      ahead = order_.take(usual_round, tuning_);
      first = !measure(round, Depth::screening, ahead);
      if (first) ahead.clear();
    }
    if (tuning_.standard || !tuning_.doubt.empty()) return;
    tuning_.doubt =
        "No two configurations gave the same output, so none is known to be right. Add a variant that is, with "
        "reference = true.";
    const auto has_run = [](const Tried& each) { return each.scores.front().standing != Standing::failed; };
    if (std::ranges::none_of(tuning_.tried, has_run))
      tuning_.doubt = "No configuration ran. Fix the error that is shown for the first one, and tune again.";
  }

  /// Until the best at every size has been timed beside its nearest rivals.
  void race() {
    constexpr int most_races = 3;
    constexpr double within_reach = 1.06;
    const std::size_t most = std::max<std::size_t>(2, 8 / space_.sizes);
    for (int race = 0; race < most_races; ++race) {
      Configurations finalists{*tuning_.standard};
      bool settled = true;
      for (std::size_t point = 0; point < space_.sizes; ++point) {
        const std::vector<const Tried*> ranked = explain::ranking(tuning_, point);
        settled = settled && (ranked.empty() || (ranked.front()->scores[point].finalist && race > 0 &&
                                                 !lacks_a_rival(ranked, point, most)));
        std::set<std::string> digests;
        for (const Tried* tried : by_time(ranked, point)) {
          const Score& score = tried->scores[point];
          if (digests.size() >= most ||
              (digests.size() >= 2 && score.time_ns > within_reach * ranked.front()->scores[point].time_ns))
            break;
          if (digests.insert(score.digest).second) add_once(finalists, tried->configuration);
        }
      }
      if (settled) return;
      for (const Configuration& each : leaders()) add_once(finalists, each);
      measure(finalists, Depth::times, {});
    }
  }

  static std::vector<const Tried*> by_time(std::vector<const Tried*> ranked, std::size_t point) {
    std::ranges::stable_sort(ranked, {}, [&](const Tried* each) { return each->scores[point].time_ns; });
    return ranked;
  }

  /// The fastest finalists have turned out wrong or lucky. One that was left out may be better, or as good.
  static bool lacks_a_rival(const std::vector<const Tried*>& ranked, std::size_t point, std::size_t most) {
    const auto has_raced = [&](const Tried* each) { return each->scores[point].finalist; };
    const bool had_room = std::cmp_less(std::ranges::count_if(ranked, has_raced), most);
    const double best = ranked.front()->scores[point].time_ns;
    return std::ranges::any_of(ranked, [&](const Tried* each) {
      return !has_raced(each) && each->scores[point].time_ns < best * (had_room ? 1.02 : 0.97);
    });
  }

  void explain_winners() {
    protocol::Request request = request_;
    Configurations& all = request.options.configurations = leaders();
    // One alone would have nothing to be checked against.
    for (const Tried* each : explain::ranking(tuning_, 0)) {
      if (all.size() < 2) add_once(all, each->configuration);
    }
    if (all.size() < 2) add_once(all, *tuning_.standard);
    shown_ = insisting((*ask_)(request)).result;
  }

  /// False if the round showed that what was resumed is out of date, and so counts for nothing.
  bool measure(const Configurations& round, Depth depth, const Configurations& ahead) {
    protocol::Request request = request_;
    request.options.configurations = round;
    request.options.depth = depth;
    request.ahead = ahead;
    for (const std::string& digest : std::views::keys(by_digest_)) request.measured.insert(digest);
    // Without a standard, an earlier output is no use, since it cannot be held against the new ones.
    if (!tuning_.standard) request.measured.clear();
    client::Answer answer = (*ask_)(request);
    const Result& result = answer.result;
    if (result.variants.size() == round.size()) {
      if (tuning_.resumed > 0 && shown_.variants.empty() && !is_as_resumed(result, round)) {
        forget_resumed();
        insisting(std::move(answer));
        return false;
      }
      machine_ = machine_of(result);
      const bool is_whole = answer.outcome == protocol::Outcome::done;
      if (tuning_.standard || is_whole) take_scores(result, round, tuning_.standard ? 0 : elect(result, round));
      show_leaders(result);
      keep();
    }
    insisting(std::move(answer));
    return true;
  }

  std::optional<std::size_t> elect(const Result& result, const Configurations& round) {
    explain::Election election = explain::elect_standard(result, witnesses());
    tuning_.doubt = std::move(election.doubt);
    if (!election.standard) return std::nullopt;
    tuning_.standard = round[*election.standard];
    by_digest_.clear();
    // Those that ran with nothing to be held against get another turn.
    for (const Tried& tried : tuning_.tried) {
      if (tried.scores.front().standing == Standing::unchecked && std::ranges::count(round, tried.configuration) == 0)
        order_.put_back(std::array{tried.configuration});
    }
    return election.standard;
  }

  void take_scores(const Result& result, const Configurations& round, std::optional<std::size_t> standard) {
    const bool is_race = result.options.depth == Depth::times;
    if (is_race) {
      for (Score& score : std::views::join(std::views::transform(tuning_.tried, &Tried::scores)))
        score.finalist = false;
    }
    for (std::size_t i = 0; i < round.size(); ++i) {
      Tried tried{round[i]};
      for (std::size_t point = 0; point < space_.sizes; ++point) {
        std::optional<Score> score = explain::score_of(result, i, point, standard);
        const std::string& digest = result.variants[i].points[point].digest;
        if (score) score->finalist = is_race;
        if (score && !digest.empty()) by_digest_[digest] = *score;
        if (!score && !is_race && by_digest_.contains(digest)) score = by_digest_.at(digest);
        if (score) tried.scores.push_back(std::move(*score));
      }
      if (tried.scores.size() == space_.sizes && is_candidate(round[i])) record(std::move(tried));
    }
    if (is_race) share_with_twins();
    replace_unsound_start();
  }

  void share_with_twins() {
    for (Score& score : std::views::join(std::views::transform(tuning_.tried, &Tried::scores))) {
      const auto twin = by_digest_.find(score.digest);
      if (twin != by_digest_.end() && twin->second.finalist && score.standing == Standing::agrees) score = twin->second;
    }
    for (Score& score : std::views::values(by_digest_)) score.finalist = false;
  }

  void replace_unsound_start() {
    const auto agrees = [](const Tried& each) { return each.scores.front().standing == Standing::agrees; };
    const auto own = places_.find(*tuning_.start);
    if (own == places_.end() || agrees(tuning_.tried[own->second])) return;
    if (const auto other = std::ranges::find_if(tuning_.tried, agrees); other != tuning_.tried.end())
      tuning_.start = other->configuration;
  }

  /// Keeps each leader as the latest round to time it has it.
  void show_leaders(const Result& round) {
    Result next = round;
    next.variants.clear();
    next.options.configurations.clear();
    for (const Configuration& leader : leaders()) {
      for (const Result* source : {&round, static_cast<const Result*>(&shown_)}) {
        const auto found = std::ranges::find(source->variants, leader.name(), &Variant::name);
        if (found == source->variants.end() || !(found->points.front().check || found->points.front().error)) continue;
        next.variants.emplace_back(*found).ordinal = static_cast<std::uint32_t>(next.options.configurations.size());
        next.options.configurations.push_back(leader);
        break;
      }
    }
    if (next.variants.empty()) return;
    std::set<std::string> digests;
    for (const Point& point : std::views::join(std::views::transform(next.variants, &Variant::points))) {
      for (const Output& output : point.outputs) digests.insert(output.digest);
    }
    std::set<std::string> pairs;
    std::ranges::move(shown_.differences, std::back_inserter(next.differences));
    std::erase_if(next.differences, [&](const OutputDifference& each) {
      return !digests.contains(each.first_digest) || !digests.contains(each.second_digest) ||
             !pairs.insert(each.first_digest + each.second_digest).second;
    });
    shown_ = std::move(next);
    shown_.tuning = tuning_;
    if (job_->on_tuning) job_->on_tuning(shown_);
  }

  void keep() const {
    KeptTuning kept{machine_, tuning_};
    std::ranges::copy_if(outside_, std::back_inserter(kept.tuning.tried),
                         [this](const Tried& each) { return !places_.contains(each.configuration); });
    if (tuning_.standard) save_tuning(key_, kept);
  }

  const Job* job_;
  const Ask* ask_;
  protocol::Request request_;
  plan::Space space_;
  SearchOrder order_;
  Tuning tuning_;
  std::map<Configuration, std::size_t> places_;  ///< In the tuning's `tried`.
  std::map<std::string, Score> by_digest_;       ///< What this search has measured.
  std::vector<Tried> outside_;                   ///< Measured earlier, and not in this search's space.
  std::string key_;
  std::string machine_;
  Result shown_;
};

}  // namespace

client::Answer tune(const Job& job, protocol::Request request, const Ask& ask) try {
  check_parsed(request.experiment);
  const auto ask_for = [&](protocol::Task task) {
    protocol::Request other = request;
    other.task = task;
    other.options = {.device = request.options.device};
    return insisting(ask(other));
  };
  const std::vector<VariantSpec>& variants = request.experiment.parsed.variants;
  if (variants.empty() || variants.front().kernel == any_kernel) {
    const TextFile& toml = request.experiment.toml;
    const Result compiled = ask_for(protocol::Task::inspect).result;
    request.experiment =
        parse_bundle({toml.path, edit_with_variants(toml, compiled).text()}, request.experiment.sources);
  }
  plan::Space space = plan::space_of(request.experiment.parsed, request.options, *job.tune, [&] {
    const protocol::Diagnosis diagnosis = ask_for(protocol::Task::doctor).diagnosis;
    const auto found = std::ranges::find(diagnosis.devices, request.options.device, &Device::ordinal);
    // The first round reports a GPU that is missing.
    return found == diagnosis.devices.end() ? 1 : found->sm_count;
  });
  return Tuner(job, std::move(request), std::move(space), ask).run();
} catch (Stopped& stopped) {
  return std::move(stopped.answer);
} catch (const InputError& error) {
  return {.outcome = protocol::Outcome::bad_input, .message = error.what()};
}

}  // namespace warpmeter::workflow
