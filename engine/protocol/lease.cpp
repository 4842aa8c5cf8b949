#include "protocol/lease.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cstdint>

namespace warpmeter::protocol {
namespace {

constexpr std::string_view opening = R"({"lease":)";

}  // namespace

std::string encode_lease(Lease lease) { return fmt::format("{}{}}}\n", opening, lease.count()); }

std::optional<Lease> decode_lease(std::string_view line) {
  if (!line.starts_with(opening)) return std::nullopt;
  std::uint16_t seconds = 0;
  const auto [rest, error] = std::from_chars(line.begin() + opening.size(), line.end(), seconds);
  if (error != std::errc() || std::string_view(rest, line.end()) != "}") return std::nullopt;
  return Lease(seconds);
}

}  // namespace warpmeter::protocol
