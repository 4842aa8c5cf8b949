#include "guess/setup_guess.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "plan/shape.hpp"
#include "source/outline.hpp"
#include "text/strings.hpp"

namespace warpmeter::guess {
namespace {

std::uint64_t divided_up(std::uint64_t a, std::uint64_t b) { return (a + b - 1) / std::max<std::uint64_t>(b, 1); }

std::string reason_for(Role role) {
  switch (role) {
    case Role::width:
    case Role::height:
    case Role::depth:
    case Role::size: return "a size";
    case Role::pitch: return "a distance between elements";
    case Role::trips: return "a trip count";
    default: return "any value";
  }
}

std::string reason_for(const BufferSpec& buffer) {
  if (buffer.fill == Fill::zero) return "an output";
  return buffer.max == "1" ? "an input" : "an input, small enough to index with";
}

std::string as_launched(const KernelGuess& kernel) {
  return fmt::format("{}{}()", stated_mark, kernel.stated.launcher);
}

std::string reason_for_grid(const KernelGuess& kernel) {
  if (kernel.grid_is_stated) return as_launched(kernel);
  if (kernel.per_thread > 1) return fmt::format("a thread covers {} elements", kernel.per_thread);
  return std::ranges::count(kernel.hints.spreads, true) > 0 ? "enough blocks to cover the size"
                                                            : "the kernel never reads blockIdx";
}

/// `each` is the elements of a thread.
Expression covered_by_launch(const KernelGuess& kernel, std::uint64_t each) {
  const auto tile = std::span(kernel.hints.tile).first(kernel.hints.rank);
  const std::uint64_t area = std::accumulate(tile.begin(), tile.end(), std::uint64_t{1}, std::multiplies());
  if (area > 0) return fmt::format("{} * grid_size", area * each);
  return each == 1 ? "thread_count" : fmt::format("{} * thread_count", each);
}

class SetupGuesser {
 public:
  SetupGuesser(std::span<const KernelGuess> kernels, std::span<const std::string> initialised)
      : guesses_(kernels), initialised_(initialised) {}

  void fill(Proposal& proposal) {
    for (std::size_t i = 0; i < guesses_.size(); ++i) {
      const KernelGuess& kernel = guesses_[i];
      const Extents extents = extents_for(kernel);
      ProposedLaunch& own = proposal.variants.at(i).launches.front();
      own.launch = launch_of(kernel, extents);
      for (const Parameter& parameter : kernel.code->parameters) add_parameter(kernel, parameter, extents, own.args);
      for (const Symbol& symbol : kernel.code->symbols) add_symbol(kernel, symbol, extents, own.args);
    }
    proposal.params = params_;
  }

 private:
  /// Returns its name, which gets a number if another value has taken it.
  std::string param(const std::string& wanted, const std::string& value, const std::string& reason) {
    for (int number = 1;; ++number) {
      std::string name = number == 1 ? wanted : fmt::format("{}_{}", wanted, number);
      const auto taken = std::ranges::find(params_, name, &ProposedValue::key);
      if (taken != params_.end() && std::get<ValueSpec>(taken->content).front() != value) continue;
      if (taken == params_.end()) params_.push_back({name, ValueSpec{value}, reason});
      return name;
    }
  }

  Extents extents_for(const KernelGuess& kernel) {
    constexpr std::array names{"width", "height", "depth"};
    std::array<Expression, 3> sides;
    for (std::size_t axis = 0; axis < kernel.domain.rank; ++axis) {
      sides.at(axis) = param(kernel.domain.named_sides ? names.at(axis) : "n", std::to_string(kernel.side),
                             kernel.domain.rank == 1 ? "the number of elements" : "the length of a side");
    }
    return extents_of(kernel.domain, sides);
  }

  ProposedValues launch_of(const KernelGuess& kernel, const Extents& extents) {
    std::vector<Expression> block;
    for (const std::uint64_t side : kernel.block) block.push_back(std::to_string(side));
    while (block.size() > 1 && block.back() == "1") block.pop_back();
    return {{"block", block,
             kernel.stated.block ? as_launched(kernel) : fmt::format("the kernel indexes in {}D", kernel.hints.rank)},
            {"grid", grid_of(kernel, extents, numbers_of(kernel, extents)), reason_for_grid(kernel)},
            shared_bytes_of(kernel, extents)};
  }

  ProposedValue shared_bytes_of(const KernelGuess& kernel, const Extents& extents) {
    if (const auto& stated = kernel.stated.shared_bytes)
      return {"shared_bytes", ValueSpec{with_arguments(*stated, numbers_of(kernel, extents))}, as_launched(kernel)};
    const std::uint64_t bytes = kernel.footprint.dynamic_shared_bytes;
    if (bytes == 0) return {"shared_bytes", ValueSpec{"0"}, "no use of dynamic shared memory was seen"};
    const std::uint64_t each = divided_up(bytes, static_cast<std::uint64_t>(volume(kernel.block)));
    return {"shared_bytes", ValueSpec{fmt::format("max({}, {} * block_size)", bytes, each)},
            "as far as the kernel indexes its extern __shared__ array"};
  }

  /// Variants must get equal buffers to be compared, so what one kernel needs, its neighbours get too.
  [[nodiscard]] ptx::MemoryUse joint_use(const KernelGuess& kernel, const std::string& name,
                                         const Layout& element) const {
    ptx::MemoryUse joint;
    for (const KernelGuess& other : guesses_) {
      for (const Parameter& parameter : other.code->parameters) {
        for (const PointerField& pointer : parameter.pointers) {
          if (parameter.name + pointer.path != name || pointer.pointee != element || other.domain != kernel.domain)
            continue;
          const ptx::MemoryUse& use = other.footprint.memory.at(name);
          joint = {joint.read || use.read, joint.written || use.written, std::max(joint.reach, use.reach)};
        }
      }
    }
    return joint;
  }

  /// It follows the launch as well as the size, because many kernels check no bounds.
  static Expression count_of(const KernelGuess& kernel, const Extents& extents, const Layout& element,
                             std::uint64_t reach) {
    const std::uint64_t needed = divided_up(reach, element.size);
    const bool vectors = kernel.per_thread > 1 && numbers_in(element) == kernel.per_thread &&
                         needed <= kernel.elements() / kernel.per_thread;
    const std::uint64_t elements = kernel.elements();
    Expression size = elements_of(kernel.domain, extents);
    if (vectors) size = fmt::format("ceil({} / {})", size, kernel.per_thread);
    // The source's own grid may have many threads to an element.
    const bool follows_launch = !kernel.block_per_row && kernel.stated.grid.empty();
    Expression count =
        follows_launch ? fmt::format("max({}, {})", size, covered_by_launch(kernel, vectors ? 1 : kernel.per_thread))
                       : size;
    if (needed <= elements) return count;
    if (needed - elements < elements / 8) return fmt::format("{} + {}", count, 2 * (needed - elements));
    const std::uint64_t times = divided_up(needed, elements);
    return fmt::format("{} * {}", times == kernel.side ? extents.sides[0] : std::to_string(times), count);
  }

  NumberOf numbers_of(const KernelGuess& kernel, const Extents& extents) {
    return [&](const std::string& name) { return number(kernel, name, extents); };
  }

  Expression number(const KernelGuess& kernel, const std::string& name, const Extents& extents) {
    const Role role = kernel.role(name);
    const Expression value = number_for(kernel, name, extents, numbers_of(kernel, extents));
    const bool stated = kernel.stated.numbers.contains(name);
    // A stated value may be tied to the block, or to the kernel's constants.
    const bool adjustable = (role == Role::trips || (role == Role::unknown && !stated)) && plan::is_free_name(name) &&
                            !contains(value, "block_");
    return adjustable ? param(name, value, stated ? as_launched(kernel) : reason_for(role)) : value;
  }

  /// An entry for the whole of a name would hide the entries for the members of another kernel's struct.
  [[nodiscard]] bool goes_whole(const Parameter& parameter) const {
    if (!parameter.pointers.empty() || parameter.type.fields.empty()) return false;
    return std::ranges::any_of(guesses_, [&](const KernelGuess& other) {
      return std::ranges::any_of(other.code->parameters, [&](const Parameter& namesake) {
        return namesake.name == parameter.name && namesake.type != parameter.type;
      });
    });
  }

  void add_parameter(const KernelGuess& kernel, const Parameter& parameter, const Extents& extents,
                     ProposedValues& args) {
    for (const PointerField& pointer : parameter.pointers) {
      const std::string name = parameter.name + pointer.path;
      const ptx::MemoryUse use = joint_use(kernel, name, pointer.pointee);
      BufferSpec buffer = guess_fill(name, pointer.pointee, use);
      buffer.count = count_of(kernel, extents, pointer.pointee, use.reach);
      args.push_back({name, buffer, pointer.pointee.name + "*, " + reason_for(buffer)});
    }
    const bool whole = parameter.type.fields.size() > 1 && goes_whole(parameter);
    ValueSpec all;
    for (const Field& field : parameter.type.fields) {
      const std::string name = parameter.name + field.path;
      const ValueSpec values(field.count, number(kernel, name, extents));
      all.insert(all.end(), values.begin(), values.end());
      if (whole) continue;
      const std::string reason =
          kernel.stated.numbers.contains(name) ? as_launched(kernel) : reason_for(kernel.role(name));
      args.push_back({goes_whole(parameter) ? parameter.name : name, values,
                      fmt::format("{}, {}", name_of(field.scalar), reason)});
    }
    if (whole) args.push_back({parameter.name, all, parameter.type.name + ", its members"});
  }

  /// A variable that the program would have set from the host is otherwise all zeros.
  void add_symbol(const KernelGuess& kernel, const Symbol& symbol, const Extents& extents, ProposedValues& args) {
    const ptx::MemoryUse& use = kernel.footprint.memory.at(symbol.name);
    if (!use.read || use.written || symbol.element.holds_pointers) return;
    if (std::ranges::count(initialised_, bare_name(symbol.name)) > 0) return;
    const bool single = symbol.count == 1 && numbers_in(symbol.element) == 1;
    const ArgSpec spec = single ? ArgSpec{ValueSpec{number(kernel, symbol.name, extents)}}
                                : ArgSpec{guess_fill(symbol.name, symbol.element, use)};
    args.push_back({symbol.name, spec.content, "a device variable that the kernel reads"});
  }

  std::span<const KernelGuess> guesses_;
  std::span<const std::string> initialised_;
  ProposedValues params_;
};

}  // namespace

void guess_setup(std::span<const KernelGuess> kernels, std::span<const std::string> initialised, Proposal& proposal) {
  SetupGuesser(kernels, initialised).fill(proposal);
}

}  // namespace warpmeter::guess
