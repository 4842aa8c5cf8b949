#pragma once

#include "model/result.hpp"

/// Who is right and who wins, among a tuner's configurations.
namespace warpmeter::explain {

/// The variant of a round that the others' outputs are to be held against.
struct Election {
  std::optional<std::size_t> standard;
  std::string doubt;  ///< Why none can be, with the remedy. Empty with no standard: more configurations may settle it.
};

/// The reference; or else the first variant that another confirms and nothing accuses. The `witnesses` after the first
/// are the experiment's untuned rivals, which come first, and one of which is enough to contradict the rest.
Election elect_standard(const Result& round, std::size_t witnesses);

/// Nothing where the point has not been measured and checked.
std::optional<Score> score_of(const Result& round, std::size_t variant, std::size_t point,
                              std::optional<std::size_t> standard);

/// Those whose outputs agree, from the winner on. Finalists come first, since their times were taken together.
std::vector<const Tried*> ranking(const Tuning& tuning, std::size_t point);

/// The finalists after the winner that cannot be told from it.
std::vector<const Tried*> ties(const Tuning& tuning, std::size_t point);

struct SingleChoice {
  const Tried* tried = nullptr;
  double mean_loss = 1;  ///< Its time over each size's best: the geometric mean, and the largest.
  double worst_loss = 1;
};

/// Those that agree at every size, from the best on.
std::vector<SingleChoice> single_choices(const Tuning& tuning);

/// How much an axis matters.
struct Influence {
  std::string axis;
  double ratio = 1;  ///< The best time with its worst value, over the best time of all.
  Expression worst;
};

/// From the largest, for each axis of which two values agreed.
std::vector<Influence> influences(const Tuning& tuning);

/// Without a starting point that is none of the configurations.
std::size_t tried_count(const Tuning& tuning);

}  // namespace warpmeter::explain
