// Causes in the instructions that a variant executes.
#include <algorithm>
#include <cmath>

#include "explain/rules/rule.hpp"

namespace warpmeter::explain {
namespace {

using enum InstructionClass;

double issue_exposure(const Pair& pair) {
  const Bounds& bounds = pair.slow->bounds;
  const double exposed = bounds.exposure({Resource::issue, Resource::pipe, Resource::chain});
  // No overlap is perfect, so work that is mostly hidden can still make a small gap.
  return pair.is_close() ? std::max(exposed, bounds.pressure({Resource::issue, Resource::pipe})) : exposed;
}

/// The share of its time that the slow variant would save if it ran no more of these steps than the fast one.
double issue_saving(const Pair& pair, const StepFilter& filter) {
  const PipeLoad all = load_of(pair.slow->work);
  const PipeLoad own = load_of(pair.slow->work, filter);
  const PipeLoad rival = pair.fast != nullptr ? load_of(pair.fast->work, filter) : PipeLoad{};
  PipeLoad without = all;
  for (std::size_t i = 0; i < all.size(); ++i) without.at(i) += rival.at(i) - own.at(i);
  double cycles = cycles_for(pair.device(), without);
  // The lines of a routine hold other work too, which the fast variant does on lines of its own.
  if (pair.fast != nullptr) cycles = std::max(cycles, cycles_for(pair.device(), load_of(pair.fast->work)));
  return issue_exposure(pair) * (1 - (cycles / cycles_for(pair.device(), all)));
}

/// Whether the slow variant runs clearly more of these steps.
bool leans_on(const Pair& pair, const StepFilter& filter) {
  const auto [slow, fast] = pair.sums(&Step::lanes, filter);
  const auto length = [&](const Subject& each) {
    return total_of(load_of(each.work, filter)) / std::max(each.work.warps(filter), 1.0);
  };
  return slow * length(*pair.slow) > (pair.fast != nullptr ? 1.5 * fast * length(*pair.fast) : 0);
}

bool counts_lanes(const Step& step) { return step.kind != branch && step.length > 0; }

double lanes_of(const Subject& subject) {
  return subject.work.sum(&Step::lanes, counts_lanes) / std::max(subject.work.warps(counts_lanes), 1.0);
}

/// Lanes that a block does not fill are the launch's doing.
double lane_use(const Subject& subject) {
  const double threads = volume(subject.shape().block);
  return lanes_of(subject) / (threads / std::ceil(threads / 32));
}

/// Fast math changes only single precision.
std::optional<Remedy> fast_math(const Subject& subject, Role role) {
  const double doubles = subject.work.warps([&](const Step& step) { return step.is(role) && step.is(Role::fp64); });
  const double floats = subject.work.warps(
      [&](const Step& step) { return step.is(role) && (step.kind == fp32 || step.opcode.ends_with("f32")); });
  return floats > 0.2 * subject.work.warps(with(role)) && doubles < floats
             ? adding_flag(*subject.row->variant, "--use_fast_math")
             : std::nullopt;
}

std::string share_of_work(const Subject& subject, Role role) {
  const std::string share = percent_text(total_of(load_of(subject.work, with(role))) / total_of(load_of(subject.work)));
  return fmt::format("{} of what {} executes{}", share, subject.name(),
                     subject.work.basis == Basis::ptx ? ", to judge by its PTX counts" : "");
}

}  // namespace

Found divergence(const Pair& pair) {
  const Subject& slow = *pair.slow;
  const double ratio = lane_use(slow) / (pair.fast != nullptr ? lane_use(*pair.fast) : 1);
  if (ratio > 0.8) return std::nullopt;
  const auto lanes = [](const Subject& each) { return three_digits(lanes_of(each)); };
  // Idle lanes cost time only as far as they make the warps execute more.
  return pair.blame(
      std::min(issue_exposure(pair) * (1 - ratio), issue_saving(pair, {})),
      {.id = FindingId::divergence,
       .text = fmt::format("In an average instruction of {}, {} of a warp's 32 threads are at work{}.", slow.name(),
                           lanes(slow), pair.against(lanes)),
       .evidence = {pair.evidence("Threads at work in a warp", lanes), pair.count_evidence("Instructions", {})},
       .places =
           slow.work.places([](const Step& step) { return counts_lanes(step) && step.lanes < 24 * step.warps; })});
}

Found fp64_use(const Pair& pair) {
  const Subject& slow = *pair.slow;
  const auto [own, rival] = pair.sums(&Step::warps, with(Role::fp64));
  const double conversions = slow.work.warps(with(Role::widening));
  const bool accidental = conversions > 0.1 * own;
  // Where both compute in double, the precision is not what sets them apart.
  const auto is_narrow = [](const Step& step) { return step.kind == fp32 || step.kind == fp16; };
  const bool sets_apart =
      pair.fast != nullptr ? own > 4 * rival && rival <= 0.5 * pair.fast->work.warps(is_narrow) : accidental;
  if (own == 0 || !sets_apart) return std::nullopt;
  // Doubles bring moves and longer routines with them.
  return pair.blame(
      issue_saving(pair, own > 0.15 * slow.work.warps() ? StepFilter{} : with(Role::fp64)),
      {.id = FindingId::fp64,
       .title = "It computes in double precision",
       .reason = slow.name() + " computes in double precision",
       .text = fmt::format(
           "{} executes {} FP64 {}{}. {}", slow.name(), with_prefix(own), slow.unit(), pair.against(rival),
           accidental
               ? fmt::format(
                     "{} of them only convert between float and double, which is slower than the arithmetic itself.",
                     with_prefix(conversions))
               : "This GPU does fewer of those in a cycle than of FP32."),
       .advice = accidental ? "A literal such as 0.9 is a double, and lifts the whole expression. Write 0.9f, and "
                              "sqrtf or sinf for floats."
                            : "Use float where its seven digits are enough.",
       .evidence = {pair.count_evidence("FP64 instructions", with(Role::fp64)),
                    pair.count_evidence("Conversions", with(Role::widening))},
       .places = slow.work.places(with(Role::fp64))});
}

Found math_library(const Pair& pair) {
  const Subject& slow = *pair.slow;
  if (!leans_on(pair, with(Role::math))) return std::nullopt;
  return pair.blame(issue_saving(pair, with(Role::math)),
                    {.id = FindingId::math_library,
                     .text = fmt::format("Lines that call functions such as sin, exp, pow or sqrt make up {}.",
                                         share_of_work(slow, Role::math)),
                     .evidence = {pair.count_evidence("Instructions on those lines", with(Role::math)),
                                  pair.count_evidence("All instructions", {})},
                     .places = slow.work.places(with(Role::math)),
                     .remedy = fast_math(slow, Role::math)});
}

Found division(const Pair& pair) {
  const Subject& slow = *pair.slow;
  if (!leans_on(pair, with(Role::division))) return std::nullopt;
  return pair.blame(
      issue_saving(pair, with(Role::division)),
      {.id = FindingId::division,
       .text = fmt::format("Dividing and taking remainders make up {}.", share_of_work(slow, Role::division)),
       .evidence = {pair.count_evidence("Instructions for division", with(Role::division)),
                    pair.count_evidence("All instructions", {})},
       .places = slow.work.places(with(Role::division)),
       .remedy = fast_math(slow, Role::division)});
}

Found loop_overhead(const Pair& pair) {
  const Subject& slow = *pair.slow;
  const auto [own, rival] = pair.sums(&Step::lanes, with(Role::back_branch));
  // Unrolling also folds address arithmetic and moves into the instructions that do the work.
  const auto is_bookkeeping = [](const Step& step) {
    return step.is(Role::loop) || step.kind == move || step.opcode.starts_with('U');
  };
  const auto is_payload = [](const Step& step) {
    return step.kind == fp32 || step.kind == fp64 || step.kind == fp16 || step.kind == special;
  };
  const auto [own_payload, rival_payload] = pair.sums(&Step::lanes, is_payload);
  const auto [own_loop, rival_loop] = pair.sums(&Step::warps, is_bookkeeping);
  const bool same_payload = own_payload > 0 && own_payload < 1.2 * rival_payload;
  const double extra = slow.work.warps() - pair.fast->work.warps();
  if (own < 2 * rival || own == 0 || extra <= 0 || own_loop - rival_loop < (same_payload ? 0.35 : 0.55) * extra)
    return std::nullopt;
  // A loop that is hardly gone round costs nothing, whatever else its kernel does.
  if (slow.work.warps(with(Role::loop)) < 0.05 * extra) return std::nullopt;
  const auto trips = [](const Subject& each) {
    return with_prefix(std::round(each.work.sum(&Step::lanes, with(Role::back_branch)) / each.threads()));
  };
  // A lone warp also waits for each branch, which costs more than its place among the instructions.
  const double waits =
      slow.bounds.limit() == Resource::chain ? 1 - std::pow(pair.fast->work.warps() / slow.work.warps(), 2) : 0;
  return pair.blame(
      std::max(issue_saving(pair, {}), waits),
      {.id = FindingId::loop_overhead,
       .title = "The loop itself takes the time",
       .reason = fmt::format("{} spends its time counting and branching", slow.name()),
       .text = fmt::format("A thread of {} makes {} trips round its loop{}. Each trip adds to a counter, compares and "
                           "branches, and that is {}.",
                           slow.name(), trips(slow), pair.against(trips), share_of_work(slow, Role::loop)),
       .advice = "Do more in each trip: #pragma unroll, or a trip count that the compiler knows.",
       .evidence = {pair.evidence("Trips a thread", trips), pair.count_evidence("Loop instructions", with(Role::loop))},
       .places = slow.work.places(with(Role::loop))});
}

Found pipe_rate(const Pair& pair) {
  const Subject& slow = *pair.slow;
  const Pipe pipe = slow.bounds.pipe;
  const auto width = pipe_width(pair.device(), pipe);
  if (!width || slow.bounds.limit() != Resource::pipe) return std::nullopt;
  const auto cycles_each = [&](const Subject& each) {
    return cycles_for(pair.device(), load_of(each.work)) / total_of(load_of(each.work));
  };
  const double ratio = cycles_each(*pair.fast) / cycles_each(slow);
  if (ratio > 0.8) return std::nullopt;
  const StepFilter in_pipe = [pipe](const Step& step) { return step.pipe == pipe; };
  const Pipe rival = pair.fast->bounds.pipe;
  const auto rival_width = pipe_width(pair.device(), rival);
  return pair.blame(
      std::min(1 - ratio, issue_saving(pair, {})),
      {.id = FindingId::pipe_rate,
       .title = "Its instructions go through a narrower pipe",
       .reason = fmt::format("{} depends on the narrower {} pipe", slow.name(), name_of(pipe)),
       .text = fmt::format(
           "{} keeps the {} pipe {} busy, mostly with {}. That pipe serves {} threads a cycle on each SM{}.",
           slow.name(), name_of(pipe), percent_text(slow.bounds.share(Resource::pipe)), slow.work.commonest(in_pipe),
           number_text(*width),
           rival_width && rival != pipe ? fmt::format(", and the {} pipe that {} uses most serves {}", name_of(rival),
                                                      pair.fast->name(), number_text(*rival_width))
                                        : ""),
       .advice = "Use a type or an operation that a wider pipe takes, or mix in work for the other pipes, which run at "
                 "the same time.",
       .evidence = {pair.count_evidence("Instructions in that pipe", in_pipe),
                    pair.count_evidence("All instructions", {})},
       .places = slow.work.places(in_pipe)});
}

Found more_instructions(const Pair& pair) {
  const Subject& slow = *pair.slow;
  const auto [own, rival] = pair.sums(&Step::warps);
  if (own < 1.05 * rival) return std::nullopt;
  const auto all = all_values<InstructionClass>();
  const InstructionClass grown = *std::ranges::max_element(
      all, {}, [&](InstructionClass kind) { return slow.work.warps(of(kind)) - pair.fast->work.warps(of(kind)); });
  return pair.blame(
      issue_exposure(pair) * (1 - (rival / own)),
      {.id = FindingId::more_instructions,
       .title = "It executes more instructions",
       .reason = fmt::format("{} executes {} the instructions", slow.name(), times_text(own / rival)),
       .text = fmt::format("{} executes {} {}{}. The largest part of the difference is {} instructions, such as {}.",
                           slow.name(), with_prefix(own), slow.unit(), pair.against(rival), name_of(grown),
                           slow.work.commonest(of(grown))),
       .advice = "Compare the two listings at these lines. Look for work that is repeated, and could be done once.",
       .evidence = {pair.count_evidence("Instructions", {}),
                    pair.count_evidence(fmt::format("Of them, {}", name_of(grown)), of(grown))},
       .places = slow.work.places(of(grown))});
}

}  // namespace warpmeter::explain
