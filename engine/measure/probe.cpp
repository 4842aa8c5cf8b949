#include "measure/probe.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "measure/failure.hpp"

namespace warpmeter::measure {
namespace {

/// Guard zones usually hold a real near 0, which a sum would not notice. NaN shows in any arithmetic, even times 0,
/// and a large number in a maximum. Integers stay small, since they may become indices or loop bounds.
enum class Guards : std::uint8_t { usual, nan, large };

/// Each buffer gets its own number, so that a copy from one guard zone into another shows.
std::uint64_t guard_pattern_for(const Layout& element, Guards guards, std::size_t buffer) {
  const Scalar scalar = element.fields.empty() ? Scalar::u8 : element.fields.front().scalar;
  const auto own = static_cast<Number>(buffer % 32);
  std::array<std::byte, 8> bytes{};
  for (std::size_t at = 0; at < bytes.size(); at += size_of(scalar)) {
    if (is_real(scalar) && guards == Guards::nan) {
      std::memset(&bytes.at(at), 0xff, size_of(scalar));
      bytes.at(at) = static_cast<std::byte>(0xff - (buffer % 32));
    } else {
      store(scalar, guards == Guards::nan ? 1 + own : is_real(scalar) ? 60000 - (512 * own) : 117 - own, &bytes.at(at));
    }
  }
  return std::bit_cast<std::uint64_t>(bytes);
}

/// How one launch departs from the experiment.
struct Conditions {
  std::optional<std::uint8_t> poison;
  Guards guards = Guards::usual;
  std::optional<std::size_t> only_around;  ///< The one buffer whose guards change.
  bool other_starts = false;
  bool cold = false;
  bool nudged = false;
};

struct Slot {
  Buffer* buffer = nullptr;
  PointerAccess access;
  bool reads_start = false;
  bool poisonable = false;
  ProbeContext::Start start;
  std::optional<ProbeContext::Start> other_start;  ///< Of a buffer that it reads, and that another variant only wrote.
  std::uint64_t digest = 0;
  Observation seen;
  bool explained = false;  ///< It has changed between launches, for a reason that is known.

  [[nodiscard]] OutputFacts& facts() { return *seen.output.facts; }
  [[nodiscard]] std::uint64_t numbers() const { return seen.output.count; }
};

class Prober {
 public:
  Prober(Job& job, const ProbePlan& plan, ProbeContext& context) : job_(&job), plan_(&plan), context_(&context) {
    for (const Job::Binding& binding : job.bindings()) choose_start(slots_.emplace_back(slot_for(binding)));
  }

  Probed run() {
    launch_as_stated();
    for (const Conditions& conditions : trials()) try_out(conditions);
    // That takes kernels, which a later phase would count as the variant's.
    for (const Slot& slot : slots_) slot.buffer->restore_guards();
    Probed probed{.check = {.scalars = fmt::format("{:016x}", job_->scalars()), .cut_short = !plan_->alters},
                  .overrun = overrun_};
    for (Slot& slot : slots_) {
      finish(slot);
      if (is_input(slot)) probed.check.inputs.push_back(fmt::format("{:016x}", slot.start.digest));
    }
    std::ranges::sort(probed.check.inputs);
    for (Slot& slot : slots_) probed.buffers.push_back(std::move(slot.seen));
    return probed;
  }

  std::map<std::string, Sensitivity> nudge_inputs() {
    launch_as_stated();
    launch({.nudged = true});
    std::map<std::string, Sensitivity> all;
    for (const Slot& slot : slots_) {
      if (!slot.seen.output.written) continue;
      const OutputDifference difference = since_first(slot, {}).difference;
      all[slot.seen.output.name] = {*difference.beyond, std::min(difference.max_absolute, numbers::largest_finite)};
    }
    return all;
  }

 private:
  [[nodiscard]] const Helpers& helpers() const { return *context_->helpers; }

  void launch_as_stated() {
    launch({});
    for (Slot& slot : slots_) keep_contents(slot);
    for (Slot& slot : slots_) note_rounding(slot);
  }

  [[nodiscard]] Compared since_first(const Slot& slot, std::optional<std::uint8_t> poison) const {
    const Standard standard{plan_->tolerance, slot.seen.rounding, slot.seen.rounding};
    return compare(helpers(), slot.seen.contents, at(slot, slot.buffer->address()), standard, 0, poison).value();
  }

  [[nodiscard]] bool any_launch(bool KernelTraits::* trait) const { return std::ranges::any_of(plan_->traits, trait); }

  [[nodiscard]] Slot slot_for(const Job::Binding& binding) const {
    Slot slot{binding.buffer.get()};
    std::optional<std::size_t> first_writer;
    std::size_t last_writer = 0;
    for (const auto& [launch, site] : binding.sites) {
      const PointerAccess access = plan_->traits[launch].access(site);
      slot.access = {slot.access.loads || access.loads, slot.access.stores || access.stores,
                     slot.access.updates || access.updates};
      slot.reads_start = slot.reads_start || (access.reads() && first_writer.value_or(launch) == launch);
      if (access.writes()) std::tie(first_writer, last_writer) = std::pair(first_writer.value_or(launch), launch);
    }
    // A stray write can reach a buffer that the code never names.
    if (binding.written && !slot.access.writes()) slot.access = {true, true};
    slot.poisonable = plan_->alters && slot.access.writes() && !slot.access.reads();

    const BufferPlan& plan = slot.buffer->plan();
    slot.seen.output = {.name = plan.name,
                        .type = plan.element.name,
                        .count = plan.element.fields.empty() ? plan.bytes() : plan.count * numbers_in(plan.element),
                        .facts = OutputFacts{}};
    BufferUse& use = slot.facts().use;
    if (slot.access.updates) use = BufferUse::accumulated;
    if (slot.access.loads)
      use = plan.fill == Fill::zero || !slot.reads_start ? BufferUse::temporary : BufferUse::loaded;
    if (first_writer && slot.access.loads && last_writer < binding.sites.back().first) use = BufferUse::intermediate;
    return slot;
  }

  /// What an earlier variant left is no input, so this one starts from what that one found.
  void choose_start(Slot& slot) {
    const BufferPlan& plan = slot.buffer->plan();
    slot.start = {slot.buffer->original(), slot.buffer->initial_digest(), plan.bytes(), slot.reads_start};
    const auto found = context_->starts.find(plan.name);
    if (!plan.left_over || !plan_->alters) {
      if (slot.access.writes()) context_->starts[plan.name] = slot.start;
    } else if (found == context_->starts.end() || found->second.bytes != plan.bytes()) {
      if (!slot.reads_start) {
        slot.buffer->overwrite(0);
        slot.start = {0, slot.buffer->digest(), plan.bytes()};
      }
      if (slot.access.writes()) context_->starts[plan.name] = slot.start;
    } else if (!slot.reads_start || found->second.read) {
      slot.start = found->second;
    } else if (slot.access.writes()) {
      slot.other_start = found->second;
    }
  }

  void launch(const Conditions& conditions) {
    job_->restore();
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      const Slot& slot = slots_[i];
      const CUdeviceptr start = (conditions.other_starts ? slot.other_start.value_or(slot.start) : slot.start).address;
      if (conditions.poison && slot.poisonable) {
        slot.buffer->poison(*conditions.poison);
      } else if (start != slot.buffer->original()) {
        slot.buffer->overwrite(start);
      }
      if (conditions.guards != Guards::usual && conditions.only_around.value_or(i) == i)
        slot.buffer->surround_with(guard_pattern_for(slot.buffer->plan().element, conditions.guards, i));
      if (conditions.nudged && is_input(slot)) nudge(helpers(), at(slot, slot.buffer->address()), i);
      if (slot.access.writes() || conditions.nudged) slot.buffer->mark_written();
    }
    if (conditions.cold) helpers().flush_l2();
    job_->launch();
  }

  [[nodiscard]] static Contents at(const Slot& slot, CUdeviceptr address) {
    return {slot.buffer->plan().element, slot.buffer->plan().count, address};
  }

  void keep_contents(Slot& slot) {
    const BufferPlan& plan = slot.buffer->plan();
    Output& output = slot.seen.output;
    slot.digest = slot.access.writes() ? slot.buffer->digest() : slot.start.digest;
    output.digest = fmt::format("{}:{}:{}:{:016x}", plan.name, plan.element.name, plan.count, slot.digest);
    output.written = slot.digest != slot.start.digest;
    slot.seen.contents = at(slot, slot.start.address);
    if (!slot.access.writes()) return;
    if (output.written) {
      const auto [kept, added] = context_->contents.try_emplace(output.digest, slot.seen.contents);
      if (added) {
        kept->second.snapshot = context_->snapshots->copy_of(slot.buffer->address(), plan.bytes());
        kept->second.address = kept->second.snapshot->address();
      }
      slot.seen.contents = kept->second;
    }
    const Summary& summary = summary_of(output.digest, slot.seen.contents, slot.start);
    const BufferUse use = slot.facts().use;
    output.nans = summary.nans;
    output.facts = summary.facts;
    slot.facts().use = use;
    // Only a poison tells a kernel that writes zeros, and reads them back, from one that writes nothing.
    const bool may_write_zeros = !output.written && slot.start.address == 0 && output.nans && !slot.access.updates;
    slot.poisonable = slot.poisonable || (may_write_zeros && plan_->alters);
    if (slot.poisonable) slot.facts().unwritten = 0;
  }

  const Summary& summary_of(const std::string& digest, const Contents& contents, const ProbeContext::Start& start) {
    const auto [entry, added] = context_->summaries.try_emplace({digest, start.digest});
    if (added) entry->second = summarise(helpers(), contents, start.address);
    return entry->second;
  }

  [[nodiscard]] static bool is_input(const Slot& slot) {
    return slot.reads_start && (!slot.seen.output.written || slot.start.address != 0);
  }

  [[nodiscard]] const Slot* largest_input() const {
    const auto size = [](const Slot& slot) { return is_input(slot) ? slot.numbers() : 0; };
    const auto largest = std::ranges::max_element(slots_, {}, size);
    return size(*largest) > 0 ? &*largest : nullptr;
  }

  void note_rounding(Slot& slot) {
    Workload workload{.outputs = static_cast<double>(std::max<std::uint64_t>(slot.facts().changed, 1))};
    for (std::size_t i = 0; i < job_->length(); ++i) {
      const double block = volume(job_->shape(i).block);
      const double threads = volume(job_->shape(i).grid) * block;
      if (threads > workload.threads) std::tie(workload.threads, workload.block) = std::pair(threads, block);
    }
    const Slot* input = largest_input();
    if (input != nullptr) workload.inputs = static_cast<double>(input->numbers());
    if (input != nullptr && slot.seen.output.written && slot.seen.output.nans && workload.is_long_sum()) {
      const Summary& data = summary_of(std::to_string(input->start.digest), at(*input, input->start.address), {});
      if (data.nans && std::abs(data.facts.total) < 0.5 * data.facts.magnitude)
        workload.mixed_input = data.facts.magnitude / workload.inputs;
    }
    Rounding& rounding = slot.seen.rounding = rounding_of(plan_->traits, workload);
    for (const Slot& each : slots_) {
      for (const Field& field : each.buffer->plan().element.fields) {
        if (is_input(each)) rounding.takes = std::max(rounding.takes, precision_of(field.scalar));
      }
    }
  }

  /// A race can end the same way by chance, so quick kernels get further tries, half of them from cold caches.
  [[nodiscard]] std::vector<Conditions> trials() const {
    constexpr int most_repeats = 14;
    constexpr double repeat_seconds = 0.015;
    std::vector<Conditions> all(plan_->thorough ? 2 : 1);
    if (plan_->alters) {
      all.back() = {.poison = 0xc6, .guards = Guards::large, .cold = true};
      all.front() = {.poison = 0x5b, .guards = Guards::nan};
    }
    if (std::ranges::any_of(slots_, [](const Slot& slot) { return slot.other_start.has_value(); }))
      all.push_back({.other_starts = true});
    for (int i = 0; plan_->thorough && i < most_repeats && (i + 3) * job_->rough_seconds() < repeat_seconds; ++i)
      all.push_back({.cold = i % 2 == 0});
    return all;
  }

  /// How many numbers the last launch left further from the first one's than rounding explains.
  std::uint64_t moved(Slot& slot, const Conditions& conditions) {
    if (!slot.access.writes() || slot.buffer->digest() == slot.digest) return 0;
    const Compared compared = since_first(slot, slot.poisonable ? conditions.poison : std::nullopt);
    const OutputDifference& difference = compared.difference;
    if (const std::uint64_t kept =
            compared.poisoned * (slot.numbers() / std::max<std::uint64_t>(difference.compared, 1));
        kept > slot.facts().unwritten.value_or(0)) {
      slot.facts().unwritten = kept;
      slot.facts().first_unwritten = compared.first_poisoned;
    }
    if (difference.differing > 0 && difference.beyond == 0) slot.seen.output.varies = true;
    return *difference.beyond;
  }

  bool moves_each_time(Slot& slot, const Conditions& conditions) {
    // The order of atomics can change an output now and then, whatever the conditions.
    const int launches = any_launch(&KernelTraits::uses_atomic_results) ? 10 : 3;
    for (int i = 0; i < launches; ++i) {
      launch(conditions);
      if (moved(slot, conditions) == 0) return false;
    }
    return true;
  }

  void try_out(const Conditions& conditions) {
    launch(conditions);
    for (const Slot& slot : slots_) {
      if (conditions.guards != Guards::usual && slot.access.writes() && !overrun_) overrun_ = slot.buffer->overrun();
    }
    std::vector<std::pair<Slot*, std::uint64_t>> unsteady;
    for (Slot& slot : slots_) {
      const std::uint64_t count = moved(slot, conditions);
      if (count > 0 && !slot.explained) unsteady.emplace_back(&slot, count);
    }
    for (const auto& [slot, count] : unsteady) explain(*slot, conditions, count);
  }

  /// Undoes the changes, and then makes them one at a time.
  void explain(Slot& slot, const Conditions& conditions, std::uint64_t count) {
    constexpr int controls = 3;
    slot.explained = true;
    for (int i = 0; i < controls; ++i) {
      launch({.cold = conditions.cold});
      if (const std::uint64_t varying = moved(slot, {}); varying > 0) {
        note_variation(slot, varying);
        return;
      }
    }
    for (std::size_t i = 0; conditions.guards != Guards::usual && i < slots_.size(); ++i) {
      if (!slots_[i].buffer->has_guards() || !slots_[i].access.reads() ||
          !moves_each_time(slot, {.guards = conditions.guards, .only_around = i, .cold = conditions.cold}))
        continue;
      slot.facts().outside = slots_[i].buffer->plan().name;
      return;
    }
    if (conditions.other_starts && moves_each_time(slot, conditions)) {
      slot.facts().left_over = true;
    } else if (conditions.poison && moves_each_time(slot, {.poison = conditions.poison, .cold = conditions.cold})) {
      // It reads the buffer after all, or writes parts of a number. Either way the fill is an input.
      slot.poisonable = false;
      slot.explained = false;
      slot.facts().unwritten.reset();
    } else {
      note_variation(slot, count);
    }
  }

  void note_variation(Slot& slot, std::uint64_t count) {
    OutputFacts& facts = slot.facts();
    slot.seen.output.varies = true;
    facts.varying = count;
    facts.variation = Variation::race;
    if (any_launch(&KernelTraits::stores_atomic_results)) {
      facts.variation = Variation::tickets;
    } else if (any_launch(&KernelTraits::uses_atomic_results)) {
      // Blocks that take their work from a counter share out one total differently each time.
      const OutputFacts now = summarise(helpers(), at(slot, slot.buffer->address()), slot.start.address).facts;
      if (now.values == facts.values ||
          (is_partial(slot) && std::abs(now.total - facts.total) <= 1e-5 * facts.magnitude))
        facts.variation = Variation::order;
    }
  }

  [[nodiscard]] bool is_partial(Slot& slot) const {
    const Slot* input = largest_input();
    const std::uint64_t filled = slot.seen.output.filled();
    if (input == nullptr || filled == 0 || input->numbers() < 2 * filled) return false;
    const auto one_for_each = [&](double count) {
      return static_cast<double>(filled) == count || static_cast<double>(slot.facts().extent) == count;
    };
    for (std::size_t i = 0; i < job_->length(); ++i) {
      const double blocks = volume(job_->shape(i).grid);
      const double block = volume(job_->shape(i).block);
      if (std::ranges::any_of(std::array{1.0, blocks, blocks * std::ceil(block / 32), blocks * block}, one_for_each))
        return true;
    }
    return false;
  }

  void finish(Slot& slot) {
    Output& output = slot.seen.output;
    OutputFacts& facts = slot.facts();
    if (!slot.access.writes() && !slot.access.reads()) facts.unwritten = output.count;
    output.written = output.written || facts.unwritten.value_or(output.count) < output.count;
    if (!output.written) return;
    facts.partial = is_partial(slot);
    for (const Slot& input : slots_) {
      if (&input != &slot && is_input(input) && input.start.digest == slot.digest)
        facts.copy_of = input.seen.output.name;
    }
  }

  Job* job_;
  const ProbePlan* plan_;
  ProbeContext* context_;
  std::vector<Slot> slots_;
  std::optional<std::string> overrun_;
};

}  // namespace

std::map<std::string, Sensitivity> sensitivities(Job& job, const ProbePlan& plan, ProbeContext& context) try {
  return Prober(job, plan, context).nudge_inputs();
} catch (const CudaError& error) {
  throw failure_from(error, job.variant());
}

Probed probe(Job& job, const ProbePlan& plan, ProbeContext& context) try {
  return Prober(job, plan, context).run();
} catch (const CudaError& error) {
  throw failure_from(error, job.variant());
}

}  // namespace warpmeter::measure
