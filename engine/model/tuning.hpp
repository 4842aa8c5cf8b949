#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/options.hpp"

namespace warpmeter {

/// What a person asks of the tuner, beside the run's options, whose axes are the space to search.
struct TuneOptions {
  std::vector<Expression> where;  ///< A configuration is tried only if none of these is 0.
  std::string variant;            ///< The only one to tune. Empty: all in the first group that has any.
  double budget_seconds = 60;     ///< No round of the search starts after it.
  bool fresh = false;             ///< Whether to forget what an earlier search measured.
  bool explain = true;            ///< Whether a last run takes the counts and cuts that say why the winner wins.

  bool operator==(const TuneOptions&) const = default;
};

/// How a configuration's output compares with the standard's. `failed`: it did not compile, start or end.
enum class Standing : std::uint8_t { agrees, differs, unchecked, failed };
constexpr auto enum_names(Standing) { return spelled("agrees", "differs", "unchecked", "failed"); }

/// One configuration at one problem size.
struct Score {
  Standing standing = Standing::failed;
  std::string reason;  ///< Why it does not agree.
  double time_ns = 0;  ///< The median; 0 where it failed. The next two bound its 95% interval.
  double low_ns = 0;
  double high_ns = 0;
  bool finalist = false;  ///< Whether the time is from the last round, in which the fastest ran interleaved.
  std::string digest;     ///< As in Point.
};

struct Tried {
  Configuration configuration;
  std::vector<Score> scores;  ///< Beside the result's points.
};

/// All that a search has measured. engine/explain derives the winners from it.
struct Tuning {
  std::vector<Axis> axes;  ///< Those searched. The result's own axes are the problem sizes.
  std::vector<Expression> where;
  std::uint64_t combinations = 0;
  std::uint64_t allowed = 0;  ///< Those of them that `where` leaves.
  std::uint64_t resumed = 0;  ///< Those of `tried` that an earlier search measured.
  std::vector<Tried> tried;
  std::optional<Configuration> start;     ///< What the winner is explained against.
  std::optional<Configuration> standard;  ///< What outputs are held against. Absent where nothing can be trusted.
  std::string doubt;                      ///< Why there is no standard, with the remedy.
};

}  // namespace warpmeter
