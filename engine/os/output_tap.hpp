#pragma once

#include <string>

#include "os/descriptor.hpp"

namespace warpmeter::os {

/// While it lives, it takes whatever this process writes to its standard output and error.
class OutputTap {
 public:
  OutputTap();
  OutputTap(const OutputTap&) = delete;
  OutputTap& operator=(const OutputTap&) = delete;
  ~OutputTap();

  [[nodiscard]] std::string text() const;

 private:
  Descriptor output_;
  Descriptor errors_;
  Descriptor tapped_;
};

}  // namespace warpmeter::os
