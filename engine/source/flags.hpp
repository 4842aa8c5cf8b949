#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/experiment.hpp"

namespace warpmeter {

/// The macros of one -D or -U. `A=1,B=2` holds two, and `MIN(a,b)=...` and `LIST=1,2` one each: a comma splits only
/// outside brackets and quotes, before NAME or NAME=. As with nvcc, `\,` is a comma that never splits.
std::vector<std::string> split_macros(std::string_view list);

/// Whether a flag follows the first, as in `-DA -DB`, and unlike in `-DSUB(a,b)=(a -b)` or `-DX=a - b`.
bool holds_further_flag(std::string_view entry);

/// A variant's compiler flags, checked and sorted by what they do. Only flags that shape device code pass, because an
/// experiment may come from anyone and nvcc has flags that start other programs.
struct Flags {
  /// -D, -U and -include as preprocessor lines: nvcc would hand their text to a shell.
  std::vector<std::string> directives;
  std::vector<std::string> include_folders;  ///< -I.
  std::vector<std::string> language;         ///< Those that change what the source means, such as --std.
  std::vector<std::string> codegen;          ///< Those that change only the machine code.
  bool debug = false;                        ///< -G.

  bool operator==(const Flags&) const = default;
};

/// Throws InputError for a flag that is unknown or not allowed.
Flags parse_flags(std::span<const std::string> written);

/// As parse_flags, with the variant's line in the message. Also checks `arch`.
Flags flags_of(const Experiment& experiment, const VariantSpec& variant);

/// Whether the text has the form sm_90, sm_90a or compute_75.
bool is_arch(std::string_view text);

}  // namespace warpmeter
