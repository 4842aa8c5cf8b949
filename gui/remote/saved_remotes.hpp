#pragma once

#include <vector>

#include "client/remote.hpp"

namespace warpmeter::gui {

/// The other machines that the user has set up. They live in the user's settings and nowhere else.
struct SavedRemotes {
  static constexpr int this_machine = -1;

  std::vector<client::Remote> all;
  int chosen = this_machine;

  static SavedRemotes load();
  void save() const;
};

}  // namespace warpmeter::gui
