#pragma once

#include <string>
#include <vector>

#include "model/device.hpp"

namespace warpmeter::measure {

/// The ways of installing or sharing a GPU that bear on measuring.
struct SetUp {
  bool mig = false;
  bool mps = false;
  bool exclusive = false;
  bool display_watchdog = false;
  bool wsl = false;
  bool launches_block = false;
};

SetUp set_up_of(const Device& device);

/// For each thing that is special, what it costs and what to do.
std::vector<std::string> caveats(const SetUp& set_up);

/// Whether the driver may withhold some counters that the chip has.
bool may_lack_counters(const SetUp& set_up);

bool under_wsl();

/// Whether a launch call returns only once its kernel has ended, as under Nsight Compute.
bool launches_block();

}  // namespace warpmeter::measure
