#include "capture/recording.hpp"

#include <algorithm>
#include <cstring>

namespace warpmeter {

std::uint64_t CapturedLaunch::family() const {
  const CacheWindow window = attributes.window.value_or(CacheWindow{});
  const auto& cluster = attributes.cluster;
  const std::array<std::uint64_t, 15> words{cubin,
                                            grid[0],
                                            grid[1],
                                            grid[2],
                                            block[0],
                                            block[1],
                                            block[2],
                                            shared_bytes,
                                            cluster[0],
                                            cluster[1],
                                            cluster[2],
                                            window.address,
                                            window.bytes,
                                            attributes.persisting_bytes,
                                            static_cast<std::uint64_t>(attributes.carveout)};
  return os::page_id(os::list_blob(words)) + os::page_id(symbol);
}

std::uint64_t CapturedLaunch::argument_key(const std::function<bool(std::uint64_t)>& is_device) const {
  std::uint64_t key = 0;
  for (std::size_t offset = 0; offset < arguments.size(); offset += sizeof key) {
    const std::uint64_t word = word_at(offset);
    const bool of_the_host = may_be_address(word) && word >> 46 != 0 && !is_device(word);
    if (!of_the_host) key += os::word_hash(word, offset);
  }
  return key;
}

std::uint64_t CapturedLaunch::argument_key() const {
  return argument_key([this](std::uint64_t word) { return memory_at(word).has_value(); });
}

std::uint64_t CapturedLaunch::word_at(std::size_t offset) const {
  std::uint64_t word = 0;
  if (offset < arguments.size())
    std::memcpy(&word, &arguments[offset], std::min(sizeof word, arguments.size() - offset));
  return word;
}

std::optional<std::size_t> CapturedLaunch::memory_at(std::uint64_t address) const {
  const auto found = std::ranges::find_if(memory, [&](const CapturedMemory& each) { return each.holds(address); });
  return found == memory.end() ? std::nullopt : std::optional(static_cast<std::size_t>(found - memory.begin()));
}

}  // namespace warpmeter
