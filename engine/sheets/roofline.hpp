#pragma once

#include <optional>
#include <string>
#include <vector>

#include "explain/comparison.hpp"

namespace warpmeter::sheets {

/// The peak of the arithmetic types that share it.
struct Ceiling {
  std::string label;  ///< "FP64, INT32".
  double ops_per_second = 0;
};

struct RooflinePlace {
  double ops_per_second = 0;
  std::optional<double> ops_per_byte;   ///< Absent where no byte reached DRAM.
  std::optional<double> share_of_roof;  ///< Of the lower of its two ceilings; absent where one is unknown.
  bool under_dram = false;              ///< Whether that is the DRAM ceiling.
};

struct RooflineEntry {
  const Variant* variant = nullptr;
  std::optional<RooflinePlace> place;
  std::string brief;   ///< "35% of the DRAM ceiling", "no arithmetic".
  std::string detail;  ///< The exact figures, or why there are none.
  bool wrong = false;  ///< Its output differs.
};

struct Span {
  double low = 0;
  double high = 0;
};

/// It points into the Result.
struct Roofline {
  std::vector<RooflineEntry> entries;
  std::vector<Ceiling> ceilings;  ///< The highest first.
  std::optional<double> dram_bytes_per_second;
  double clock_hz = 0;  ///< The highest that a variant ran at, so that no ceiling is too low for one of them.
  Span ops_per_byte;    ///< Room for every place and every corner of the roof.
  Span ops_per_second;
  std::vector<std::string> notes;
  std::string unavailable;  ///< Why no variant has a place.
};

Roofline roofline_of(const Result* result, const explain::Comparison& comparison);

}  // namespace warpmeter::sheets
