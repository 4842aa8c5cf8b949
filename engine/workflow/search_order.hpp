#pragma once

#include <functional>
#include <span>

#include "model/tuning.hpp"

namespace warpmeter::workflow {

/// The order in which a tuner tries configurations, which decides what a search finds before its budget ends.
class SearchOrder {
 public:
  /// Always the same shuffle, so that a search can be repeated.
  explicit SearchOrder(std::vector<Configuration> untried);

  /// Removes and returns the next. Two thirds are the likeliest by what has been tried, and the rest are by chance.
  std::vector<Configuration> take(std::size_t count, const Tuning& tuning);
  void remove(const std::function<bool(const Configuration&)>& is_known) { std::erase_if(untried_, is_known); }
  void put_back(std::span<const Configuration> all) { untried_.insert(untried_.end(), all.begin(), all.end()); }

 private:
  std::vector<Configuration> untried_;
};

}  // namespace warpmeter::workflow
