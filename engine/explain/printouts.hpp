#pragma once

#include <string>
#include <vector>

#include "model/result.hpp"

namespace warpmeter::explain {

struct Printout {
  std::string heading;
  std::string text;  ///< Whole lines.
};

/// What the program printed, then what each kernel did in one launch.
std::vector<Printout> printouts_of(const Result& result);

}  // namespace warpmeter::explain
