#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "model/bundle.hpp"

/// Takes host code out of sources, so that their kernels compile without it. Every line keeps its number. Each function
/// returns whether it changed anything.
namespace warpmeter {

/// Starts a line of a build log that says what was left out.
constexpr std::string_view left_out_mark = "note: The kernels were compiled without ";
/// Follows the name of a header in such a line.
constexpr std::string_view absent_header_mark = ", which was not found";

/// Whether the header is PyTorch's, pybind11's or Python's.
bool is_binding_header(std::string_view header);

/// Blanks the #include lines of such headers, and the host code that names what they declare.
bool drop_bindings(std::span<TextFile> files);

/// Blanks the #include lines of one header.
bool drop_include(std::span<TextFile> files, std::string_view header);

/// Blanks the host declarations of `file`, one of `files`, that have any of these lines.
bool drop_host_code_at(std::span<const TextFile> files, TextFile& file, const std::set<std::uint32_t>& lines);

}  // namespace warpmeter
