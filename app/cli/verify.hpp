#pragma once

#include "client/client.hpp"
#include "explain/comparison.hpp"

namespace warpmeter::cli {

/// Runs the request again with a test for each finding that has one. Returns `first` where none has.
client::Answer verify(client::Client& client, protocol::Request request, client::Answer first,
                      const explain::Choices& choices);

}  // namespace warpmeter::cli
