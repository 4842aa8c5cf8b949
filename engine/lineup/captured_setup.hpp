#pragma once

#include <map>

#include "lineup/groups.hpp"
#include "model/proposal.hpp"

namespace warpmeter::lineup {

/// Whether the experiment describes its launches with [launch] and [args]. It only names any others.
bool is_described(const Candidate& candidate);

/// Turns captured launches into the values of a proposal. An argument becomes a parameter only where the grids and the
/// buffers can be shown to follow it, so that another value still covers the data.
class CapturedSetup {
 public:
  explicit CapturedSetup(std::span<const Candidate> candidates);

  [[nodiscard]] ProposedValues params() const;
  /// One for each launch. The first has the device variables of all.
  [[nodiscard]] std::vector<ProposedLaunch> setups(const Candidate& candidate) const;

 private:
  /// Each buffer's name in one variant, by its address.
  using Named = std::map<std::uint64_t, std::string>;
  /// An expression of the parameters, and its value.
  using Size = std::pair<std::string, std::uint64_t>;

  void find_params(std::span<const Candidate> candidates);
  [[nodiscard]] bool can_change(const PassedValue& param, std::span<const Candidate> candidates) const;
  [[nodiscard]] bool is_param(const PassedValue& value) const;
  [[nodiscard]] std::vector<Size> sizes_of(const Observed& observed) const;
  [[nodiscard]] std::vector<Expression> grid_of(const Observed& observed) const;
  [[nodiscard]] Expression count_of(const Observed& observed, std::uint64_t count) const;
  [[nodiscard]] ProposedValues launch_values(const Observed& observed) const;
  [[nodiscard]] ProposedValues scalar_values(const Observed& observed) const;
  [[nodiscard]] ProposedValue pointer_value(const Observed& observed, const std::string& name, std::uint64_t address,
                                            const Layout& element, Named& named) const;

  std::vector<PassedValue> params_;
  Named usual_names_;
};

/// Whether it holds what a rival's kernel wrote there, and no input.
bool is_left_over(const Touch& touch, const Observed& observed);

}  // namespace warpmeter::lineup
