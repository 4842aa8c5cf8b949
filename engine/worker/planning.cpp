#include "worker/planning.hpp"

#include <algorithm>

#include "plan/arguments.hpp"
#include "plan/own_launch.hpp"
#include "plan/shape.hpp"
#include "plan/sweep.hpp"
#include "worker/point_digest.hpp"

namespace warpmeter::worker {
namespace {

bool is_only_named(const Planned& planned) { return planned.replay && !planned.replay->described; }

void check_launch_can_change(std::span<const Planned> all, const RunOptions& options) {
  const auto is_launch = [](const Axis& axis) { return axis.name == "grid" || axis.name == "block"; };
  if ((options.grid || options.block || std::ranges::any_of(options.sweeps, is_launch)) &&
      std::ranges::all_of(all, is_only_named)) {
    throw InputError(
        "These launches are replayed as the program made them, and nothing shows that their work would follow another "
        "grid or block. Change that in the program, and run it again.");
  }
}

class LaunchPlanner {
 public:
  LaunchPlanner(std::span<const Planned> all, const plan::ContentFinder& finder, const OpenCapture* capture,
                Preparation& preparation)
      : all_(all),
        finder_(&finder),
        capture_(capture),
        result_(&preparation.result),
        prepared_(&preparation.variants) {}

  void plan_point(std::size_t point, bool with_digests) {
    const RunOptions options = plan::options_at(result_->options, result_->axes, point);
    point_ = point;
    replayed_.clear();
    for (std::size_t i = 0; i < all_.size(); ++i) {
      const Variant& variant = result_->variants[i];
      // In a sweep, values that do not compile are no failure of the run.
      Point& facts = facts_of(i) = Point();
      facts.error = all_[i].error;
      facts.illegal = all_[i].error && !variant.error;
      facts.launches.resize(variant.launch_code.size());
      launches_at(i).clear();
      (*prepared_)[i].own_launches.erase(point);
      (*prepared_)[i].guarded_launches.erase(point);
      try {
        is_only_named(all_[i]) ? plan_named(i, options) : plan_described(i, options);
      } catch (const plan::BadValue& error) {
        if (result_->axes.empty() && options.configurations.empty()) throw;
        if (facts.error) continue;
        facts.error = error.what();
        facts.illegal = true;
      }
    }
    for (const auto& [group, members] : replayed_) place_as_captured(members);
    for (std::size_t i = 0; i < all_.size(); ++i) {
      if (facts_of(i).error) continue;
      facts_of(i).buffer_bytes = bytes_of_buffers(launches_at(i));
      if (with_digests) facts_of(i).digest = digest_of(all_[i].code, launches_at(i), result_->variants[i].cache);
    }
  }

 private:
  using Members = std::vector<std::pair<std::size_t, lineup::Chain>>;

  [[nodiscard]] const Experiment& experiment() const { return result_->experiment.parsed; }

  [[nodiscard]] Point& facts_of(std::size_t variant) const { return result_->variants[variant].points[point_]; }
  [[nodiscard]] Launches& launches_at(std::size_t variant) const { return (*prepared_)[variant].launches[point_]; }

  std::vector<plan::Scope> evaluate(std::span<const VariantSpec> specs, const RunOptions& options, Point& point) const {
    std::vector<plan::Scope> scopes;
    for (std::size_t i = 0; i < specs.size(); ++i) {
      scopes.push_back(plan::evaluate_shape(experiment(), specs[i], options, result_->device->sm_count));
      if (i == 0) point.shape = scopes[i].shape;
      if (!point.launches.empty()) point.launches[i].shape = scopes[i].shape;
    }
    return scopes;
  }

  Launches as_described(const Planned& planned, const RunOptions& options, Point& point) const {
    const std::vector<VariantSpec> specs = launches_of(planned.spec);
    const std::vector<plan::Scope> scopes = evaluate(specs, options, point);
    plan::BufferPlanner buffers(*finder_);
    Launches launches;
    for (std::size_t i = 0; i < planned.code.size(); ++i) {
      const Code& code = *planned.code[i].code;
      Launch& launch = launches.emplace_back(plan::plan_launch(experiment(), specs[i], code, scopes[i], buffers));
      if (!planned.replay) continue;
      launch.attributes = planned.replay->chains.front()[i]->attributes;
      if (volume(launch.attributes.cluster) > 0 && code.mentions(".reqnctapercluster")) launch.attributes.cluster = {};
    }
    return launches;
  }

  void plan_described(std::size_t index, const RunOptions& options) {
    const Planned& planned = all_[index];
    PreparedVariant& prepared = (*prepared_)[index];
    Launches& launches = launches_at(index) = as_described(planned, options, facts_of(index));
    if (launches.empty()) return;
    if (planned.replay && !planned.replay->edited &&
        lineup::is_as_captured(launches, planned.replay->chains.front(), capture_->kernels())) {
      if (has_room_for_a_copy(planned.replay->chains.front())) prepared.guarded_launches[point_] = launches;
      replayed_[planned.spec.group].emplace_back(index, planned.replay->chains.front());
      return;
    }
    try {
      const RunOptions stated = plan::without_chosen_launch(experiment(), options);
      Point unused;
      Launches own = stated == options ? Launches() : as_described(planned, stated, unused);
      const auto is_kept = [&](const std::string& name) {
        return own.front().shape.params.at(name) == launches.front().shape.params.at(name);
      };
      if (plan::is_same_work_reshaped(own, launches) && std::ranges::all_of(planned.compile_time, is_kept))
        prepared.own_launches[point_] = std::move(own);
    } catch (const InputError&) {
      return;  // An experiment may leave its grid and block to the run.
    }
  }

  /// Each rival keeps its outputs' first and last contents, in both places.
  [[nodiscard]] bool has_room_for_a_copy(const lineup::Chain& chain) const {
    std::uint64_t bytes = 0;
    for (const CapturedMemory& memory : chain.front()->memory) bytes += memory.bytes;
    return bytes * (4 + (3 * all_.size())) < result_->device->memory_bytes;
  }

  void plan_named(std::size_t index, const RunOptions& options) {
    const Planned& planned = all_[index];
    Point& point = facts_of(index);
    evaluate(with_captured_shapes(planned.spec, planned.replay->chains.front()), options, point);
    const lineup::Chain& chain = chain_at(*planned.replay, experiment(), point.shape.params);
    evaluate(with_captured_shapes(planned.spec, chain), options, point);
    const auto refused = std::ranges::find_if(chain, [](const CapturedLaunch* each) { return !each->refusal.empty(); });
    if (refused != chain.end()) {
      point.error = "It cannot be replayed: " + (*refused)->refusal;
      point.illegal = true;
      point.in_program = lineup::in_program(chain);
    }
    if (!point.error) replayed_[planned.spec.group].emplace_back(index, chain);
  }

  void place_as_captured(const Members& members) {
    std::vector<lineup::Chain> chains;
    for (const auto& [index, chain] : members) chains.push_back(chain);
    std::vector<Launches> all = lineup::replays_of(chains, capture_->source());
    for (std::size_t i = 0; i < members.size(); ++i) {
      const auto& [index, chain] = members[i];
      for (std::size_t k = 0; k < chain.size(); ++k) all[i][k].kernel = all_[index].code[k].code->symbol;
      launches_at(index) = std::move(all[i]);
      if (!all_[index].replay->edited) facts_of(index).in_program = lineup::in_program(chain);
    }
  }

  std::span<const Planned> all_;
  const plan::ContentFinder* finder_;
  const OpenCapture* capture_;
  Result* result_;
  std::vector<PreparedVariant>* prepared_;
  std::size_t point_ = 0;
  std::map<std::string, Members> replayed_;  ///< At the point in hand, by group.
};

}  // namespace

void plan_launches(std::span<const Planned> all, const plan::ContentFinder& finder, const OpenCapture* capture,
                   Preparation& preparation) {
  if (!all.empty()) check_launch_can_change(all, preparation.result.options);
  LaunchPlanner planner(all, finder, capture, preparation);
  const std::size_t points = point_count(preparation.result.axes);
  for (Variant& variant : preparation.result.variants) variant.points.resize(points);
  for (PreparedVariant& variant : preparation.variants) variant.launches.resize(points);
  for (std::size_t point = 0; point < points; ++point)
    planner.plan_point(point, preparation.result.options.depth != Depth::full);
}

void plan_point_again(std::size_t point, std::span<const Planned> all, const plan::ContentFinder& finder,
                      const OpenCapture* capture, Preparation& preparation) {
  LaunchPlanner(all, finder, capture, preparation).plan_point(point, true);
}

}  // namespace warpmeter::worker
