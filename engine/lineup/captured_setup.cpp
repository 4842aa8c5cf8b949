#include "lineup/captured_setup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "plan/expression.hpp"
#include "plan/shape.hpp"
#include "ptx/dry_run.hpp"
#include "text/strings.hpp"

namespace warpmeter::lineup {
namespace {

/// The shortest text that gives the same bits again.
std::string shortest_text(Scalar scalar, Number number) {
  if (scalar == Scalar::boolean) return number == 0 ? "false" : "true";
  if (!is_real(scalar)) return fmt::format("{:.0f}", number);
  const std::string text = scalar == Scalar::f64 ? fmt::format("{}", static_cast<double>(number))
                                                 : fmt::format("{}", static_cast<float>(number));
  return std::isfinite(number) && text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

ValueSpec spelled_numbers(const PassedValue& value) {
  std::vector<Expression> texts;
  texts.reserve(value.numbers.size());
  for (const Number number : value.numbers) texts.push_back(shortest_text(value.scalar, number));
  return texts;
}

bool can_be_param(const PassedValue& value) {
  return plan::is_free_name(value.name) && value.numbers.size() == 1 && value.scalar != Scalar::boolean &&
         std::abs(value.numbers.front()) < 1e15;
}

/// The first of the commonest.
template <class T, class Same>
const T& commonest(const std::vector<T>& all, Same same) {
  return *std::ranges::max_element(
      all, {}, [&](const T& a) { return std::ranges::count_if(all, [&](const T& b) { return same(a, b); }); });
}

BufferSpec contents_of(const Observed& observed, const CapturedMemory& memory) {
  BufferSpec spec;
  if (memory.before != 0) spec = {.fill = Fill::captured, .from = fmt::format("{:016x}", memory.before)};
  const auto touch = std::ranges::find(observed.touches, &memory, &Touch::memory);
  spec.left_over = touch != observed.touches.end() && is_left_over(*touch, observed);
  return spec;
}

std::vector<PassedValue> values_of(const Observed& observed) {
  return passed_values(*observed.launch, *observed.own->code);
}

/// The share of each of its buffers that a launch reaches, by the name in [args].
struct Reach {
  std::map<std::string, double> shares;
  bool endless = false;
};

/// Follows a few threads through the launch, with one argument changed, and the sizes as they then come out.
Reach reach_of(const Observed& observed, const ProposedLaunch& setup, const std::map<std::string, Expression>& counts,
               plan::Names names) {
  const CapturedLaunch& launch = *observed.launch;
  for (std::size_t axis = 0; axis < 3; ++axis) names[fmt::format("block_{}", "xyz"[axis])] = launch.block.at(axis);
  const auto whole = [&](const Expression& text) {
    return static_cast<std::uint64_t>(
        static_cast<std::int64_t>(std::clamp(plan::evaluate(text, names, "size"), -1e18L, 1e18L)));
  };
  Dim3 grid{1, 1, 1};
  std::ranges::transform(std::get<ValueSpec>(std::ranges::find(setup.launch, "grid", &ProposedValue::key)->content),
                         grid.begin(), whole);
  std::map<std::string, std::uint64_t> numbers;
  for (const PassedValue& value : values_of(observed)) {
    if (is_real(value.scalar) || value.scalar == Scalar::boolean || value.numbers.empty()) continue;
    numbers[value.name] =
        whole(std::get<ValueSpec>(std::ranges::find(setup.args, value.name, &ProposedValue::key)->content).front());
  }
  const ptx::Footprint footprint = ptx::dry_run(*observed.own->code, grid, launch.block, numbers);
  Reach reach{.endless = footprint.endless};
  for (const auto& [name, use] : footprint.memory) {
    if (counts.contains(name))
      reach.shares[name] =
          static_cast<double>(use.reach) / static_cast<double>(std::max<std::uint64_t>(whole(counts.at(name)), 1));
  }
  if (footprint.faults) reach.shares["its shared memory"] = 2;
  return reach;
}

/// The bytes of each buffer of a variant, as an expression, by the name that one of its launches gives it in [args].
std::map<std::string, Expression> buffer_bytes(const Unit& unit, std::span<const ProposedLaunch> setups,
                                               std::size_t launch) {
  std::map<std::string, Expression> by_buffer;
  std::map<std::string, Expression> by_argument;
  for (std::size_t i = 0; i <= launch; ++i) {
    for (const ProposedValue& value : setups[i].args) {
      const auto* spec = std::get_if<BufferSpec>(&value.content);
      const Layout* element = element_named(*unit.launches[i]->own->code, value.key);
      if (spec == nullptr || element == nullptr) continue;
      const std::string& buffer = spec->buffer.empty() ? value.key : spec->buffer;
      if (spec->count)
        by_buffer[buffer] =
            fmt::format("({}) * {} - {}", *spec->count, element->size, spec->offset_bytes.value_or("0"));
      if (i == launch && by_buffer.contains(buffer)) by_argument[value.key] = by_buffer[buffer];
    }
  }
  return by_argument;
}

bool gives_a_size(const std::string& name, std::span<const ProposedLaunch> setups) {
  const auto is_in = [&](const Expression& text) { return is_among(name, replaced(text, "(", " ")); };
  return std::ranges::any_of(setups, [&](const ProposedLaunch& setup) {
    return std::ranges::any_of(setup.launch,
                               [&](const ProposedValue& each) {
                                 return std::ranges::any_of(std::get<ValueSpec>(each.content), is_in);
                               }) ||
           std::ranges::any_of(setup.args, [&](const ProposedValue& each) {
             const auto* buffer = std::get_if<BufferSpec>(&each.content);
             return buffer != nullptr && is_in(buffer->count.value_or(""));
           });
  });
}

/// A size must leave each buffer as well covered as it was. Any other number must stay inside them, and must not be a
/// bound that the grid would fall short of.
bool follows(const Reach& was, Reach halved, Reach doubled, bool is_size) {
  constexpr double slack = 0.05;
  return std::ranges::all_of(doubled.shares, [&](const auto& entry) {
    const auto& [name, grown] = entry;
    const double before = was.shares.contains(name) ? was.shares.at(name) : 0;
    if (grown > std::max(1.0, before) + (is_size ? slack : 0)) return false;
    if (is_size) return std::abs(grown - before) <= slack && std::abs(halved.shares[name] - before) <= slack;
    return halved.shares[name] >= before - slack || grown > before + slack;
  });
}

ValueSpec without_trailing_ones(ValueSpec sides) {
  while (sides.size() > 1 && sides.back() == "1") sides.pop_back();
  return sides;
}

std::vector<Expression> numerals(const Dim3& sides) {
  return {std::to_string(sides[0]), std::to_string(sides[1]), std::to_string(sides[2])};
}

}  // namespace

bool is_described(const Candidate& candidate) {
  return candidate.points.size() == 1 && std::ranges::all_of(candidate.unit().launches, [&](const Observed* each) {
           return each->own != nullptr && each->own->source == candidate.unit().launches.front()->own->source &&
                  is_describable(*each->launch, *each->own->code);
         });
}

bool is_left_over(const Touch& touch, const Observed& observed) {
  const Observed* producer = touch.producer;
  if (producer == nullptr || !touch.writes || has_set_up_name(*producer)) return false;
  const bool from_nothing = std::ranges::none_of(producer->touches, &Touch::reads);
  return !touch.reads || (!from_nothing && (link_between(*producer, observed) == Link::in_turn ||
                                            std::ranges::any_of(observed.touches, &Touch::is_input)));
}

CapturedSetup::CapturedSetup(std::span<const Candidate> candidates) {
  std::map<std::uint64_t, std::vector<std::string>> names;
  for (const Candidate& candidate : candidates) {
    for (const Observed* observed :
         is_described(candidate) ? candidate.unit().launches : std::vector<const Observed*>()) {
      for (const Touch& touch : observed->touches) names[touch.address].push_back(touch.use->name);
    }
  }
  for (const auto& [address, all] : names) usual_names_[address] = commonest(all, std::equal_to());
  find_params(candidates);
  // Each that goes changes what the sizes are expressed by.
  for (std::size_t count = 0; count != params_.size();) {
    count = params_.size();
    std::vector<PassedValue> kept;
    std::ranges::copy_if(params_, std::back_inserter(kept),
                         [&](const PassedValue& each) { return can_change(each, candidates); });
    params_ = std::move(kept);
  }
}

void CapturedSetup::find_params(std::span<const Candidate> candidates) {
  std::vector<PassedValue> values;
  for (const Candidate& candidate : candidates) {
    // A rival that cannot follow would be left with another problem.
    if (candidate.ticked() && !is_described(candidate)) return;
    for (const Observed* observed : candidate.ticked() ? candidate.unit().launches : std::vector<const Observed*>())
      std::ranges::copy_if(values_of(*observed), std::back_inserter(values), can_be_param);
  }
  for (const PassedValue& value : values) {
    if (std::ranges::find(params_, value.name, &PassedValue::name) != params_.end()) continue;
    std::vector<PassedValue> namesakes;
    std::ranges::copy_if(values, std::back_inserter(namesakes),
                         [&](const PassedValue& each) { return each.name == value.name; });
    params_.push_back(
        commonest(namesakes, [](const PassedValue& a, const PassedValue& b) { return a.numbers == b.numbers; }));
  }
}

bool CapturedSetup::can_change(const PassedValue& param, std::span<const Candidate> candidates) const {
  if (is_real(param.scalar)) return true;
  const Number value = param.numbers.front();
  const auto with = [&](Number changed) {
    plan::Names names;
    for (const PassedValue& each : params_) names[each.name] = each.name == param.name ? changed : each.numbers.front();
    return names;
  };
  std::set<bool> sized;
  for (const Candidate& candidate : candidates) {
    if (!candidate.ticked()) continue;
    const std::vector<ProposedLaunch> all = setups(candidate);
    const bool is_size = gives_a_size(param.name, all);
    sized.insert(is_size);
    for (std::size_t i = 0; i < all.size(); ++i) {
      const Observed& observed = *candidate.unit().launches[i];
      const auto reach = [&](Number changed) {
        return reach_of(observed, all[i], buffer_bytes(candidate.unit(), all, i), with(changed));
      };
      const Reach was = reach(value);
      const bool may_bound_a_loop =
          was.endless && value >= volume(observed.launch->grid) * volume(observed.launch->block);
      if ((may_bound_a_loop && !is_size) ||
          !follows(was, reach(std::floor(value / 2)), reach(std::max(2 * value, 1.0L)), is_size))
        return false;
    }
  }
  return sized.size() == 1;
}

ProposedValues CapturedSetup::params() const {
  ProposedValues values;
  for (const PassedValue& param : params_) values.push_back({param.name, spelled_numbers(param)});
  return values;
}

bool CapturedSetup::is_param(const PassedValue& value) const {
  return std::ranges::any_of(params_, [&](const PassedValue& param) {
    return param.name == value.name && param.numbers == value.numbers &&
           spelled_numbers(param) == spelled_numbers(value);
  });
}

std::vector<CapturedSetup::Size> CapturedSetup::sizes_of(const Observed& observed) const {
  constexpr Number least_size = 64;
  std::vector<Size> sizes;
  for (const PassedValue& value : values_of(observed)) {
    if (is_real(value.scalar) || value.numbers.size() != 1 || value.numbers.front() < least_size) continue;
    // One that cannot be changed still lets the grid follow the block.
    sizes.emplace_back(is_param(value) ? value.name : spelled_numbers(value).front(),
                       static_cast<std::uint64_t>(value.numbers.front()));
  }
  return sizes;
}

std::vector<Expression> CapturedSetup::grid_of(const Observed& observed) const {
  const CapturedLaunch& launch = *observed.launch;
  const std::vector<Size> sizes = sizes_of(observed);
  const auto covering = [&](std::size_t axis) -> std::optional<Expression> {
    for (const std::uint64_t each : {1U, 2U, 4U, 8U}) {
      const std::uint64_t span = launch.block.at(axis) * each;
      const auto size = std::ranges::find_if(
          sizes, [&](const Size& s) { return (s.second + span - 1) / span == launch.grid.at(axis); });
      if (size == sizes.end()) continue;
      return fmt::format("ceil({} / block_{}{})", size->first, "xyz"[axis],
                         each == 1 ? "" : fmt::format(" / {}", each));
    }
    const auto block_each = std::ranges::find(sizes, launch.grid.at(axis), &Size::second);
    return block_each == sizes.end() ? std::nullopt : std::optional(block_each->first);
  };
  std::vector<Expression> grid = numerals(launch.grid);
  for (std::size_t axis = 0; axis < grid.size(); ++axis) {
    if (launch.grid.at(axis) > 1) grid[axis] = covering(axis).value_or(grid[axis]);
  }
  return without_trailing_ones(grid);
}

Expression CapturedSetup::count_of(const Observed& observed, std::uint64_t count) const {
  std::vector<Size> sizes = sizes_of(observed);
  std::erase_if(sizes, [](const Size& each) { return !is_identifier(each.first); });
  if (const auto size = std::ranges::find(sizes, count, &Size::second); size != sizes.end()) return size->first;
  for (const Size& a : sizes) {
    for (const Size& b : sizes) {
      if (a.first <= b.first && a.second * b.second == count) return a.first + " * " + b.first;
    }
  }
  return std::to_string(count);
}

ProposedValues CapturedSetup::launch_values(const Observed& observed) const {
  const CapturedLaunch& launch = *observed.launch;
  const auto threads = std::max<std::uint64_t>(static_cast<std::uint64_t>(volume(launch.block)), 1);
  const bool per_thread =
      launch.shared_bytes > 0 && launch.shared_bytes % threads == 0 && launch.shared_bytes <= 64 * threads;
  const std::string shared =
      per_thread ? fmt::format("{} * block_size", launch.shared_bytes / threads) : std::to_string(launch.shared_bytes);
  return {{"block", without_trailing_ones(numerals(launch.block))},
          {"grid", grid_of(observed)},
          {"shared_bytes", ValueSpec{shared}}};
}

ProposedValues CapturedSetup::scalar_values(const Observed& observed) const {
  ProposedValues values;
  for (const PassedValue& value : values_of(observed))
    values.push_back({value.name, is_param(value) ? ValueSpec{value.name} : spelled_numbers(value)});
  return values;
}

ProposedValue CapturedSetup::pointer_value(const Observed& observed, const std::string& name, std::uint64_t address,
                                           const Layout& element, Named& named) const {
  if (address == 0) return {name, ValueSpec{"0"}, "a null pointer"};
  const CapturedMemory& memory = observed.launch->memory[observed.launch->memory_at(address).value()];
  BufferSpec spec;
  if (const auto known = named.find(memory.address); known != named.end()) {
    spec.buffer = known->second;
  } else {
    std::string own = usual_names_.contains(memory.address) ? usual_names_.at(memory.address) : name;
    while (std::ranges::any_of(named, [&](const auto& other) { return other.second == own; })) own += "_2";
    named[memory.address] = own;
    spec = contents_of(observed, memory);
    if (own != name) spec.buffer = own;
    spec.count = count_of(observed, memory.bytes / element.size);
  }
  if (address != memory.address) spec.offset_bytes = std::to_string(address - memory.address);
  return {name, spec};
}

std::vector<ProposedLaunch> CapturedSetup::setups(const Candidate& candidate) const {
  Named named;
  std::vector<ProposedLaunch> setups;
  for (std::size_t i = 0; i < candidate.unit().launches.size(); ++i) {
    const Observed& observed = *candidate.unit().launches[i];
    ProposedLaunch& setup = setups.emplace_back(ProposedLaunch{observed.name});
    for (const Unit& point : candidate.points) setup.replay.push_back(point.launches[i]->number);
    if (!is_described(candidate)) continue;
    const Code& code = *observed.own->code;
    setup.launch = launch_values(observed);
    for (std::size_t k = 0; k < code.parameters.size(); ++k) {
      for (const PointerField& pointer : code.parameters[k].pointers) {
        const std::uint64_t address = observed.launch->word_at(observed.launch->parameters[k].offset + pointer.offset);
        setup.args.push_back(
            pointer_value(observed, code.parameters[k].name + pointer.path, address, pointer.pointee, named));
      }
    }
    std::ranges::copy(scalar_values(observed), std::back_inserter(setup.args));
    for (const Touch& touch : observed.touches) {
      if (!touch.memory->symbol.empty() && named.emplace(touch.address, touch.use->name).second)
        setups.front().args.push_back({touch.use->name, contents_of(observed, *touch.memory)});
    }
  }
  return setups;
}

}  // namespace warpmeter::lineup
