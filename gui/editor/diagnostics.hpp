#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/result.hpp"

namespace warpmeter::gui {

enum class Severity : std::uint8_t { cost, warning, error };

/// A complaint, or a measured cost, at one line of one file.
struct Diagnostic {
  std::string file;
  std::uint32_t line = 0;  ///< From 1.
  Severity severity = Severity::error;
  std::string message;

  bool operator==(const Diagnostic&) const = default;
};

/// Reads the lines of NVRTC, nvcc, its host compiler and the experiment's parser that name a file of the bundle.
std::vector<Diagnostic> diagnostics_in(std::string_view log, const Bundle& bundle);

/// Each complaint once, however many variants share it. A variant's failure that names no line goes to its [[variant]].
std::vector<Diagnostic> diagnostics_of(const Result& result);

/// Where a line of `before` stands in `after`; nothing if it lies within what was edited.
std::optional<std::uint32_t> line_after_edit(std::string_view before, std::string_view after, std::uint32_t line);

}  // namespace warpmeter::gui
