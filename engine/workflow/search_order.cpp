#include "workflow/search_order.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "explain/tuning.hpp"

namespace warpmeter::workflow {
namespace {

/// Takes the logarithm of a time as a sum, with one term for each value of each axis.
class Forecast {
 public:
  explicit Forecast(const Tuning& tuning) {
    const std::vector<explain::SingleChoice> choices = explain::single_choices(tuning);
    for (const explain::SingleChoice& each : choices) {
      const Configuration& own = each.tried->configuration;
      if (leaders_.size() < 3) leaders_.push_back(&own);
      all_.add(each.mean_loss);
      for (const auto& [axis, value] : own.choice) by_value_[{own.of.name, axis, value}].add(each.mean_loss);
    }
  }

  /// The lower the better. Axes interact, which a sum misses, so a leader with one value changed comes first.
  [[nodiscard]] double of(const Configuration& configuration) const {
    double sum = 0;
    for (const auto& [axis, value] : configuration.choice) {
      const auto known = by_value_.find({configuration.of.name, axis, value});
      if (known != by_value_.end()) sum += known->second.mean() - all_.mean();
    }
    const auto near =
        std::ranges::find_if(leaders_, [&](const Configuration* each) { return are_neighbours(*each, configuration); });
    return sum - (100.0 * static_cast<double>(leaders_.end() - near));
  }

 private:
  struct Losses {
    double sum = 0;
    double count = 0;

    void add(double loss) {
      sum += std::log(loss);
      ++count;
    }
    [[nodiscard]] double mean() const { return sum / count; }
  };

  static bool are_neighbours(const Configuration& a, const Configuration& b) {
    return a.of == b.of && a.choice.size() == b.choice.size() &&
           std::inner_product(a.choice.begin(), a.choice.end(), b.choice.begin(), 0, std::plus(),
                              std::not_equal_to()) == 1;
  }

  std::vector<const Configuration*> leaders_;
  Losses all_;
  std::map<std::array<std::string_view, 3>, Losses> by_value_;
};

}  // namespace

SearchOrder::SearchOrder(std::vector<Configuration> untried) : untried_(std::move(untried)) {
  std::mt19937 random(static_cast<std::mt19937::result_type>(untried_.size()));
  std::ranges::shuffle(untried_, random);
}

std::vector<Configuration> SearchOrder::take(std::size_t count, const Tuning& tuning) {
  count = std::min(count, untried_.size());
  const Forecast forecast(tuning);
  std::vector<std::pair<double, std::size_t>> ranked;
  for (std::size_t i = count / 3; i < untried_.size(); ++i) ranked.emplace_back(forecast.of(untried_[i]), i);
  std::ranges::sort(ranked);
  std::vector<bool> chosen(untried_.size());
  for (std::size_t i = 0; i < count; ++i) chosen[i < count / 3 ? i : ranked[i - (count / 3)].second] = true;
  std::vector<Configuration> taken;
  std::vector<Configuration> rest;
  for (std::size_t i = 0; i < untried_.size(); ++i) (chosen[i] ? taken : rest).push_back(std::move(untried_[i]));
  untried_ = std::move(rest);
  return taken;
}

}  // namespace warpmeter::workflow
