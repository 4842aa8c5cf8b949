#pragma once

#include <optional>
#include <string>

#include "model/result.hpp"

/// Whether a replayed launch did what it did in its program, and why not.
namespace warpmeter::explain {

enum class Replay : std::uint8_t { faithful, differs, none };
constexpr auto enum_names(Replay) { return spelled("faithful", "differs", "none"); }

/// The gravest first.
enum class ReplayGap : std::uint8_t { other_bytes, page_migration, not_known, warm_cache };

/// Nothing for a replay that is faithful, or that cannot be held against the program.
std::optional<ReplayGap> replay_gap(const Point& point);
Replay replay_of(const Point& point);

std::optional<double> in_program_ns(const Point& point);
/// The time of a timed point's launches one after another, as the program's own is taken.
double replayed_sum_ns(const Point& point);

/// Whether the launch is a program's own, and could not be replayed. Its error says why.
inline bool is_not_replayed(const Point& point) { return point.in_program && point.error && point.illegal; }

/// Whether it came from a program as machine code alone, so that neither its flags nor its launch can change.
inline bool is_prebuilt(const Code& code) { return code.ptx.empty(); }
bool is_prebuilt(const Variant& variant);

}  // namespace warpmeter::explain
