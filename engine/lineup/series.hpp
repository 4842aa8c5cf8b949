#pragma once

#include "lineup/units.hpp"

/// The same kernels at several sizes or with several arguments, and the host loop that went through those.
namespace warpmeter::lineup {

/// The units that run the same kernels, in whatever shapes.
using Series = std::vector<Unit*>;

/// Of those that are not set aside.
std::vector<Series> series_of(std::vector<Unit>& units);

/// What a host loop may have counted through, by name: the whole numbers among the first launch's arguments, and last
/// the size of the output.
std::vector<std::pair<std::string, double>> counters_of(const Unit& unit);

using ByValue = std::map<double, Unit*, std::greater<>>;

/// The series that go through a counter's values, and those values that all of them have, the largest first.
struct Sweep {
  std::string name;
  std::vector<ByValue> series;
  std::vector<double> values;

  [[nodiscard]] bool takes_in(const Series& units) const;
};

/// The one that takes in the most series, and then the most values.
std::optional<Sweep> widest_sweep(std::span<const Series> all);

}  // namespace warpmeter::lineup
