#pragma once

#include <span>
#include <string>
#include <string_view>

namespace warpmeter {

/// As the kernel of an experiment's only variant, it stands for every kernel of the source.
constexpr std::string_view any_kernel = "*";

/// The experiment in which every kernel of a source is a variant, built with these flags.
std::string lone_source_toml(const std::string& title, const std::string& source,
                             std::span<const std::string> flags = {});

}  // namespace warpmeter
