#pragma once

#include <vector>

#include "model/experiment.hpp"

namespace warpmeter {

/// Every entry of the experiment, of its variants and of their later launches that describes a buffer.
inline std::vector<const ArgSpec*> buffer_entries(const Experiment& experiment) {
  std::vector<const ArgSpec*> entries;
  const auto add = [&](const Args& args) {
    for (const auto& [name, arg] : args) {
      if (std::holds_alternative<BufferSpec>(arg.content)) entries.push_back(&arg);
    }
  };
  add(experiment.setup.args);
  for (const VariantSpec& variant : experiment.variants) {
    add(variant.overrides.args);
    for (const LaterLaunch& later : variant.then) add(later.args);
  }
  return entries;
}

}  // namespace warpmeter
