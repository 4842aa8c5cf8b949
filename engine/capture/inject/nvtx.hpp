#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <vector>

/// The program's NVTX ranges. Those of a named domain are left out: libraries put theirs there.
namespace warpmeter::capture {

struct OpenRange {
  std::string name;
  std::uint64_t instance = 0;
  std::thread::id thread;  ///< That pushed it; none for a range with a start and an end.
  // The rest is the recorder's.
  std::uint64_t launches = 0;
  bool saved_whole = false;
  std::function<void(const OpenRange&)> on_close;
};

/// From the outermost. A thread that has pushed none, as a framework's own may not, is in those of the others.
std::vector<std::shared_ptr<OpenRange>> open_ranges();

}  // namespace warpmeter::capture
