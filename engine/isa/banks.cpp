#include "isa/banks.hpp"

#include <algorithm>

namespace warpmeter::isa {
namespace {

bool are_paired(const LaneAddresses& lanes, std::size_t apart) {
  for (std::size_t lane = 0; lane < warp_lanes; ++lane) {
    if (lanes.at(lane) && lanes.at(lane ^ apart) && lanes.at(lane) != lanes.at(lane ^ apart)) return false;
  }
  return true;
}

}  // namespace

BankTurns bank_turns(const LaneAddresses& lanes, std::uint32_t bytes, bool pairs_merge) {
  const std::uint64_t unit = std::max<std::uint64_t>(bytes, bank_width);
  const std::size_t units_a_turn = std::max<std::size_t>(1, bank_count * bank_width / unit);
  const bool merges = pairs_merge && units_a_turn < warp_lanes && (are_paired(lanes, 1) || are_paired(lanes, 2));
  const std::size_t together = merges ? 2 * units_a_turn : units_a_turn;
  BankTurns served;
  for (std::size_t first = 0; first < warp_lanes; first += together) {
    std::array<std::vector<std::uint64_t>, bank_count> queues;
    std::size_t longest = 0;
    for (std::size_t lane = first; lane < std::min(first + together, warp_lanes); ++lane) {
      if (!lanes.at(lane)) continue;
      const std::uint64_t wanted = *lanes.at(lane) / unit;
      std::vector<std::uint64_t>& queue = queues.at(wanted % units_a_turn);
      const auto place = static_cast<std::size_t>(std::ranges::find(queue, wanted) - queue.begin());
      if (place == queue.size()) queue.push_back(wanted);
      served.turn_of.at(lane) = served.turns + static_cast<std::uint32_t>(place);
      longest = std::max(longest, queue.size());
    }
    served.turns += static_cast<std::uint32_t>(longest);
    served.ideal += longest > 0 ? 1 : 0;
  }
  return served;
}

}  // namespace warpmeter::isa
