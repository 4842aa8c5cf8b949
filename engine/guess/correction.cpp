#include "guess/correction.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "guess/stated_launch.hpp"
#include "text/strings.hpp"

namespace warpmeter::guess {
namespace {

constexpr std::string_view enlarged_mark = ", enlarged after a run";

/// Where a variant left its buffers.
struct Excursion {
  std::string buffer;  ///< Empty where a fault does not tell which.
  bool before_start = false;
};

std::optional<Excursion> excursion_of(const Variant& variant) {
  for (const Point& point : variant.points) {
    const std::string error = point.error.value_or("");
    const std::string_view quoted = after(error, "“");
    if (contains(error, "wrote past the end") || contains(error, "wrote before the start"))
      return Excursion{std::string(quoted.substr(0, quoted.find("”"))), contains(error, "before the start")};
    if (contains(error, "illegal address")) return Excursion{};
    for (const Output& output : point.outputs) {
      if (output.facts && !output.facts->outside.empty()) return Excursion{output.facts->outside, true};
    }
  }
  return std::nullopt;
}

/// An output of which a variant wrote only a whole fraction.
struct Shortfall {
  std::string output;
  std::uint64_t times = 1;
  bool in_one_piece = true;
};

std::optional<Shortfall> shortfall_of(const Variant& variant) {
  constexpr double most_times = 64;
  // Such a kernel goes on through its data whatever the grid.
  if (!variant.code || variant.code->mentions("%nctaid") || variant.points.empty()) return std::nullopt;
  const Point& point = variant.points.front();
  std::optional<Shortfall> least;
  for (const Output& output : point.outputs) {
    if (!output.written || !output.facts || output.filled() == 0) continue;
    const auto filled = static_cast<double>(output.filled());
    const double share = static_cast<double>(output.count) / filled;
    // One value for each block or warp is a reduction's layout.
    const bool reduced = output.facts->partial && filled != volume(point.shape.grid) * volume(point.shape.block);
    if (share < 1.5) return std::nullopt;
    if (!output.facts->unwritten || reduced || share > most_times || std::abs(share - std::round(share)) > 0.02)
      continue;
    const auto times = static_cast<std::uint64_t>(std::round(share));
    if (!least || times < least->times) least = {output.name, times, output.facts->first_unwritten == output.filled()};
  }
  return least;
}

/// The variant's own values of one kind, with those that it inherits.
ProposedValues with_inherited(ProposedValues own, const ProposedValues& shared) {
  for (const ProposedValue& value : shared) {
    if (std::ranges::count(own, value.key, &ProposedValue::key) == 0) own.push_back(value);
  }
  return own;
}

/// Variants must get equal buffers to be compared, so all of them get the larger one.
void enlarge(Proposal& proposal, const std::string& name, bool before_start) {
  constexpr int margin = 3 << 14;  // A multiple of any usual element, float3 too.
  const auto enlarge_in = [&](ProposedValues& args) {
    for (ProposedValue& value : args) {
      auto* buffer = std::get_if<BufferSpec>(&value.content);
      if (value.key != name || buffer == nullptr || !buffer->count) continue;
      buffer->count =
          before_start ? fmt::format("2 * ({}) + {}", *buffer->count, margin) : fmt::format("4 * ({})", *buffer->count);
      if (before_start) buffer->offset_bytes = std::to_string(margin);
      if (!value.reason.ends_with(enlarged_mark)) value.reason += enlarged_mark;
    }
  };
  enlarge_in(proposal.shared.args);
  for (ProposedVariant& variant : proposal.variants) enlarge_in(variant.launches.front().args);
}

/// Returns whether the guess was open to that.
bool widen_grid(const ProposedLaunch& shared, ProposedLaunch& own, const Shortfall& shortfall) {
  ProposedLaunch wide{own.kernel, with_inherited(own.launch, shared.launch), own.args};
  const auto grid = std::ranges::find(wide.launch, "grid", &ProposedValue::key);
  if (grid == wide.launch.end() || grid->reason.starts_with(stated_mark)) return false;
  auto& sides = std::get<ValueSpec>(grid->content);
  if (sides.back() == "1" || (sides.size() == 1 && !shortfall.in_one_piece)) return false;
  const auto root = static_cast<std::uint64_t>(std::lround(std::sqrt(shortfall.times)));
  const bool square = !shortfall.in_one_piece && root * root == shortfall.times;
  for (std::size_t axis = 0; axis < sides.size(); ++axis) {
    const bool widened = shortfall.in_one_piece ? axis + 1 == sides.size() : axis == 0 || (square && axis == 1);
    if (widened) sides[axis] = fmt::format("{} * {}", square ? root : shortfall.times, sides[axis]);
  }
  grid->reason = "enough blocks to write the whole output, as a run showed";
  // The buffers follow the launch, and must stay as they are.
  wide.args = with_inherited(own.args, shared.args);
  for (ProposedValue& value : wide.args) {
    auto* buffer = std::get_if<BufferSpec>(&value.content);
    if (value.key == shortfall.output && value.reason.ends_with(enlarged_mark)) return false;
    if (buffer == nullptr || !buffer->count) continue;
    for (const char* name : {"thread_count", "grid_size"})
      buffer->count = replaced(*buffer->count, name, fmt::format("{} / {}", name, shortfall.times));
  }
  own = std::move(wide);
  return true;
}

std::vector<std::string> buffers_of(const Code& code) {
  std::vector<std::string> names;
  for (const Parameter& parameter : code.parameters) {
    for (const PointerField& pointer : parameter.pointers) names.push_back(parameter.name + pointer.path);
  }
  return names;
}

}  // namespace

std::optional<Proposal> corrected(Proposal proposal, const Result& measured) {
  const std::size_t notes = proposal.notes.size();
  std::map<std::string, bool> cramped;
  for (const Variant& variant : measured.variants) {
    const auto proposed = std::ranges::find(proposal.variants, variant.name, &ProposedVariant::name);
    if (!proposal.guessed || proposed == proposal.variants.end() || !variant.code) continue;
    if (const std::optional<Excursion> excursion = excursion_of(variant)) {
      const std::string& buffer = excursion->buffer;
      for (const std::string& name : buffer.empty() ? buffers_of(*variant.code) : std::vector{buffer})
        cramped[name] = cramped[name] || excursion->before_start;
      proposal.notes.push_back(
          fmt::format("{} reached outside {} as first guessed, so there is more room now. If it should not, check its "
                      "indices.",
                      in_quotes(variant.name), buffer.empty() ? "its buffers" : in_quotes(buffer)));
    } else if (const std::optional<Shortfall> shortfall = shortfall_of(variant);
               shortfall && widen_grid(proposal.shared, proposed->launches.front(), *shortfall)) {
      proposal.notes.push_back(
          fmt::format("{0} wrote 1/{1} of {2} as first guessed, so it has {1} times the blocks now.",
                      in_quotes(variant.name), shortfall->times, in_quotes(shortfall->output)));
    }
  }
  for (const auto& [name, before_start] : cramped) enlarge(proposal, name, before_start);
  if (proposal.notes.size() == notes) return std::nullopt;
  return proposal;
}

bool is_sounder(const Result& corrected, const Result& before) {
  const auto troubles = [](const Result& result) {
    std::pair<int, int> counts;
    for (const Variant& variant : result.variants) {
      const bool failed =
          std::ranges::any_of(variant.points, [](const Point& point) { return point.error.has_value(); });
      counts.first += static_cast<int>(failed) + static_cast<int>(excursion_of(variant).has_value());
      counts.second += static_cast<int>(shortfall_of(variant).has_value());
    }
    return counts;
  };
  return troubles(corrected) < troubles(before);
}

}  // namespace warpmeter::guess
