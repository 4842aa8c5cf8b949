#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>

#include "protocol/messages.hpp"

namespace warpmeter::client {

/// The digest of each file that the request's fills read, by its path in the experiment. Throws InputError.
std::map<std::string, std::string> input_digests(const protocol::Request& request);

/// Hands `send` the file in pieces, until it returns false. Throws InputError.
void upload(const std::filesystem::path& file, const std::string& digest,
            const std::function<bool(const protocol::Request&)>& send);

}  // namespace warpmeter::client
