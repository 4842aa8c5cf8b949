#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

/// Where captures lie. Each is a folder that only its owner can read and git ignores, since it holds a program's data.
/// It starts in the user's cache, and is copied to a lasting place when its experiment is saved. `beside` is an
/// experiment's folder, and may be empty or on another machine. All of these throw InputError.
namespace warpmeter {

/// An empty one in the cache, which first evicts the least recently used ones beyond 16 GiB.
std::filesystem::path new_capture(std::string_view stem);

/// Beside the experiment, in the user's data folder, or in the cache.
std::optional<std::filesystem::path> find_capture(const std::string& name, const std::filesystem::path& beside);

/// Puts it into `destination`; or, where that is empty, into the user's data folder. Returns its path there.
std::filesystem::path keep_capture(const std::string& name, const std::filesystem::path& beside,
                                   const std::filesystem::path& destination);

/// From all three places. Both return the bytes that the files held.
std::uint64_t delete_capture(const std::string& name, const std::filesystem::path& beside);
std::uint64_t delete_cached_captures();

}  // namespace warpmeter
