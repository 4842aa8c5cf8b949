#include "guess/kernel_guess.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <set>

#include "plan/expression.hpp"
#include "text/strings.hpp"

namespace warpmeter::guess {
namespace {

/// The first fills any GPU. The others are for kernels whose work or memory grows faster than their threads.
std::array<std::uint64_t, 3> sides_to_try(std::size_t rank) {
  if (rank == 1) return {1 << 22, 1 << 14, 1 << 12};
  if (rank == 2) return {2048, 512, 128};
  return {128, 64, 32};
}

void take_stated_launch(KernelGuess& guess) {
  const auto best = std::ranges::max_element(guess.launches, {}, [](const StatedLaunch& launch) {
    return std::pair(launch.block.has_value(), !launch.grid.empty());
  });
  if (best == guess.launches.end()) return;
  guess.stated = *best;
  if (!best->block) return;
  ptx::LaunchHints& hints = guess.hints;
  hints.blocks = {*best->block};
  while (hints.rank > 1 && !hints.spreads.at(hints.rank - 1) && best->block->at(hints.rank - 1) == 1) --hints.rank;
}

KernelGuess first_guess(const KernelGuess& given) {
  const Code& code = *given.code;
  KernelGuess guess{.code = &code, .launches = given.launches, .hints = ptx::launch_hints(code)};
  take_stated_launch(guess);
  const auto add = [&](const std::string& name, Scalar scalar) {
    guess.slots.push_back({name, scalar, role_of(name, scalar)});
  };
  for (const Parameter& parameter : code.parameters) {
    for (const Field& field : parameter.type.fields) add(parameter.name + field.path, field.scalar);
  }
  for (const Symbol& symbol : code.symbols) {
    if (symbol.count == 1 && numbers_in(symbol.element) == 1) add(symbol.name, symbol.element.fields.front().scalar);
  }
  const auto takes = [&](Role role) { return std::ranges::count(guess.slots, role, &Slot::role) > 0; };
  const bool named = takes(Role::width) && takes(Role::height);
  const std::size_t named_rank = takes(Role::depth) ? 3 : 2;
  guess.domain = {std::max(guess.hints.rank, named ? named_rank : 1), named};
  for (Slot& slot : guess.slots) {
    if (!named && (slot.role == Role::width || slot.role == Role::height)) slot.role = Role::size;
    // The inner length of a matrix product.
    if (slot.role == Role::unknown && guess.hints.rank == 2 && (slot.name == "k" || slot.name == "K"))
      slot.role = Role::size;
    if (slot.role == Role::depth && guess.domain.rank < 3) slot.role = Role::unknown;
  }
  guess.side = sides_to_try(guess.domain.rank).front();
  guess.block = guess.hints.blocks.front();
  return guess;
}

Extents own_extents(const KernelGuess& guess) {
  const std::string side = std::to_string(guess.side);
  return extents_of(guess.domain, {side, side, side});
}

Expression own_number(const KernelGuess& guess, const std::string& name) {
  return number_for(guess, name, own_extents(guess), std::bind_front(own_number, std::cref(guess)));
}

plan::Names block_names(const KernelGuess& guess) {
  return {{"block_x", guess.block[0]}, {"block_y", guess.block[1]}, {"block_z", guess.block[2]}};
}

Dim3 own_grid(const KernelGuess& guess) {
  Dim3 grid{1, 1, 1};
  std::ranges::transform(
      grid_of(guess, own_extents(guess), std::bind_front(own_number, std::cref(guess))), grid.begin(),
      [&](const Expression& blocks) { return plan::evaluate_count(blocks, block_names(guess), "grid", 1); });
  return grid;
}

ptx::Footprint footprint_at(const KernelGuess& guess, const Dim3& grid) {
  std::map<std::string, std::uint64_t> numbers;
  for (const Slot& slot : guess.slots) {
    const Number value = plan::evaluate(own_number(guess, slot.name), block_names(guess), slot.name);
    if (!is_real(slot.scalar))
      numbers[slot.name] =
          static_cast<std::uint64_t>(static_cast<std::int64_t>(std::clamp<Number>(value, -1e18, 1e18)));
  }
  return ptx::dry_run(*guess.code, grid, guess.block, numbers);
}

KernelGuess tried(KernelGuess guess) {
  guess.footprint = footprint_at(guess, own_grid(guess));
  return guess;
}

/// In elements, of the buffer that is read or written furthest; or only among those that are `written`.
std::uint64_t reach_of(const KernelGuess& guess, bool written = false) {
  std::uint64_t reach = 0;
  const auto add = [&](const std::string& name, const Layout& element) {
    const ptx::MemoryUse& use = guess.footprint.memory.at(name);
    if (use.written || !written) reach = std::max(reach, use.reach / std::max<std::uint64_t>(element.size, 1));
  };
  for (const Parameter& parameter : guess.code->parameters) {
    for (const PointerField& pointer : parameter.pointers) add(parameter.name + pointer.path, pointer.pointee);
  }
  for (const Symbol& symbol : guess.code->symbols) add(symbol.name, symbol.element);
  return reach;
}

/// A number whose name says nothing is a size if raising it lets the threads reach more of their buffers.
void find_sizes(KernelGuess guess, std::set<std::string>& sizes) {
  guess = tried(guess);
  for (std::size_t i = 0; i < guess.slots.size(); ++i) {
    if (guess.slots[i].role != Role::unknown || 2 * reach_of(guess) > guess.elements() ||
        guess.stated.numbers.contains(guess.slots[i].name))
      continue;
    KernelGuess raised = guess;
    raised.slots[i].role = Role::size;
    raised = tried(raised);
    if (raised.footprint.endless || reach_of(raised) <= 2 * reach_of(guess)) continue;
    sizes.insert(guess.slots[i].name);
    guess = raised;
  }
}

/// The best block that keeps its threads inside the buffers. `sound` gets the first with which they do not fault.
std::optional<KernelGuess> with_best_block(KernelGuess guess, std::optional<KernelGuess>& sound) {
  std::optional<KernelGuess> inside;
  for (const Dim3& block : guess.hints.blocks) {
    guess.block = block;
    KernelGuess trial = tried(guess);
    if (trial.footprint.faults) continue;
    if (trial.footprint.endless) return inside.value_or(trial);
    if (!sound) sound = trial;
    // The last block may hang over the end.
    if (reach_of(trial) > trial.elements() + static_cast<std::uint64_t>(volume(block))) continue;
    // Many blocks stay inside a matrix's tile, and only the one that the kernel was written for fills it.
    if (guess.hints.tile[1] == 0 || reach_of(trial, true) == trial.elements()) return trial;
    if (!inside) inside = std::move(trial);
  }
  return inside;
}

KernelGuess with_best_launch(KernelGuess guess) {
  std::optional<KernelGuess> sound;
  for (const bool block_per_row : {false, true}) {
    if (block_per_row && (guess.hints.rank > 1 || guess.domain.rank != 2 || !guess.stated.grid.empty())) break;
    guess.block_per_row = block_per_row;
    if (std::optional<KernelGuess> best = with_best_block(guess, sound)) return std::move(*best);
  }
  guess.block = guess.hints.blocks.front();
  guess.block_per_row = false;
  return sound ? *sound : tried(guess);
}

bool overruns_a_variable(const KernelGuess& guess) {
  return std::ranges::any_of(guess.code->symbols, [&](const Symbol& symbol) {
    return guess.footprint.memory.at(symbol.name).reach > symbol.count * symbol.element.size;
  });
}

/// Where no size helps, the trouble does not come from the size, and the largest that fits stays.
std::uint64_t affordable_side(KernelGuess guess) {
  constexpr std::uint64_t most_elements = 1 << 26;
  constexpr std::uint64_t most_shared_bytes = 64 << 10;
  std::optional<std::uint64_t> fallback;
  for (const std::uint64_t side : sides_to_try(guess.domain.rank)) {
    guess.side = side;
    const KernelGuess trial = with_best_launch(guess);
    if (trial.footprint.dynamic_shared_bytes > most_shared_bytes || reach_of(trial) > most_elements) continue;
    if (!trial.footprint.endless && !overruns_a_variable(trial)) return side;
    if (!fallback) fallback = side;
  }
  return fallback.value_or(sides_to_try(guess.domain.rank).front());
}

/// The size that the source passes, or for a kernel that takes none its threads. 0 where it states neither.
std::uint64_t stated_side(const KernelGuess& guess) {
  std::uint64_t side = 0;
  for (const auto& [name, size] : guess.stated.sizes) {
    if (!guess.domain.named_sides || guess.role(name) != Role::size) side = std::max(side, size);
  }
  const bool takes_size = std::ranges::any_of(guess.slots, is_size, &Slot::role);
  const Expression grid = joined(guess.stated.grid, "");
  if (takes_size || guess.domain.rank > 1 || grid.empty() || contains(grid, "{") || !guess.stated.block) return side;
  return static_cast<std::uint64_t>(volume(own_grid(guess)) * volume(guess.block));
}

/// The sizes that `side` gives follow it, so that they can be changed. The others stay constants.
void fix_other_sizes(KernelGuess& guess) {
  for (const auto& [name, size] : guess.stated.sizes) {
    if (plan::evaluate(own_number(guess, name), {}, name) != size) guess.stated.numbers[name] = std::to_string(size);
  }
}

std::uint64_t total_reach(const ptx::Footprint& footprint) {
  std::uint64_t total = 0;
  for (const auto& [name, use] : footprint.memory) total += use.reach;
  return total;
}

/// For a kernel that checks no bounds: by how far its blocks step through its buffers, if its threads touch all that.
std::uint64_t elements_stepped(const KernelGuess& guess) {
  const ptx::Footprint fewer = footprint_at(guess, {2, 1, 1});
  const ptx::Footprint more = footprint_at(guess, {3, 1, 1});
  const std::uint64_t covered = guess.hints.tile[0] > 0 ? guess.hints.tile[0] : guess.block[0];
  std::uint64_t least = 0;
  for (const Parameter& parameter : guess.code->parameters) {
    for (const PointerField& pointer : parameter.pointers) {
      const ptx::MemoryUse& use = more.memory.at(parameter.name + pointer.path);
      const std::uint64_t step = use.reach - std::min(use.reach, fewer.memory.at(parameter.name + pointer.path).reach);
      const std::uint64_t each = step / std::max<std::uint64_t>(covered * pointer.pointee.size, 1);
      if (each > 0 && use.thread_bytes * guess.block[0] < step) return 1;
      if (each > 0) least = least == 0 ? each : std::min(least, each);
    }
  }
  return std::has_single_bit(least) ? least : 1;
}

/// A thread covers four elements if all blocks but the first quarter find nothing to do.
std::uint64_t elements_per_thread(KernelGuess guess) {
  constexpr std::uint64_t most = 64;
  guess.stated.grid.clear();
  const std::uint64_t blocks = own_grid(guess)[0];
  if (guess.domain.rank != 1 || blocks < 8 || guess.footprint.endless || guess.code->mentions("%nctaid")) return 1;
  const std::uint64_t of_first = total_reach(footprint_at(guess, {1, 1, 1}));
  const auto is_idle = [&](std::uint64_t block) {
    return total_reach(footprint_at(guess, {block + 1, 1, 1})) <= of_first;
  };
  std::uint64_t each = is_idle(2 * blocks) ? 1 : elements_stepped(guess);
  if (each > 1) return each <= most ? each : 1;
  while (each < most && is_idle((blocks / (2 * each)) + 1)) each *= 2;
  return is_idle(blocks / (2 * each)) ? 1 : each;
}

/// How many numbers each of its buffers' elements has, and their type; no numbers where they are not all alike.
std::pair<std::uint64_t, Scalar> element_kind(const KernelGuess& guess) {
  std::set<std::pair<std::uint64_t, Scalar>> kinds;
  for (const Parameter& parameter : guess.code->parameters) {
    for (const PointerField& pointer : parameter.pointers) {
      const Layout& element = pointer.pointee;
      kinds.emplace(numbers_in(element), element.fields.empty() ? Scalar::u8 : element.fields.front().scalar);
    }
  }
  return kinds.size() == 1 ? *kinds.begin() : std::pair<std::uint64_t, Scalar>();
}

/// A kernel of float4 does the work of its rival of float only on a quarter of the size.
bool counts_vectors(const KernelGuess& guess, std::span<const KernelGuess> all) {
  const std::pair<std::uint64_t, Scalar> kind = element_kind(guess);
  if (guess.domain.rank != 1 || guess.per_thread > 1 || (kind.first != 2 && kind.first != 4)) return false;
  // One whose threads go on through the size shows in its reach what that counts.
  if (!guess.stated.sizes.empty() || !guess.stated.numbers.empty() || 2 * reach_of(guess) <= guess.elements())
    return false;
  return std::ranges::any_of(all, [&](const KernelGuess& other) {
    return other.domain == guess.domain && other.code->parameters.size() == guess.code->parameters.size() &&
           element_kind(other) == std::pair<std::uint64_t, Scalar>(1, kind.second);
  });
}

/// The guessed grid follows --block and any size, so it serves where it comes to the same.
void prefer_covering_grid(KernelGuess& guess) {
  KernelGuess covering = guess;
  covering.stated.grid.clear();
  guess.grid_is_stated = !guess.stated.grid.empty();
  const bool follows_size = contains(joined(guess.stated.grid, ""), "{");
  if (follows_size && own_grid(covering) == own_grid(guess)) guess.stated.grid.clear();
}

void settle_sides(std::vector<KernelGuess>& guesses) {
  std::set<std::string> sizes;
  for (const KernelGuess& guess : guesses) find_sizes(guess, sizes);
  std::map<Domain, std::uint64_t> sides;
  std::map<Domain, std::uint64_t> stated_sides;
  for (KernelGuess& guess : guesses) {
    for (Slot& slot : guess.slots) {
      if (slot.role == Role::unknown && sizes.contains(slot.name)) slot.role = Role::size;
    }
    if (stated_side(guess) > 0) stated_sides.emplace(guess.domain, stated_side(guess));
    std::uint64_t& side = sides.emplace(guess.domain, guess.side).first->second;
    side = std::min(side, affordable_side(guess));
  }
  stated_sides.merge(sides);
  for (KernelGuess& guess : guesses) {
    guess.side = stated_side(guess) > 0 ? stated_side(guess) : stated_sides.at(guess.domain);
    fix_other_sizes(guess);
  }
}

std::vector<KernelGuess> settled(std::vector<KernelGuess> guesses) {
  std::ranges::transform(guesses, guesses.begin(), first_guess);
  settle_sides(guesses);
  for (KernelGuess& guess : guesses) {
    guess = with_best_launch(guess);
    guess.per_thread = elements_per_thread(guess);
    if (guess.per_thread > 1) guess = tried(guess);
    guess.counts_vectors = counts_vectors(guess, guesses);
    if (guess.counts_vectors) {
      guess.per_thread = element_kind(guess).first;
      guess = tried(guess);
    }
    prefer_covering_grid(guess);
  }
  return guesses;
}

}  // namespace

std::uint64_t KernelGuess::elements() const {
  std::uint64_t count = 1;
  for (std::size_t i = 0; i < domain.rank; ++i) count *= side;
  return count;
}

Role KernelGuess::role(const std::string& name) const {
  const auto found = std::ranges::find(slots, name, &Slot::name);
  return found == slots.end() ? Role::unknown : found->role;
}

std::vector<KernelGuess> guess_kernels(std::vector<KernelGuess> guesses) {
  try {
    return settled(guesses);
  } catch (const InputError&) {
    // The source's arithmetic may give no grid, or divide by zero, at the numbers that were guessed.
    for (KernelGuess& guess : guesses) {
      for (StatedLaunch& launch : guess.launches) {
        launch.grid.clear();
        launch.numbers.clear();
        launch.shared_bytes.reset();
      }
    }
    return settled(std::move(guesses));
  }
}

Extents extents_of(const Domain& domain, std::array<Expression, 3> sides) {
  std::fill(sides.begin() + static_cast<std::ptrdiff_t>(domain.rank), sides.end(), "1");
  Extents extents{sides[0], sides};
  if (domain.named_sides) extents.size = elements_of(domain, extents);
  return extents;
}

Expression elements_of(const Domain& domain, const Extents& extents) {
  return joined(std::span(extents.sides).first(domain.rank), " * ");
}

Expression number_for(const KernelGuess& guess, const std::string& name, const Extents& extents,
                      const NumberOf& other) {
  if (const auto stated = guess.stated.numbers.find(name); stated != guess.stated.numbers.end())
    return with_arguments(stated->second, other);
  const auto found = std::ranges::find(guess.slots, name, &Slot::name);
  const Slot slot = found == guess.slots.end() ? Slot{} : *found;
  const Expression number = guess_number(slot.role, slot.scalar, extents);
  return guess.counts_vectors && is_size(slot.role) ? fmt::format("floor({} / {})", number, guess.per_thread) : number;
}

std::vector<Expression> grid_of(const KernelGuess& guess, const Extents& extents, const NumberOf& number_of) {
  std::vector<Expression> grid;
  grid.reserve(3);
  for (const Expression& side : guess.stated.grid) grid.push_back(with_arguments(side, number_of));
  if (!grid.empty()) return grid;
  if (guess.block_per_row) return {extents.sides[1]};
  for (std::size_t axis = 0; axis < guess.hints.rank; ++axis) {
    const std::uint64_t tile = guess.hints.tile.at(axis);
    const Expression length = guess.hints.rank == 1 ? elements_of(guess.domain, extents) : extents.sides.at(axis);
    Expression covered = tile > 0 ? std::to_string(tile * guess.per_thread) : fmt::format("block_{}", "xyz"[axis]);
    if (tile == 0 && guess.per_thread > 1) covered = fmt::format("({} * {})", guess.per_thread, covered);
    grid.push_back(guess.hints.spreads.at(axis) ? fmt::format("ceil({} / {})", length, covered) : "1");
  }
  return grid;
}

}  // namespace warpmeter::guess
