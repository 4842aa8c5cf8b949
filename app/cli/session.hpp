#pragma once

#include "cli/settings.hpp"
#include "client/client.hpp"

namespace warpmeter::cli {

/// To the worker that --via leads to, or else to the local one. Throws InputError.
client::Route route_of(const Settings& settings);

/// Puts one request to a worker. It shows progress on a terminal, and Ctrl+C cancels it, keeping what had finished.
client::Answer ask(client::Client& client, const protocol::Request& request);
/// The same, on a worker that ends with the request.
client::Answer ask(const Settings& settings, const protocol::Request& request);

/// Throws the InputError or SetupError that the answer holds.
Status status_of(const client::Answer& answer);

}  // namespace warpmeter::cli
