#pragma once

#include "model/proposal.hpp"
#include "model/result.hpp"

/// Keeps an experiment's .toml in step with the kernels of its sources. Guesses are made for the sources as they were
/// and as they are. A value that still equals the earlier guess follows the new one, and any other is the user's.
namespace warpmeter::workflow {

/// Whether a kernel was added, removed or renamed since `before`, or takes or indexes something else. It compiles
/// nothing.
bool kernels_changed(std::span<const TextFile> before, const Bundle& now);

/// A sentence on the kernels that no variant runs, where the variants were guessed. Empty where there are none.
std::string unlisted_kernels_note(const Bundle& bundle);

/// The experiment that compiles every kernel of these sources as `bundle` compiles its first variant.
Bundle with_every_kernel(const Bundle& bundle, std::vector<TextFile> sources);

struct Followed {
  TextFile toml;
  std::vector<std::string> notes;  ///< A sentence for each change.
};

/// `before` and `now` are results of compiling with_every_kernel; `before` may have no code. A new kernel joins
/// `group`, if that holds rivals. Throws InputError.
Followed follow_kernels(const Bundle& bundle, const Result& before, const Result& now, const std::string& group);

/// A kernel's copy, under a new name, and a variant that runs it as its original is run.
struct Rival {
  TextFile source;
  TextFile toml;
  std::string name;
  std::uint32_t line = 0;  ///< Where the copy starts.
};

/// Copies the kernel at this line of this file, or else that of the first variant of `group`. Throws InputError.
Rival rival_of(const Bundle& bundle, const std::string& path, std::uint32_t line, const std::string& group);

}  // namespace warpmeter::workflow
