#pragma once

#include "client/route.hpp"
#include "model/named_enum.hpp"

namespace warpmeter::client {

enum class RemoteKind : std::uint8_t { ssh, slurm, command };
constexpr auto enum_names(RemoteKind) { return spelled("ssh", "slurm", "command"); }

/// A GPU elsewhere, as a form describes it. Each kind reads only its own fields.
struct Remote {
  RemoteKind kind = RemoteKind::ssh;
  std::string name;
  std::string host;  ///< For Slurm the login node, or empty where srun is on this machine.
  std::string ssh_options;
  std::string partition;
  std::string account;
  std::string gres = "gpu:1";
  std::string time = "30";
  std::string srun_options;
  std::string command;
  std::string worker;

  /// The name, or without one what it leads to.
  [[nodiscard]] std::string title() const;

  bool operator==(const Remote&) const = default;
};

/// What --via would take for it. Both throw InputError.
Words prefix_of(const Remote& remote);
Route route_to(const Remote& remote);

}  // namespace warpmeter::client
