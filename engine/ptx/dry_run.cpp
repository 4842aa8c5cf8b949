#include "ptx/dry_run.hpp"

#include <algorithm>
#include <cstring>

#include "ptx/arithmetic.hpp"
#include "text/strings.hpp"

namespace warpmeter::ptx {
namespace {

using Word = std::uint64_t;
using Numbers = std::map<std::string, Word>;

enum class Space : std::uint8_t { parameter, global, other };

struct Region {
  Space space = Space::other;
  std::string name;
  std::vector<std::byte> bytes;  ///< A parameter's.
  Word content = 0;              ///< What any other load gives.
  Word declared_bytes = 0;       ///< A __shared__ array's.
  MemoryUse use;
  std::array<Word, 2> moved{};  ///< The bytes that the current thread has loaded, and stored.
};

/// Gives each region an address so far from the others that any access can be traced back to it.
class Memory {
 public:
  /// Addresses of shared memory must survive 32-bit arithmetic.
  Word add(Region region) {
    const bool narrow = region.space == Space::other;
    std::vector<Region>& regions = narrow ? narrow_ : wide_;
    regions.push_back(std::move(region));
    return Word{regions.size()} << (narrow ? narrow_shift : wide_shift);
  }

  /// The region, or null, and the distance from its start.
  std::pair<Region*, Word> locate(Word address) {
    const bool narrow = address >> (wide_shift - 1) == 0;
    const unsigned shift = narrow ? narrow_shift : wide_shift;
    std::vector<Region>& regions = narrow ? narrow_ : wide_;
    const Word number = (address + (Word{1} << (shift - 1))) >> shift;
    if (number == 0 || number > regions.size()) return {nullptr, 0};
    const Word start = number << shift;
    return {&regions[number - 1], std::max(address, start) - std::min(address, start)};
  }

  void start_thread() {
    for (Region& region : wide_) region.moved = {};
  }

  void report(const Code& code, Footprint& footprint) const {
    for (const Region& region : wide_) {
      if (region.space == Space::global) footprint.memory[region.name] = region.use;
    }
    Word declared = 0;
    for (const Region& region : narrow_) declared += region.declared_bytes;
    for (const Region& region : narrow_) {
      if (region.declared_bytes > 0) {
        footprint.faults = footprint.faults || region.use.reach > region.declared_bytes;
      } else if (!region.name.starts_with("_ZZ") && declared + region.use.reach > code.shared_bytes) {
        // An array that kernels share is declared outside them, like an extern one, but the compiler counts its bytes.
        footprint.dynamic_shared_bytes = std::max(footprint.dynamic_shared_bytes, region.use.reach);
      }
    }
  }

 private:
  static constexpr unsigned narrow_shift = 22;
  static constexpr unsigned wide_shift = 52;
  std::vector<Region> narrow_;
  std::vector<Region> wide_;
};

enum class Action : std::uint8_t { compute, load, store, update, branch, leave, fail };

Action action_of(const Statement& statement) {
  static const std::map<std::string, Action> actions{
      {"ld", Action::load},     {"ldu", Action::load},   {"st", Action::store},
      {"atom", Action::update}, {"red", Action::update}, {"bra", Action::branch},
      {"ret", Action::leave},   {"exit", Action::leave}, {"trap", Action::fail}};
  if (std::ranges::count(statement.operands, "__assertfail") > 0) return Action::fail;
  const auto found = actions.find(statement.opcode);
  return found == actions.end() ? Action::compute : found->second;
}

/// A statement whose operands, literals included, are slots of one array.
struct Step {
  Action action;
  Operation operation;
  Type type;
  std::size_t guard = 0;
  bool runs_when = false;
  std::vector<std::size_t> slots;  ///< Those before the address, where there is one.
  std::size_t base = 0;
  Word offset = 0;
  Word lanes = 1;
  bool never_shared = false;
  std::string label;
};

class Machine {
 public:
  Machine(const Code& code, const Numbers& numbers) {
    slot("0");
    for (std::size_t i = 0; i < code.parameters.size(); ++i)
      define(code.symbol + "_param_" + std::to_string(i), memory_.add(region_of(code.parameters[i], numbers)));
    for (const Symbol& symbol : code.symbols) {
      const Word content = numbers.contains(symbol.name) ? numbers.at(symbol.name) : largest_guessed_integer;
      define(symbol.linkage_name, memory_.add({.space = Space::global, .name = symbol.name, .content = content}));
    }
    for (const Statement& statement : parse(code.ptx)) add(statement);
  }

  void set(const std::string& special, const Dim3& value) {
    for (std::size_t axis = 0; axis < value.size(); ++axis) define(special + "." + "xyz"[axis], value.at(axis));
  }

  void run(Footprint& footprint) {
    constexpr int most_steps = 200000;
    std::vector<Word> values = initial_;
    memory_.start_thread();
    std::size_t next = 0;
    for (int taken = 0; taken < most_steps; ++taken) {
      if (next >= steps_.size()) return;
      const Step& step = steps_[next++];
      if (((values[step.guard] & 1) != 0) != step.runs_when) continue;
      switch (step.action) {
        case Action::fail: footprint.faults = true; return;
        case Action::leave: return;
        case Action::branch: next = labels_.contains(step.label) ? labels_.at(step.label) : next; break;
        case Action::compute: compute(step, values); break;
        default: access(step, values);
      }
    }
    footprint.endless = true;
  }

  [[nodiscard]] const Memory& memory() const { return memory_; }

 private:
  Region region_of(const Parameter& parameter, const Numbers& numbers) {
    Region region{.space = Space::parameter, .bytes = std::vector<std::byte>(parameter.type.size)};
    const auto put = [&](Word offset, Scalar scalar, Word value) {
      if (offset + size_of(scalar) <= region.bytes.size()) store(scalar, value, &region.bytes[offset]);
    };
    for (const Field& field : parameter.type.fields) {
      const auto found = numbers.find(parameter.name + field.path);
      for (Word i = 0; found != numbers.end() && i < field.count; ++i)
        put(field.offset + (i * size_of(field.scalar)), field.scalar, found->second);
    }
    for (const PointerField& pointer : parameter.pointers) {
      const std::string name = parameter.name + pointer.path;
      put(pointer.offset, Scalar::u64,
          memory_.add({.space = Space::global, .name = name, .content = largest_guessed_integer}));
    }
    return region;
  }

  void define(const std::string& name, Word value) {
    const auto [place, fresh] = slots_.emplace(name, initial_.size());
    if (fresh) initial_.emplace_back();
    initial_[place->second] = value;
  }

  std::size_t slot(const std::string& operand) {
    if (!slots_.contains(operand)) {
      const Word literal = operand == "WARP_SZ" ? 32 : static_cast<Word>(integer_in(operand));
      const bool variable = literal == 0 && is_identifier(operand);
      define(operand, variable ? memory_.add({.name = operand}) : literal);
    }
    return slots_.at(operand);
  }

  /// As in ".shared .align 4 .b8 tile[4096]".
  void declare_shared(const std::string& array) {
    const std::string name(name_in(array));
    const auto bytes = static_cast<Word>(integer_in(after(array, "[")));
    define(name, memory_.add({.name = name, .declared_bytes = bytes}));
  }

  void add(const Statement& statement) {
    if (statement.kind == Statement::Kind::label) labels_[statement.opcode] = steps_.size();
    if (statement.is(".shared") && !statement.operands.empty()) declare_shared(statement.operands.back());
    if (!statement.is_instruction() || statement.is("bar barrier")) return;
    Step step{.action = action_of(statement), .operation = Operation(statement), .type = source_type(statement)};
    step.runs_when = !statement.guard.empty() && !statement.guard.starts_with('!');
    if (!statement.guard.empty()) step.guard = slot(statement.guard.substr(step.runs_when ? 0 : 1));
    step.lanes = statement.has("v4") ? 4 : statement.has("v2") ? 2 : 1;
    step.never_shared = statement.has("local const param global");
    if (step.action == Action::branch && !statement.operands.empty()) step.label = statement.operands.front();
    add_operands(statement, step);
    const bool has_result = !step.slots.empty() && statement.operands.front().starts_with('%');
    if (step.action != Action::compute || has_result) steps_.push_back(std::move(step));
  }

  void add_operands(const Statement& statement, Step& step) {
    for (const std::string& operand : statement.operands) {
      if (operand.starts_with('[')) {
        step.base = slot(std::string(name_in(operand)));
        step.offset = static_cast<Word>(integer_in(after(operand, "+")));
        return;
      }
      step.slots.push_back(slot(operand));
    }
  }

  static void compute(const Step& step, std::vector<Word>& values) {
    const auto source = [&](std::size_t i) { return i < step.slots.size() ? values[step.slots[i]] : 0; };
    values[step.slots.front()] = step.operation(source(1), source(2), source(3));
  }

  void access(const Step& step, std::vector<Word>& values) {
    const auto [region, offset] = memory_.locate(values[step.base] + step.offset);
    if (region == nullptr) return;
    const Word size = step.type.bits / 8;
    if (region->space != Space::other || !step.never_shared) {
      region->use.read = region->use.read || step.action == Action::load;
      region->use.written = region->use.written || step.action != Action::load;
      region->use.reach = std::max(region->use.reach, offset + (size * step.lanes));
      Word& moved = region->moved.at(step.action == Action::load ? 0 : 1);
      moved += size * step.lanes;
      region->use.thread_bytes = std::max(region->use.thread_bytes, moved);
    }
    for (std::size_t i = 0; i < step.slots.size(); ++i) {
      Word value = step.action == Action::load ? region->content : 0;
      if (size > 0 && size <= sizeof value && offset + ((i + 1) * size) <= region->bytes.size())
        std::memcpy(&value, &region->bytes[offset + (i * size)], size);
      values[step.slots[i]] = step.type.fitted(value);
    }
  }

  Memory memory_;
  std::map<std::string, std::size_t> slots_;
  std::map<std::string, std::size_t> labels_;
  std::vector<Word> initial_;
  std::vector<Step> steps_;
};

Dim3 last_of(const Dim3& sides) { return {sides[0] - 1, sides[1] - 1, sides[2] - 1}; }

}  // namespace

Footprint dry_run(const Code& code, const Dim3& grid, const Dim3& block, const Numbers& numbers) {
  Machine machine(code, numbers);
  machine.set("%nctaid", grid);
  machine.set("%ntid", block);
  Footprint footprint;
  // A stencil's border threads do nothing, so one thread is from the middle of its block.
  const Dim3 middle{block[0] / 2, block[1] / 2, block[2] / 2};
  for (const Dim3& block_index : {last_of(grid), Dim3{}}) {
    for (const Dim3& thread_index : {last_of(block), middle, Dim3{}}) {
      machine.set("%ctaid", block_index);
      machine.set("%tid", thread_index);
      if (!footprint.endless) machine.run(footprint);
    }
  }
  machine.memory().report(code, footprint);
  return footprint;
}

}  // namespace warpmeter::ptx
