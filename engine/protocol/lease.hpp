#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

/// The lines beside requests and events, by which each side knows that the other is still there. A dead connection
/// closes nothing, so silence is the only sign of it.
namespace warpmeter::protocol {

/// How long a worker stays without hearing from its client. Zero is for ever. While it is not, the worker writes an
/// empty line now and then.
using Lease = std::chrono::seconds;

/// What a worker assumes until it is told.
constexpr Lease first_lease{60};

/// One line, with its line end.
std::string encode_lease(Lease lease);
/// Nothing for any other line.
std::optional<Lease> decode_lease(std::string_view line);

/// A successor inherits the connection, with whatever was on its way. It skips all that comes before this line, which
/// is the client's answer to its Hello.
constexpr std::string_view fresh_start = R"({"fresh":true})";

}  // namespace warpmeter::protocol
