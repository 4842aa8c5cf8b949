#pragma once

#include <optional>

#include "protocol/messages.hpp"
#include "text/shell_words.hpp"

namespace warpmeter::client {

/// Whether ssh and its like may ask for a password, or about a host key, on this program's terminal.
enum class Prompts : std::uint8_t { none, terminal };

/// How a worker is started and kept. It comes from the user's flags or settings, never from an experiment or a result.
struct Route {
  Words command;
  std::vector<std::string> environment;
  std::string place;  ///< What sentences call the other side. Empty for this machine.
  Prompts prompts = Prompts::none;
  /// Where `command` asks Slurm for an allocation: the same way without that step, which is enough to compile.
  std::optional<Words> unqueued;
  protocol::Lease busy_lease = protocol::first_lease;
  protocol::Lease idle_lease{0};

  [[nodiscard]] bool remote() const { return !place.empty(); }
};

/// The route through a prefix such as `ssh login srun --gres=gpu:1`. `worker` is the worker's path on the other side;
/// empty, it is looked for on PATH there. Throws InputError.
Route route_via(Words prefix, const std::string& worker, Prompts prompts);

}  // namespace warpmeter::client
