#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "model/counts.hpp"
#include "model/named_enum.hpp"
#include "model/outputs.hpp"

namespace warpmeter {

/// Arithmetic over the experiment's parameters, as text. engine/plan evaluates it for each point.
using Expression = std::string;

struct Param {
  std::string name;
  std::vector<Expression> values;  ///< More than one makes a sweep axis.
};

/// A grid or a block is one to three expressions in one text: "8", "32, 8", "32x8".
struct LaunchSpec {
  std::optional<Expression> grid;
  std::optional<Expression> block;
  std::optional<Expression> shared_bytes;
  bool fixed = false;  ///< Whether the sizes stated here outrank a grid or a block chosen for the whole run.
};

enum class Cache : std::uint8_t { cold, warm };
constexpr auto enum_names(Cache) { return spelled("cold", "warm"); }

enum class Fill : std::uint8_t { zero, ramp, uniform, constant, normal, indices, copy, file, captured };
constexpr auto enum_names(Fill) {
  return spelled("zero", "ramp", "uniform", "constant", "normal", "indices", "copy", "file", "captured");
}

struct BufferSpec {
  std::optional<Expression> count;  ///< A device variable has its own.
  Fill fill = Fill::zero;
  Expression value;  ///< Of a constant fill.
  std::optional<Expression> min;
  std::optional<Expression> max;
  std::optional<Expression> seed;
  std::optional<Expression> mean;  ///< Of a normal fill, as is `stddev`.
  std::optional<Expression> stddev;
  std::optional<Expression> below;  ///< Indices stay under it; by default, under the buffer's own count.
  std::string from;                 ///< The buffer to copy, the file to read, or the digest of captured contents.
  std::string buffer;  ///< Its name, where that is not the parameter's. One name is one memory in a variant.
  std::optional<Expression> offset_bytes;  ///< How far into the buffer the pointer points.
  bool left_over = false;                  ///< Its contents are what another variant's kernel left there, and no input.

  bool operator==(const BufferSpec&) const = default;
};

/// One expression for a scalar, or one for each number of a vector type or a struct.
using ValueSpec = std::vector<Expression>;

struct ArgSpec {
  std::variant<ValueSpec, BufferSpec> content;
  std::uint32_t line = 0;
};

/// By parameter name, position, or path into a struct ("image.pixels").
using Args = std::map<std::string, ArgSpec>;

/// The useful work of one launch, which lets the throughput chart show items a second.
struct WorkSpec {
  Expression items;
  std::string unit;
};

/// What the experiment states for all variants, and a variant may override.
struct Setup {
  std::string source;
  std::vector<Param> params;
  LaunchSpec launch;
  Args args;
  std::optional<WorkSpec> work;
  CheckSpec check;
};

/// Launches of the experiment's capture, by number: one, or one for each value of its only swept parameter. None for a
/// launch that the experiment describes by itself.
using Replayed = std::vector<std::uint32_t>;

/// A further launch of a variant, which finds memory as the one before left it.
struct LaterLaunch {
  std::string kernel;
  LaunchSpec launch;
  Args args;
  std::uint32_t line = 0;
  Replayed replay;
};

/// Marks a variant that exists to test a finding.
struct Trial {
  std::string finding;  ///< The finding's id.
  std::string of;       ///< The variant that it is a remedied copy of.
  std::string against;  ///< The variant that `of` fell behind; empty where the finding names none.

  bool operator==(const Trial&) const = default;
};

/// Values by "grid", "block" or a parameter's name.
using Choice = std::map<std::string, Expression>;

struct VariantSpec {
  std::string name;
  std::string group;
  std::string kernel;
  std::vector<std::string> flags;
  std::string arch;  ///< Empty: the GPU's own.
  bool reference = false;
  bool ticked = true;          ///< False: it runs only when asked for.
  std::optional<Cache> cache;  ///< In place of the run's.
  std::optional<Trial> trial;
  Setup overrides;
  std::vector<LaterLaunch> then;
  std::uint32_t line = 0;
  Replayed replay;
  Choice choice;  ///< What a tuner tries for it. This outranks the run's choices and its own.
  /// Set once each {NAME} in its kernels and flags has become a value. It holds the macros that got theirs so.
  std::optional<std::vector<std::string>> specialised;
};

/// As the kernel of an experiment's only variant, it stands for every kernel of the source.
constexpr std::string_view any_kernel = "*";
constexpr std::size_t most_variants = 256;
/// Of one variant.
constexpr std::size_t most_launches = 64;

struct VariantKey {
  std::string group;
  std::string name;

  auto operator<=>(const VariantKey&) const = default;
};

/// A variant's `row`: what one step of its kernel is. The variant's work counts its steps.
struct RowSpec {
  VariantKey variant;
  std::uint32_t steps = 0;  ///< In one trip of the kernel's loop; 0 where it is not stated.
  /// The SASS that each step must execute. Each entry holds alternatives, as in "HADD2|HFMA2" or "MUFU.RCP".
  std::vector<std::string> expects;
  std::uint32_t lanes = 1;  ///< Results of a step.
  std::uint32_t ops = 1;    ///< Operations of a result.
  std::uint32_t bytes = 0;  ///< What a step moves, in a row of bandwidth.
  bool latency = true;      ///< Whether each step waits for the one before.
  bool against_memcpy = false;
  std::string stands_for;             ///< The type that it represents in the matrix.
  std::vector<std::string> together;  ///< The two types of which a step holds one operation each.
  std::string note;
  std::optional<OpsType> peak;  ///< The peak that its rate is held against.
};

/// Where a built-in experiment stands in the window's library.
struct LibraryPlace {
  std::string section;
  std::string label;
  std::int64_t order = 0;
};

/// How to capture the experiment's launches. Its commands run only once a person has seen them and agreed.
struct ProgramSpec {
  std::vector<std::string> commands;  ///< Each is split into words, with no shell. None: the source's main().
  std::string folder;                 ///< Where they run, on the GPU's machine. Empty: the experiment's own.
  std::string kernel;                 ///< A regular expression: only launches whose kernel or NVTX range it finds.
  std::vector<std::string> sources;   ///< Built and linked with the experiment's source.
  std::vector<std::string> flags;     ///< For the host compiler and the linker, so they need consent too.

  bool operator==(const ProgramSpec&) const = default;
};

/// Rivals do one job in different ways, and are compared. Steps follow one another, and are only added up.
enum class GroupKind : std::uint8_t { rivals, steps };
constexpr auto enum_names(GroupKind) { return spelled("rivals", "steps"); }

struct GroupSpec {
  std::string name;
  GroupKind kind = GroupKind::rivals;
  std::string reason;  ///< One line on why its variants stand together.
};

struct Experiment {
  std::string file;  ///< Its name, for messages.
  std::string title;
  std::string description;
  LibraryPlace library;
  Setup setup;
  std::optional<Expression> memcpy_bytes;  ///< Asks for a device-to-device cudaMemcpy of this size, as a yardstick.
  std::vector<VariantSpec> variants;       ///< Empty: every kernel of the source.
  std::vector<RowSpec> rows;  ///< One for each variant if any has a `row`, which makes an instruction table.
  std::string capture;        ///< The name of the folder that holds what its variants replay.
  ProgramSpec program;
  std::vector<GroupSpec> groups;  ///< Those that the file describes. Any other is one of rivals.
};

/// "bench-3fa9c2d1.capture": a plain name, which leads to no other folder.
bool is_capture_name(std::string_view name);

GroupSpec group_named(const Experiment& experiment, const std::string& name);

/// The experiment's setup with the variant's overrides laid over it.
Setup setup_of(const Experiment& experiment, const VariantSpec& variant);

/// Each launch of the variant, in order, as a variant of one launch.
std::vector<VariantSpec> launches_of(const VariantSpec& variant);

/// Every entry of the experiment, of its variants and of their later launches that describes a buffer.
inline std::vector<const ArgSpec*> buffer_entries(const Experiment& experiment) {
  std::vector<const ArgSpec*> entries;
  const auto add = [&](const Args& args) {
    for (const auto& [name, arg] : args) {
      if (std::holds_alternative<BufferSpec>(arg.content)) entries.push_back(&arg);
    }
  };
  add(experiment.setup.args);
  for (const VariantSpec& variant : experiment.variants) {
    add(variant.overrides.args);
    for (const LaterLaunch& later : variant.then) add(later.args);
  }
  return entries;
}

}  // namespace warpmeter
