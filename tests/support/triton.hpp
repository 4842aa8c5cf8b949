#pragma once

#include "os/process.hpp"

namespace warpmeter::test {

inline bool has_triton() {
  return os::run({{"env", "python3", "-c", "import triton"}}, std::chrono::minutes(1)).exit.ok();
}

}  // namespace warpmeter::test
