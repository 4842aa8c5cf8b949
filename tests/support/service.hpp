#pragma once

#include <functional>
#include <string>

#include "os/files.hpp"
#include "os/process.hpp"

namespace warpmeter::test {

/// A real "ssh" server or "slurm" cluster on loopback, from tests/remote/serve.sh, with its settings in `folder`.
class Service {
 public:
  Service(const std::string& kind, const os::ScratchFolder& folder);
  Service(const Service&) = delete;
  Service& operator=(const Service&) = delete;
  ~Service();

  /// Why there is none; empty while it runs. Throws if its programs are there and it does not start.
  [[nodiscard]] const std::string& missing() const { return missing_; }

 private:
  os::Child script_;
  std::string missing_;
};

/// Whether the condition comes to hold, within a limit that only a failure reaches.
bool comes_true(const std::function<bool()>& condition);

/// Writes a script that sh runs, and returns its path.
std::string put_script(const os::ScratchFolder& folder, const std::string& name, const std::string& body);

/// A source that no compiler finishes.
std::string endless_source();

}  // namespace warpmeter::test
