#pragma once

#include "worker/preparation.hpp"

namespace warpmeter::worker {

/// Hands each launch's SASS to the client once nvdisasm has it.
class Listings {
 public:
  /// Starts nvdisasm, which then works beside the GPU.
  Listings(const Preparation& preparation, const Link& link);

  /// The same for code that has been compiled since.
  void start_new();
  void send_ready();
  /// The code of each of the variant's launches, with its SASS or the reason why there is none.
  std::vector<CodePtr> wait_for(protocol::Cell cell);
  void send_all();

 private:
  void start(const std::vector<LaunchCode>& code);
  void send(const compile::Module& module);

  const Preparation* preparation_;
  const Link* link_;
  std::vector<std::size_t> builds_started_;  ///< By variant.
  std::vector<compile::ModulePtr> pending_;
  std::map<CodePtr, CodePtr> listed_;  ///< By the same code without its SASS.
};

}  // namespace warpmeter::worker
