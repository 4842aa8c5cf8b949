#pragma once

#include <string>

#include "explain/comparison.hpp"

namespace warpmeter::report {

/// The whole result for a terminal. `recorded` labels it with its GPU and date. `output_seen` leaves out what its
/// program printed.
std::string result_text(const Result& result, const explain::Choices& choices, bool recorded, bool output_seen = false);

/// The resources of each variant, then its SASS or PTX beside the source lines.
enum class Listing : std::uint8_t { sass, ptx, none };
constexpr auto enum_names(Listing) { return spelled("sass", "ptx", "none"); }
std::string code_text(const Result& result, Listing listing);

/// A headline, the conditions and a table for each group at one point, for a forum post.
std::string result_markdown(const Result& result, std::size_t point, const explain::Choices& choices);

}  // namespace warpmeter::report
