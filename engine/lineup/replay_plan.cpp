#include "lineup/replay_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <ranges>

#include "stats/interval.hpp"

namespace warpmeter::lineup {
namespace {

/// A buffer to be: a stretch of addresses, or a variable.
struct Stretch {
  std::string symbol;
  os::PageId cubin = 0;  ///< Of a variable.
  std::uint64_t address = 0;
  std::uint64_t end = 0;
  std::string name;
  std::optional<Layout> element;
  bool is_result = false;  ///< It is written, and no later launch reads it.
  bool is_read = false;
  std::string sample;                        ///< Of a result.
  std::optional<std::uint64_t> changed_end;  ///< Where the program's launch stopped changing it, if that is known.

  [[nodiscard]] std::uint64_t bytes() const { return end - address; }
  [[nodiscard]] std::uint64_t reached() const { return std::clamp(changed_end.value_or(end), address, end) - address; }
};

Layout layout_of(Scalar scalar) { return {std::string(name_of(scalar)), size_of(scalar), {{.scalar = scalar}}}; }

bool covers(const CapturedMemory& memory, const Stretch& stretch) {
  return memory.symbol == stretch.symbol && memory.address <= stretch.address &&
         stretch.end <= memory.address + memory.bytes;
}

PointerAccess access_to(const CapturedLaunch& launch, const Stretch& stretch) {
  PointerAccess access;
  for (const MemoryUse& use : launch.uses) {
    const CapturedMemory& memory = launch.memory[use.memory];
    const std::uint64_t start = memory.address + use.offset;
    // An input's end is not known, so it counts only for the stretch in which it starts.
    const bool meets = use.access.writes() ? start < stretch.end && stretch.address < start + use.bytes
                                           : start - stretch.address < stretch.bytes();
    if (memory.symbol != stretch.symbol || !meets) continue;
    access = {access.loads || use.access.loads, access.stores || use.access.stores,
              access.updates || use.access.updates};
  }
  return access;
}

/// Cuts the memory of a variant's launches into stretches that do not overlap.
class Cutter {
 public:
  Cutter(const Chain& chain, const ReplaySource& source) : chain_(&chain), source_(&source) {
    for (const CapturedLaunch* launch : std::views::reverse(chain)) claim_uses(*launch, true);
    for (const CapturedLaunch* launch : chain) claim_uses(*launch, false);
    for (Stretch& stretch : stretches_) {
      for (const CapturedLaunch* launch : chain) {
        const PointerAccess access = access_to(*launch, stretch);
        stretch.is_result = access.writes() || (stretch.is_result && !access.reads());
        stretch.is_read = stretch.is_read || access.reads();
      }
      const CapturedMemory& last = memory_of(stretch, true);
      if (stretch.is_result)
        stretch.sample = sample_of(last, true, stretch.address - last.address, stretch.bytes(), *source.pages);
    }
  }

  std::vector<Stretch>& stretches() { return stretches_; }

  /// The first launch's that uses it, or else that has it; with `last`, the last one's.
  [[nodiscard]] const CapturedMemory& memory_of(const Stretch& stretch, bool last = false) const {
    const CapturedMemory* found = nullptr;
    bool used = false;
    for (const CapturedLaunch* launch : *chain_) {
      const auto memory =
          std::ranges::find_if(launch->memory, [&](const CapturedMemory& each) { return covers(each, stretch); });
      if (memory == launch->memory.end()) continue;
      const PointerAccess access = access_to(*launch, stretch);
      const bool uses = access.reads() || access.writes();
      if (found == nullptr || (uses && (last || !used))) found = &*memory;
      used = used || uses;
    }
    return *found;
  }

  /// Lengthens it as far as nothing else is in the way, and says whether it then has that many bytes.
  bool lengthen(Stretch& stretch, std::uint64_t bytes) {
    const CapturedMemory& memory = memory_of(stretch);
    const std::uint64_t end = stretch.address + bytes;
    if (bytes < stretch.bytes() || end > memory.address + memory.bytes ||
        std::ranges::any_of(stretches_,
                            [&](const Stretch& other) { return other.address >= stretch.end && other.address < end; }))
      return false;
    stretch.end = end;
    return true;
  }

  [[nodiscard]] std::optional<Scalar> likely_type(const Stretch& stretch) const {
    constexpr std::uint64_t sampled_bytes = 64 << 10;
    const CapturedMemory& memory = memory_of(stretch, true);
    const std::uint64_t bytes = std::min(sampled_bytes, stretch.bytes());
    const std::uint64_t middle = (stretch.bytes() - bytes) / 16 * 8;
    const std::string sample =
        source_->pages->read(memory.after.value_or(memory.before), stretch.address - memory.address + middle, bytes);
    return likely_real(std::as_bytes(std::span(sample)));
  }

  Launches launches() {
    for (const CapturedLaunch* launch : *chain_) {
      for (const CapturedMemory& memory : launch->memory)
        claim({memory.symbol, launch->cubin, memory.address, memory.address + memory.bytes, "other memory"});
    }
    Launches all;
    for (const CapturedLaunch* captured : *chain_) {
      Launch& launch = all.emplace_back(survey_launch(*captured, {}, source_->folder));
      for (const Stretch& stretch : stretches_) {
        PointerAccess access = access_to(*captured, stretch);
        // One of several outputs may be a workspace, on whose first contents the kernel's blocks wait for each other.
        access.loads = access.loads || (access.stores && may_have_workspace(*captured));
        const bool is_here =
            stretch.symbol.empty() ? all.size() == 1 || access != PointerAccess{} : stretch.cubin == captured->cubin;
        if (is_here) launch.placed.push_back(placed(stretch, access));
      }
    }
    return all;
  }

 private:
  [[nodiscard]] bool may_have_workspace(const CapturedLaunch& launch) const {
    return kernel_of(*source_->kernels, launch) == nullptr &&
           std::ranges::count_if(launch.uses, [](const MemoryUse& use) { return use.access.writes(); }) > 1;
  }

  void claim_uses(const CapturedLaunch& launch, bool written) {
    const OwnKernel* own = kernel_of(*source_->kernels, launch);
    for (const MemoryUse& use : launch.uses) {
      if (use.access.writes() != written) continue;
      const CapturedMemory& memory = launch.memory[use.memory];
      Stretch stretch{memory.symbol, launch.cubin, memory.address + use.offset, memory.address + use.offset + use.bytes,
                      use.name};
      if (use.changed != 0 && chain_->size() == 1) stretch.changed_end = memory.address + use.changed;
      if (!memory.symbol.empty()) stretch.end = memory.address + memory.bytes;
      const Layout* element = own == nullptr ? nullptr : element_named(*own->code, use.name);
      if (element != nullptr && !element->fields.empty()) stretch.element = *element;
      claim(stretch);
    }
  }

  /// Takes what is still free of it.
  void claim(Stretch wanted) {
    for (const Stretch& held : stretches_) {
      if (held.symbol != wanted.symbol || held.end <= wanted.address || wanted.end <= held.address) continue;
      Stretch below = wanted;
      below.end = held.address;
      wanted.address = held.end;
      if (below.address < below.end) claim(below);
      if (wanted.address < wanted.end) claim(wanted);
      return;
    }
    stretches_.push_back(std::move(wanted));
  }

  [[nodiscard]] PlacedBuffer placed(const Stretch& stretch, PointerAccess access) const {
    const CapturedMemory& first = memory_of(stretch);
    const CapturedMemory& last = memory_of(stretch, true);
    const bool fits = stretch.element && stretch.bytes() % stretch.element->size == 0 &&
                      stretch.address % size_of(stretch.element->fields.front().scalar) == 0;
    const Layout element = fits ? *stretch.element : layout_of(Scalar::u8);
    const SavedBytes before{source_->folder, first.before, stretch.address - first.address, stretch.bytes()};
    const bool zeros = stretch.is_read && source_->pages->digest(before.pages, before.offset, before.bytes) == 0;
    PlacedBuffer buffer{{.name = stretch.name,
                         .element = element,
                         .count = stretch.bytes() / element.size,
                         .fill = zeros ? Fill::zero : Fill::captured,
                         .left_over = stretch.is_result && !stretch.is_read,
                         .saved = before,
                         .address = stretch.symbol.empty() ? stretch.address : 0,
                         .on_host = first.residence == Residence::host},
                        stretch.symbol,
                        access};
    if (last.after && access.writes())
      buffer.after = {source_->folder, *last.after, stretch.address - last.address, stretch.bytes()};
    return buffer;
  }

  const Chain* chain_;
  const ReplaySource* source_;
  std::vector<Stretch> stretches_;
};

/// Gives the results of rivals one name, length and type where they are the same thing.
class OutputNamer {
 public:
  /// Results with a name of their own come first.
  void learn(Cutter& cutter) {
    for (Stretch& stretch : cutter.stretches()) {
      if (stretch.is_result && !stretch.name.empty() && std::ranges::count(known_, stretch.name, &Stretch::name) == 0)
        known_.push_back(stretch);
      const CapturedMemory& memory = cutter.memory_of(stretch);
      if (!stretch.is_result) continue;
      if (stretch.bytes() == memory.bytes) filled_.emplace(memory.address, memory.bytes);
      reached_[stretch.bytes()] = std::max(reached_[stretch.bytes()], stretch.reached());
    }
  }

  void name(Cutter& cutter) {
    std::vector<Stretch>& stretches = cutter.stretches();
    for (Stretch& stretch : stretches) {
      if (stretch.is_result && stretch.name.empty()) find_true_length(cutter, stretch);
    }
    int inputs = 0;
    for (Stretch& stretch : stretches) {
      if (stretch.is_result && stretch.name.empty()) take_after_twin(stretches, stretch);
      if (!stretch.element)
        stretch.element =
            layout_of(cutter.likely_type(stretch).value_or(stretch.bytes() % 4 == 0 ? Scalar::i32 : Scalar::u8));
      if (!stretch.name.empty()) continue;
      if (!stretch.is_result) {
        stretch.name = fmt::format("buffer {}", ++inputs);
        continue;
      }
      stretch.name = known_.empty() ? "output" : fmt::format("output {}", known_.size() + 1);
      known_.push_back(stretch);
    }
    std::map<std::string, int> seen;
    for (Stretch& stretch : stretches) {
      if (const int count = ++seen[stretch.name]; count > 1) stretch.name += fmt::format("_{}", count);
    }
  }

 private:
  /// Of several results of one size, only their numbers tell which is which.
  void take_after_twin(const std::vector<Stretch>& stretches, Stretch& stretch) const {
    const auto as_long = [&](const Stretch& other) { return other.is_result && other.bytes() == stretch.bytes(); };
    const bool alone = std::ranges::count_if(stretches, as_long) == 1 && std::ranges::count_if(known_, as_long) == 1;
    const auto twin = std::ranges::find_if(known_, [&](const Stretch& other) {
      return as_long(other) && (alone || are_nearly_equal(other.sample, stretch.sample));
    });
    if (twin != known_.end()) std::tie(stretch.name, stretch.element) = std::tie(twin->name, twin->element);
  }

  /// A survey sees only as far as a kernel writes, and a wrong one may stop short. A rival that stopped there too only
  /// has a larger buffer.
  void find_true_length(Cutter& cutter, Stretch& stretch) const {
    const auto lengthen = [&](std::uint64_t bytes) {
      return bytes == stretch.bytes() || (reached_.at(bytes) > stretch.bytes() && cutter.lengthen(stretch, bytes));
    };
    if (const auto whole = filled_.find(stretch.address); whole != filled_.end() && lengthen(whole->second)) return;
    const auto longer = reached_.upper_bound(stretch.bytes());
    if (longer != reached_.end() && longer->first - stretch.bytes() <= stretch.bytes() / 8) lengthen(longer->first);
  }

  std::vector<Stretch> known_;
  std::map<std::uint64_t, std::uint64_t> filled_;   ///< Allocations that some rival writes to their end.
  std::map<std::uint64_t, std::uint64_t> reached_;  ///< By the length of a result: the furthest that a rival wrote it.
};

bool same_contents(const BufferPlan& planned, const CapturedMemory& memory) {
  const os::PageId pages = planned.saved ? planned.saved->pages : 0;
  return planned.bytes() == memory.bytes && pages == memory.before && (planned.saved || planned.fill == Fill::zero);
}

/// Whether it is what the launch was passed at `start` of its arguments.
bool same_argument(const Parameter& parameter, const ArgumentPlan& argument, const CapturedLaunch& captured,
                   std::uint32_t start,
                   const std::function<bool(const BufferPlan&, const CapturedMemory&)>& same_memory) {
  const auto same_numbers = [&](const Field& field) {
    return field.count == 0 || std::memcmp(&argument.bytes[field.offset], &captured.arguments[start + field.offset],
                                           field.count * size_of(field.scalar)) == 0;
  };
  const auto same_pointer = [&](const PointerField& field) {
    const std::uint64_t address = captured.word_at(start + field.offset);
    const auto pointer = std::ranges::find(argument.pointers, field.offset, &PointerPlan::offset);
    if (address == 0 || pointer == argument.pointers.end()) return address == 0 && pointer == argument.pointers.end();
    const CapturedMemory& memory = captured.memory[captured.memory_at(address).value()];
    return address == memory.address + pointer->into_buffer && same_memory(pointer->buffer, memory);
  };
  return std::ranges::all_of(parameter.type.fields, same_numbers) &&
         std::ranges::all_of(parameter.pointers, same_pointer);
}

}  // namespace

Launch survey_launch(const CapturedLaunch& captured, std::span<const MemoryUse> pieces, const std::string& folder) {
  const auto bytes = std::as_bytes(std::span(captured.arguments));
  Launch launch{.shape = {.grid = captured.grid, .block = captured.block, .shared_bytes = captured.shared_bytes},
                .arguments = {{{bytes.begin(), bytes.end()}}},
                .kernel = captured.symbol,
                .cooperative = captured.cooperative,
                .packed = true,
                .attributes = captured.attributes};
  for (Texture& texture : launch.attributes.textures) texture.texels.capture = folder;
  for (const MemoryUse& piece : pieces) {
    const CapturedMemory& memory = captured.memory[piece.memory];
    launch.placed.push_back({{.name = fmt::format("piece {}", launch.placed.size()),
                              .element = layout_of(Scalar::u8),
                              .count = piece.bytes,
                              .fill = Fill::captured,
                              .saved = SavedBytes{folder, memory.before, piece.offset, piece.bytes},
                              .address = memory.symbol.empty() ? memory.address + piece.offset : 0,
                              .on_host = memory.residence == Residence::host},
                             memory.symbol,
                             piece.access});
  }
  return launch;
}

std::vector<Launches> replays_of(std::span<const Chain> rivals, const ReplaySource& source) {
  std::vector<Cutter> cutters;
  OutputNamer namer;
  for (const Chain& chain : rivals) namer.learn(cutters.emplace_back(chain, source));
  std::vector<Launches> all;
  for (Cutter& cutter : cutters) {
    namer.name(cutter);
    all.push_back(cutter.launches());
  }
  return all;
}

bool is_as_captured(const Launches& planned, const Chain& chain, const OwnKernels& kernels) {
  std::map<std::uint64_t, std::string> names;
  const auto same_memory = [&](const BufferPlan& buffer, const CapturedMemory& memory) {
    const auto [known, is_first] = names.try_emplace(memory.address, buffer.name);
    return is_first ? same_contents(buffer, memory) : known->second == buffer.name;
  };
  return std::ranges::equal(planned, chain, [&](const Launch& launch, const CapturedLaunch* captured) {
    const Code& code = *kernel_of(kernels, *captured)->code;
    if (std::tie(launch.shape.grid, launch.shape.block, launch.shape.shared_bytes) !=
        std::tie(captured->grid, captured->block, captured->shared_bytes))
      return false;
    for (std::size_t i = 0; i < code.parameters.size(); ++i) {
      if (!same_argument(code.parameters[i], launch.arguments[i], *captured, captured->parameters[i].offset,
                         same_memory))
        return false;
    }
    return std::ranges::all_of(launch.symbols, [&](const SymbolPlan& symbol) {
      const auto memory = std::ranges::find(captured->memory, symbol.linkage_name, &CapturedMemory::symbol);
      return memory == captured->memory.end() ? !symbol.filled || chain.size() > 1
                                              : symbol.filled && same_memory(symbol.buffer, *memory);
    });
  });
}

InProgram in_program(const Chain& chain) {
  InProgram facts{.time_ns = 0};
  for (const CapturedLaunch* launch : chain) {
    const bool counted_with_graph = launch->graph.value_or(launch->sequence) != launch->sequence;
    if (launch->times_ns.empty() && (!counted_with_graph || launch == chain.front())) facts.time_ns.reset();
    if (facts.time_ns && !counted_with_graph) *facts.time_ns += stats::median(launch->times_ns);
    facts.managed =
        facts.managed || std::ranges::count(launch->memory, Residence::managed, &CapturedMemory::residence) > 0;
  }
  return facts;
}

}  // namespace warpmeter::lineup
