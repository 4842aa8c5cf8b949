#include "explain/printouts.hpp"

#include <algorithm>

#include "model/text.hpp"

namespace warpmeter::explain {

std::vector<Printout> printouts_of(const Result& result) {
  std::vector<Printout> printouts;
  if (!result.program_output.empty())
    printouts.push_back({"The program printed (times that it took itself include the capture)", result.program_output});
  for (const Variant& variant : result.variants) {
    const auto printing =
        std::ranges::find_if(variant.points, [](const Point& point) { return !point.printed.empty(); });
    // A kernel's lines are among the program's, until it is edited.
    if (printing != variant.points.end() && !contains(result.program_output, printing->printed))
      printouts.push_back({in_quotes(variant.name) + " printed", printing->printed});
  }
  return printouts;
}

}  // namespace warpmeter::explain
