#include "ptx/warp_log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace warpmeter::ptx {
namespace {

constexpr std::size_t logged_warps = 3;
constexpr std::size_t most_watched = 128;
constexpr std::size_t site_trips = 4;
constexpr std::size_t kept_executions = 6;
constexpr std::size_t logged_steps = 512;
constexpr std::size_t kept_steps = 60;

// A warp's words are its place, its count of steps and those steps; and then for each watched site a count, and for
// each trip the clock and each lane's address plus 1.
constexpr std::size_t path_words = 2 + logged_steps;
constexpr std::size_t trip_words = 1 + warp_lanes;
constexpr std::size_t site_words = 1 + (site_trips * trip_words);

/// A thread notes in %wm_full and %wm_walks what it need not try again, so that a long loop is not slowed.
std::string choice_of_warps(std::size_t warp_bytes) {
  return fmt::format(R"(.reg .b64 %wm_log, %wm_full<2>; .reg .pred %wm_walks;
{{ .reg .b32 %wm_size, %wm_a, %wm_warp, %wm_warps, %wm_blocks, %wm_slot; .reg .pred %wm_is;
mov.u32 %wm_size, %ntid.x; mov.u32 %wm_a, %ntid.y; mul.lo.u32 %wm_size, %wm_size, %wm_a;
mov.u32 %wm_a, %ntid.z; mul.lo.u32 %wm_size, %wm_size, %wm_a;
mul.lo.u32 %wm_a, %wm_block, %wm_size; sub.u32 %wm_warp, %wm_thread, %wm_a; shr.u32 %wm_warp, %wm_warp, 5;
add.u32 %wm_warps, %wm_size, 31; shr.u32 %wm_warps, %wm_warps, 5;
mov.u32 %wm_blocks, %nctaid.x; mov.u32 %wm_a, %nctaid.y; mul.lo.u32 %wm_blocks, %wm_blocks, %wm_a;
mov.u32 %wm_a, %nctaid.z; mul.lo.u32 %wm_blocks, %wm_blocks, %wm_a;
sub.u32 %wm_a, %wm_blocks, 1; setp.eq.u32 %wm_is, %wm_block, %wm_a;
sub.u32 %wm_a, %wm_warps, 1; setp.eq.and.u32 %wm_is, %wm_warp, %wm_a, %wm_is; selp.u32 %wm_slot, 2, 3, %wm_is;
shr.u32 %wm_a, %wm_blocks, 1; setp.eq.u32 %wm_is, %wm_block, %wm_a;
shr.u32 %wm_a, %wm_warps, 1; setp.eq.and.u32 %wm_is, %wm_warp, %wm_a, %wm_is; @%wm_is mov.u32 %wm_slot, 1;
or.b32 %wm_a, %wm_block, %wm_warp; setp.eq.u32 %wm_is, %wm_a, 0; @%wm_is mov.u32 %wm_slot, 0;
setp.lt.u32 %wm_walks, %wm_slot, 3; selp.b64 %wm_full0, 0, -1, %wm_walks; mov.b64 %wm_full1, %wm_full0;
mov.u64 %wm_log, {}; mad.wide.u32 %wm_log, %wm_slot, {}, %wm_log;
@%wm_walks st.global.v2.u32 [%wm_log], {{%wm_block, %wm_warp}}; }}
)",
                     WarpLog::variable, warp_bytes);
}

/// Gives the active lanes, in %wm_mask, one number from the counter at that offset, in %wm_turn.
std::string next_turn(std::size_t counter_byte) {
  return fmt::format(
      R"(activemask.b32 %wm_mask; bfind.u32 %wm_leader, %wm_mask; setp.eq.u32 %wm_leads, %wm_leader, %wm_lane;
mov.u32 %wm_turn, 0; @%wm_leads atom.global.add.u32 %wm_turn, [%wm_log+{}], 1;
shfl.sync.idx.b32 %wm_turn, %wm_turn, %wm_leader, 31, %wm_mask;
)",
      counter_byte);
}

constexpr std::string_view scratch_registers =
    "\n{ .reg .b32 %wm_mask, %wm_leader, %wm_turn, %wm_site; .reg .b64 %wm_at, %wm_value; .reg .pred %wm_leads, "
    "%wm_does;\n";

std::string step_note(std::size_t site) {
  return fmt::format(R"({0}@!%wm_walks bra $wm_walked{1};
{2}setp.lt.u32 %wm_walks, %wm_turn, {3}; and.pred %wm_does, %wm_walks, %wm_leads;
mad.wide.u32 %wm_at, %wm_turn, 8, %wm_log; mov.u32 %wm_site, {1};
@%wm_does st.global.v2.u32 [%wm_at+16], {{%wm_mask, %wm_site}};
$wm_walked{1}: }}
)",
                     scratch_registers, site, next_turn(8), logged_steps);
}

std::string access_note(const Program& program, std::size_t site, std::size_t index) {
  const std::size_t first_byte = 8 * (path_words + (index * site_words));
  const std::string& guard = program.at(site).guard;
  return fmt::format(
      R"({0}and.b64 %wm_at, %wm_full{1}, {2:#x}; setp.ne.u64 %wm_does, %wm_at, 0; @%wm_does bra $wm_noted{3};
{4}setp.lt.u32 %wm_does, %wm_turn, {5}; @!%wm_does or.b64 %wm_full{1}, %wm_full{1}, {2:#x};
mad.wide.u32 %wm_at, %wm_turn, {6}, %wm_log; mov.u64 %wm_value, %clock64;
@%wm_does st.global.u64 [%wm_at+{7}], %wm_value;
{8}add.s64 %wm_value, %wm_value, 1; mad.wide.u32 %wm_at, %wm_lane, 8, %wm_at;
setp.lt.and.u32 %wm_does, %wm_turn, {5}, {9}; @%wm_does st.global.u64 [%wm_at+{10}], %wm_value;
$wm_noted{3}: }}
)",
      scratch_registers, index / 64, std::uint64_t{1} << (index % 64), site, next_turn(first_byte), site_trips,
      8 * trip_words, first_byte + 8, address_into("%wm_value", program.address_at(site)),
      guard.empty() ? "%wm_does" : guard, first_byte + 16);
}

/// A line that the compiler has unrolled has many. The first few are its main loop, and the last the remainder.
std::vector<std::size_t> sites_to_watch(const Program& program) {
  std::map<std::tuple<SourceLine, Space, MemoryAccess::Kind>, std::vector<std::size_t>> by_line;
  for (std::size_t site = 0; site < program.sites().size(); ++site) {
    const auto access = access_of(program.at(site));
    const SourceLine source = program.sites()[site].source;
    // Only the hardware knows which lane loads what of a wmma's fragment, and atomics are served differently.
    if (!access || access->space > Space::shared || access->kind == MemoryAccess::Kind::atomic || source.line == 0 ||
        program.at(site).is("wmma"))
      continue;
    by_line[{source, access->space, access->kind}].push_back(site);
  }
  std::vector<std::size_t> watched;
  for (std::size_t each = 8; each > 0; each /= 2) {
    watched.clear();
    for (const std::vector<std::size_t>& sites : std::views::values(by_line)) {
      for (std::size_t i = 0; i < sites.size(); ++i) {
        if (i < each - (each / 4) || i + (each / 4) >= sites.size()) watched.push_back(sites[i]);
      }
    }
    if (watched.size() <= most_watched) break;
  }
  watched.resize(std::min(watched.size(), most_watched));
  return watched;
}

/// Those that a matrix's rows take: eight for each of its matrices.
std::size_t lanes_with_addresses(const Statement& instruction) {
  if (!instruction.is("ldmatrix") || instruction.has("x4")) return warp_lanes;
  return instruction.has("x2") ? 16 : 8;
}

/// Makes the addresses count from their buffer's first cache line, and leaves out those that are not in it.
const WarpLog::Buffer* place_in_buffer(LaneAddresses& lanes, std::span<const WarpLog::Buffer> buffers) {
  const auto holds = [](const WarpLog::Buffer& buffer, const std::optional<std::uint64_t>& address) {
    return address && *address - buffer.address < buffer.bytes;
  };
  const auto found = std::ranges::find_if(buffers, [&](const WarpLog::Buffer& buffer) {
    return std::ranges::any_of(lanes, [&](const auto& address) { return holds(buffer, address); });
  });
  if (found == buffers.end()) return nullptr;
  for (std::optional<std::uint64_t>& address : lanes)
    address = holds(*found, address) ? std::optional(*address - (found->address / cache_line_bytes * cache_line_bytes))
                                     : std::nullopt;
  return &*found;
}

}  // namespace

WarpLog::WarpLog(const Program& program) : program_(&program), watched_(sites_to_watch(program)) {
  const std::vector<Site>& sites = program.sites();
  for (std::size_t first = 0, end = 0; first < sites.size(); first = end) {
    std::map<SourceLine, std::size_t> counts;
    for (; end < sites.size() && sites[end].block == sites[first].block; ++end) {
      // Moves and branches often carry the line of the code around them.
      if (sites[end].source.line != 0)
        counts[sites[end].source] += program.at(end).is("mov bra ret cvta") || program.at(end).has("param") ? 0U : 1U;
    }
    const auto commonest = std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
    if (commonest != counts.end() && commonest->second > 0) lines_[first] = commonest->first;
  }
}

std::size_t WarpLog::warp_words() const { return path_words + (watched_.size() * site_words); }

std::size_t WarpLog::words() const { return logged_warps * warp_words(); }

Statements WarpLog::logging() const {
  Statements module = program_->with_prologue(choice_of_warps(8 * warp_words()));
  const auto put_before = [&](std::size_t site, const std::string& code) {
    module[program_->sites()[site].statement].text.insert(0, code);
  };
  for (std::size_t i = 0; i < watched_.size(); ++i) put_before(watched_[i], access_note(*program_, watched_[i], i));
  for (const std::size_t site : std::views::keys(lines_)) put_before(site, step_note(site));
  declare_words(module, variable, words());
  return module;
}

void WarpLog::read_path(std::span<const std::uint64_t> words, TracedWarp& warp) const {
  std::map<std::size_t, std::uint32_t> visits;
  std::size_t last_site = 0;
  warp.path_goes_on = words[1] > logged_steps;
  for (const std::uint64_t word : words.subspan(2, std::min<std::uint64_t>(words[1], logged_steps))) {
    const std::size_t site = word >> 32;
    if (!lines_.contains(site)) continue;
    const PathStep step{lines_.at(site), static_cast<std::uint32_t>(word), ++visits[site]};
    const bool goes_back = site <= std::exchange(last_site, site);
    if (!warp.path.empty() && !goes_back && warp.path.back().source == step.source &&
        warp.path.back().lanes == step.lanes)
      continue;
    // Of trips that the same lanes make in a row, the first and the last say all.
    const auto is_earlier_trip = [&](std::size_t back) {
      const PathStep& earlier = warp.path[warp.path.size() - back];
      return earlier.source == step.source && earlier.lanes == step.lanes && earlier.trip < step.trip;
    };
    if (warp.path.size() >= 2 && is_earlier_trip(1) && is_earlier_trip(2)) warp.path.pop_back();
    if (warp.path.size() == kept_steps) {
      warp.path_goes_on = true;
      return;
    }
    warp.path.push_back(step);
  }
}

void WarpLog::read_accesses(std::span<const std::uint64_t> words, std::span<const Buffer> buffers,
                            TracedWarp& warp) const {
  std::multimap<std::uint64_t, std::pair<std::size_t, std::span<const std::uint64_t>>> by_clock;
  for (std::size_t i = 0; i < watched_.size(); ++i) {
    const auto own = words.subspan(path_words + (i * site_words), site_words);
    for (std::size_t trip = 0; trip < std::min<std::uint64_t>(own[0], site_trips); ++trip)
      by_clock.emplace(own[1 + (trip * trip_words)],
                       std::pair(watched_[i], own.subspan(2 + (trip * trip_words), warp_lanes)));
  }
  for (const auto& [site, noted] : std::views::values(by_clock)) {
    const MemoryAccess access = access_of(program_->at(site)).value();
    LaneAddresses lanes;
    for (std::size_t lane = 0; lane < lanes_with_addresses(program_->at(site)); ++lane) {
      if (noted[lane] != 0 && (noted[lane] - 1) % access.bytes == 0) lanes.at(lane) = noted[lane] - 1;
    }
    const bool shared = access.space == Space::shared;
    const Buffer* buffer = shared ? nullptr : place_in_buffer(lanes, buffers);
    if ((!shared && buffer == nullptr) || lanes == LaneAddresses{}) continue;
    const TracedAccess wanted{program_->sites()[site].source, shared, access.kind == MemoryAccess::Kind::store,
                              access.bytes, shared ? "" : buffer->name};
    const auto key = [](const TracedAccess& each) {
      return std::tie(each.source, each.shared, each.stores, each.bytes, each.buffer);
    };
    auto own = std::ranges::find(warp.accesses, key(wanted), key);
    if (own == warp.accesses.end()) own = warp.accesses.insert(own, wanted);
    if (own->executions.size() < kept_executions) own->executions.push_back(lanes);
  }
  std::ranges::stable_sort(warp.accesses, {}, &TracedAccess::source);
}

std::vector<TracedWarp> WarpLog::read(std::span<const std::uint64_t> words, std::span<const Buffer> buffers) const {
  std::vector<TracedWarp> warps;
  for (std::size_t slot = 0; slot < logged_warps; ++slot) {
    const auto own = words.subspan(slot * warp_words(), warp_words());
    TracedWarp warp{own[0] & 0xffffffff, static_cast<std::uint32_t>(own[0] >> 32)};
    read_path(own, warp);
    read_accesses(own, buffers, warp);
    if (!warp.path.empty()) warps.push_back(std::move(warp));
  }
  return warps;
}

}  // namespace warpmeter::ptx
