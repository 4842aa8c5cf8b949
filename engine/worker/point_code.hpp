#pragma once

#include <map>

#include "worker/code_finder.hpp"

namespace warpmeter::worker {

/// The code of a request's variants at each point, which differs where they have compile-time axes.
class PointCode {
 public:
  /// `result` has the options, the axes and any device. Throws InputError.
  PointCode(CodeSource source, const Result& result);

  /// Each variant, skipped ones too, with the code of the first point at which it compiles. Throws InputError.
  std::vector<Planned> find_first();
  [[nodiscard]] bool varies() const;

  /// See Preparation::compile_through. `firsts` stand beside the preparation's variants.
  void compile_through(std::size_t point, std::span<const Planned> firsts, Preparation& preparation);

 private:
  /// One variant at the points that compile alike.
  struct Build {
    VariantSpec spec;
    std::optional<Planned> found;
    std::optional<std::size_t> index;  ///< In Variant::builds. The variant's first code has none.
    bool announced = false;
  };

  [[nodiscard]] VariantSpec at(const VariantSpec& variant, std::size_t point) const;
  [[nodiscard]] std::vector<VariantSpec> at_every_point(std::span<const Configuration> configurations) const;
  void list_builds(const VariantSpec& variant, const Planned& first);
  const Planned& wait_for(std::size_t build);
  void compile_point(std::size_t point, std::span<const Planned> firsts, Preparation& preparation);

  CodeSource source_;
  const Experiment* experiment_;
  std::vector<Axis> axes_;
  std::uint32_t sm_count_;
  std::vector<Build> builds_;
  std::vector<std::size_t> order_;                           ///< Of the builds, by the first point that needs each.
  std::size_t started_ = 0;                                  ///< Of those.
  std::map<VariantKey, std::vector<std::size_t>> by_point_;  ///< The builds of each variant that has several.
  std::size_t next_point_ = 0;
};

}  // namespace warpmeter::worker
