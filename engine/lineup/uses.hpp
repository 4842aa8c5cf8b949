#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "capture/recording.hpp"
#include "model/code.hpp"

/// Which bytes a captured launch reads and writes. The PTX tells that where there is source. For any other kernel the
/// worker finds out by running it, on the pieces that its pointers cut its memory into.
namespace warpmeter::lineup {

/// A kernel of a source that Warpmeter built.
struct OwnKernel {
  std::string name;  ///< As an experiment names it.
  std::string source;
  std::string arch;  ///< Empty: the GPU's own.
  CodePtr code;
};

/// By symbol.
using OwnKernels = std::map<std::string, OwnKernel>;

/// The words among its arguments that point into its memory.
std::set<std::uint64_t> pointers_of(const CapturedLaunch& launch);

/// Null for a library's kernel, or where the record does not fit the signature.
const OwnKernel* kernel_of(const OwnKernels& kernels, const CapturedLaunch& launch);

/// Whether [args] can say all that the launch depends on, so that it can be changed, and run at other addresses.
bool is_describable(const CapturedLaunch& launch, const Code& code);

/// Why the launch cannot be replayed, where the kernel follows a pointer that leads to no memory of the GPU's; else
/// empty.
std::string host_pointer_refusal(const CapturedLaunch& launch, const Code& code);

/// Of a describable launch: one for each whole memory.
std::vector<MemoryUse> declared_uses(const CapturedLaunch& launch, const Code& code, const os::PageReader& pages);

/// All its memory, cut at each pointer among its arguments, since a framework keeps many tensors in one allocation.
/// Each is taken as read, and as written where the program's bytes changed.
std::vector<MemoryUse> pieces_of(const CapturedLaunch& launch, const os::PageReader& pages);

/// Once each launch has its surveyed pieces: drops the unused, joins an output that a pointer had cut in two, and ends
/// each input where some launch has another pointer.
void settle_uses(std::vector<CapturedLaunch>& launches, const OwnKernels& kernels);

/// The type that a parameter or a variable of this name points to; null if there is none.
const Layout* element_named(const Code& code, const std::string& name);

/// Some bytes from the start of a stretch, as the launch found them or left them.
std::string sample_of(const CapturedMemory& memory, bool after, std::uint64_t offset, std::uint64_t bytes,
                      const os::PageReader& pages);
/// The size of the numbers that a sample seems to hold.
std::uint64_t number_bytes(std::string_view sample);
/// Whether two samples hold nearly the same numbers, in whatever types, and these are not all alike.
bool are_nearly_equal(std::string_view first, std::string_view second);

/// A scalar argument, or a scalar member of one, as the program passed it.
struct PassedValue {
  std::string name;
  Scalar scalar = Scalar::i32;
  std::vector<Number> numbers;
};

std::vector<PassedValue> passed_values(const CapturedLaunch& launch, const Code& code);

}  // namespace warpmeter::lineup
