#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "model/experiment.hpp"

namespace warpmeter {

/// An nvcc command line, sorted into the parts of an experiment. Relative paths count from `folder`.
struct NvccLine {
  std::filesystem::path folder;    ///< That of `source`.
  std::string source;              ///< The first .cu; without one, the first source.
  std::vector<std::string> flags;  ///< Those that shape device code, for a variant.
  std::string arch;                ///< Such as compute_80. Empty: the GPU's own.
  ProgramSpec program;             ///< The other sources, and the flags for the host compiler and the linker.
};

/// Whether the name ends as a file that nvcc compiles does, or a .cuh.
bool is_source_name(const std::string& name);

/// How many words a flag of nvcc's that starts with this one takes up: 2 with its value, 1, or 0 if it is none.
std::size_t nvcc_flag_size(std::string_view word);

/// Reads the words as nvcc would, with or without its own name before them. Their paths count from `working_folder`,
/// which is absolute. What only says where nvcc puts its output, such as -o and -c, is dropped. Throws InputError.
NvccLine read_nvcc_line(std::span<const std::string> words, const std::filesystem::path& working_folder);

}  // namespace warpmeter
