#include "sheets/pictures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cuts/timeline.hpp"
#include "explain/absence.hpp"
#include "isa/occupancy.hpp"
#include "sheets/code_profile.hpp"
#include "sheets/warp_pictures.hpp"
#include "text/units.hpp"

namespace warpmeter::sheets {
namespace {

std::string why_untraced(const Result& result, const explain::Row& row, std::size_t point) {
  if (!result.device && !row.error()) return "It was compiled and not run. A picture needs a run on a GPU.";
  if (row.error() || !row.figures.time_ns) return explain::why_not_timed(row);
  if (!row.code() || row.code()->ptx.empty()) return "It has no PTX to trace.";
  if (!is_detailed(point, point_count(result.axes)))
    return "A large sweep traces only its first point. Run this point alone.";
  return "It has no trace. Run it with cuts on, without printf or -G, and for under half a second.";
}

std::string why_blocks_are_untimed(const Shape& shape) {
  if (volume(shape.grid) <= cuts::most_timed_blocks)
    return "Its blocks were not timed: the launch is too short for the GPU's clock.";
  return fmt::format("Its {} blocks were not timed: the limit is {}.",
                     grouped(static_cast<std::uint64_t>(volume(shape.grid))),
                     grouped(static_cast<std::uint64_t>(cuts::most_timed_blocks)));
}

/// Those of the first traced warp of each launch.
std::vector<const TracedAccess*> first_accesses(const explain::Row& row) {
  std::vector<const TracedAccess*> accesses;
  for (const Trace& trace : row.point->traces) {
    if (trace.warps.empty()) continue;
    for (const TracedAccess& access : trace.warps.front().accesses) accesses.push_back(&access);
  }
  return accesses;
}

/// The first that runs one of the lines.
std::optional<std::size_t> launch_with(const explain::Row& row, std::span<const SourceLine> lines) {
  for (std::size_t launch = 0; row.code() && launch < row.variant->listed_launches(); ++launch) {
    const std::vector<PtxLine>& ptx = row.code(launch)->ptx;
    if (std::ranges::find_first_of(ptx, lines, {}, &PtxLine::source) != ptx.end()) return launch;
  }
  return std::nullopt;
}

std::string_view what_runs_out(isa::OccupancyLimit limit) {
  constexpr std::array limits{"warps", "its count of blocks", "registers", "shared memory", "barriers"};
  return limits.at(static_cast<std::size_t>(limit));
}

void show_occupancy(const Device& device, const Code& code, const Shape& shape, const isa::Occupancy& occupancy,
                    Picture& picture) {
  using enum isa::OccupancyLimit;
  const std::uint64_t count = occupancy.blocks_per_sm;
  const auto share = [&](const char* label, std::uint64_t each, std::uint64_t whole, isa::OccupancyLimit limit) {
    const auto text = limit == shared_memory ? size_text : grouped;
    return Share{label, fmt::format("{} × {} of {}", count, text(each), text(whole)),
                 whole == 0 ? 0 : static_cast<double>(each) / static_cast<double>(whole),
                 occupancy.limit == limit || (count + 1) * each > whole};
  };
  picture.subject = fmt::format("Blocks of {} threads · {} registers a thread · {} of shared memory",
                                grouped(static_cast<std::uint64_t>(volume(shape.block))), code.registers,
                                size_text(code.shared_bytes + shape.shared_bytes));
  picture.verdict = fmt::format("{} block{}, {} occupancy: limited by {}", count, count == 1 ? "" : "s",
                                percent_text(occupancy.share), what_runs_out(occupancy.limit));
  picture.content =
      OccupancyPicture{count,
                       {share("Warps", occupancy.warps, device.threads_per_sm / warp_lanes, warps),
                        share("Registers", occupancy.registers, device.registers_per_sm, registers),
                        share("Shared memory", occupancy.shared_bytes, device.shared_bytes_per_sm, shared_memory),
                        share("Blocks", 1, device.blocks_per_sm, blocks)}};
}

std::string waves_fill(double waves) {
  if (waves <= 1) return waves == 1 ? "One wave, which fills" : "Less than one wave, which fills";
  const bool is_whole = waves == std::floor(waves);
  return (is_whole       ? grouped(static_cast<std::uint64_t>(waves))
          : waves < 1.01 ? fmt::format("{:.3f}", waves)
                         : three_digits(waves)) +
         " waves, which fill";
}

void show_blocks(const Device& device, const Shape& shape, const isa::Occupancy& occupancy, const Timeline& timeline,
                 Picture& picture) {
  const auto room = static_cast<double>(occupancy.blocks_per_sm * device.sm_count);
  const double mean =
      std::reduce(timeline.at_work.begin(), timeline.at_work.end()) / static_cast<double>(timeline.at_work.size());
  const double waves = volume(shape.grid) / room;
  picture.subject =
      fmt::format("{} blocks on {} SMs, each of which holds {}",
                  grouped(static_cast<std::uint64_t>(volume(shape.grid))), device.sm_count, occupancy.blocks_per_sm);
  if (timeline.blocks_a_run > occupancy.blocks_per_sm)
    picture.subject += fmt::format(" · a bar is {} waves", timeline.blocks_a_run / occupancy.blocks_per_sm);
  picture.verdict =
      fmt::format("{} {} of the GPU on average", waves_fill(waves), percent_text(std::min(1.0, mean / room)));
  picture.content = BlockPicture{&timeline, std::max(device.sm_count, static_cast<std::uint32_t>(timeline.sms.size())),
                                 room, static_cast<double>(timeline.length_ns)};
}

/// The code view's pair. For banks, the variants that use shared memory worst and best.
CodePair usual_pair(const explain::Comparison& comparison, PictureKind kind) {
  CodePair pair = pair_to_show(comparison);
  std::multimap<double, std::size_t> by_waste;
  for (std::size_t i = 0; kind == PictureKind::banks && i < comparison.rows.size(); ++i) {
    double most = 0;
    for (const TracedAccess* access : first_accesses(comparison.rows[i])) {
      if (access->shared) most = std::max(most, waste_of(*access));
    }
    if (most > 0) by_waste.emplace(most, i);
  }
  if (by_waste.empty()) return pair;
  const std::size_t worst = by_waste.rbegin()->second;
  const std::size_t other = by_waste.size() > 1  ? by_waste.begin()->second
                            : pair.left == worst ? pair.right
                                                 : pair.left;
  std::tie(pair.left, pair.right) = std::minmax(worst, other);
  return pair;
}

class PictureMaker {
 public:
  PictureMaker(const Result& result, std::size_t point, const PictureChoice& choice)
      : result_(&result), point_(point), choice_(&choice) {}

  Picture of(const explain::Row& row, std::size_t side) {
    Picture picture{row.variant, row.output.is_wrong(), {}, why_untraced(*result_, row, point_)};
    if (!row.code() || !result_->device || row.error()) return picture;
    const std::size_t launch = launch_with(row, choice_->lines).value_or(row.variant->main_launch());
    const Shape& shape = row.point->launch(launch).shape;
    const auto occupancy = isa::occupancy_of(*result_->device, *row.code(launch), shape);
    const Trace* trace = row.point->traces.empty() ? nullptr : &row.point->traces[launch];
    if (choice_->kind == PictureKind::occupancy) {
      if (occupancy) show_occupancy(*result_->device, *row.code(launch), shape, *occupancy, picture);
    } else if (trace != nullptr && choice_->kind == PictureKind::blocks) {
      picture.verdict = why_blocks_are_untimed(shape);
      if (occupancy && trace->timeline) show_blocks(*result_->device, shape, *occupancy, *trace->timeline, picture);
    } else if (trace != nullptr && !trace->warps.empty()) {
      picture.warps = trace->warps.size();
      const TracedWarp& warp = warps_.at(side) =
          as_assembled(trace->warps[std::min(choice_->warp, picture.warps - 1)], *row.code(launch));
      if (choice_->kind == PictureKind::paths) show_path(result_->experiment, warp, *choice_, picture);
      if (choice_->kind != PictureKind::paths) shown_ = show_access(warp, *choice_, side, shown_, picture);
    }
    return picture;
  }

 private:
  const Result* result_;
  std::size_t point_;
  const PictureChoice* choice_;
  std::array<TracedWarp, 2> warps_;
  ShownAccess shown_;
};

}  // namespace

std::vector<Picture> pictures_of(const Result& result, const explain::Comparison& comparison,
                                 const PictureChoice& choice) {
  if (comparison.rows.empty()) return {};
  const CodePair usual = usual_pair(comparison, choice.kind);
  std::array places{usual.left, usual.right};
  const auto has_line = [&](const explain::Row& row) { return launch_with(row, choice.lines).has_value(); };
  if (const auto holder = std::ranges::find_if(comparison.rows, has_line);
      holder != comparison.rows.end() && !has_line(comparison.rows[places[0]]) && !has_line(comparison.rows[places[1]]))
    places[1] = static_cast<std::size_t>(holder - comparison.rows.begin());
  for (std::size_t side = 0; side < places.size(); ++side) {
    const auto named = std::ranges::find(comparison.rows, choice.variants.at(side),
                                         [](const explain::Row& row) { return row.variant->name; });
    if (named != comparison.rows.end()) places.at(side) = static_cast<std::size_t>(named - comparison.rows.begin());
  }
  if (places[0] == places[1] && choice.variants[1].empty())
    places[1] = places[0] == usual.left ? usual.right : usual.left;
  // The costlier side is made first, so that the other shows its counterpart.
  const auto time_of = [&](std::size_t side) {
    return comparison.rows[places.at(side)].figures.time_ns.value_or(stats::Interval{}).value;
  };
  const std::size_t first = time_of(1) > time_of(0) ? 1 : 0;
  std::vector<Picture> pictures(comparison.rows.size() == 1 ? 1 : 2);
  PictureMaker maker(result, comparison.point, choice);
  for (std::size_t i = 0; i < pictures.size(); ++i)
    pictures[first ^ i] = maker.of(comparison.rows[places.at(first ^ i)], first ^ i);
  auto* left = std::get_if<BlockPicture>(&pictures.front().content);
  auto* right = std::get_if<BlockPicture>(&pictures.back().content);
  if (left != nullptr && right != nullptr) {
    // On one axis, a much shorter launch would be a sliver.
    const double longer = std::max(left->axis_ns, right->axis_ns);
    if (longer < 4 * std::min(left->axis_ns, right->axis_ns)) left->axis_ns = right->axis_ns = longer;
  }
  return pictures;
}

std::optional<PictureChoice> picture_for(const explain::Finding& finding) {
  using enum explain::FindingId;
  const std::map<explain::FindingId, PictureKind> kinds{
      {uncoalesced, PictureKind::sectors}, {misaligned, PictureKind::sectors}, {bank_conflicts, PictureKind::banks},
      {divergence, PictureKind::paths},    {tail, PictureKind::blocks},        {imbalance, PictureKind::blocks},
      {underfilled, PictureKind::blocks},  {occupancy, PictureKind::occupancy}};
  if (!kinds.contains(finding.id)) return std::nullopt;
  PictureChoice choice{kinds.at(finding.id), {finding.variants.front(), finding.against}};
  if (!finding.places.empty()) choice.lines = {finding.places.front().source};
  return choice;
}

PictureChoice picture_at(const explain::Comparison& comparison, SourceLine line, std::array<std::string, 2> variants) {
  PictureChoice choice{PictureKind::paths, std::move(variants), {line}};
  double most = 0;
  for (const explain::Row& row : comparison.rows) {
    if (std::ranges::count(choice.variants, row.variant->name) == 0) continue;
    for (const TracedAccess* access : first_accesses(row)) {
      if (access->source != line || waste_of(*access) <= most) continue;
      most = waste_of(*access);
      choice.kind = access->shared ? PictureKind::banks : PictureKind::sectors;
    }
  }
  return choice;
}

std::string_view picture_title(PictureKind kind) {
  constexpr std::array titles{"Threads onto sectors", "Threads onto banks", "Threads at work", "Blocks on the SMs",
                              "What fills an SM"};
  return titles.at(static_cast<std::size_t>(kind));
}

std::string_view picture_key(PictureKind kind) {
  constexpr std::array keys{
      "Memory moves in sectors of 32 bytes, four to a cache line. Coloured bytes are used. Grey ones are moved and "
      "wasted.",
      "In one turn, shared memory serves one word from each of its 32 banks. Threads that want other words of a bank "
      "wait.",
      "A warp runs one path at a time, from the top down. Each square is a thread, and an empty one waits.",
      "Each row is an SM, and each bar blocks that ran together. Bars alternate in shade, and fade if not full. "
      "Below: all blocks at work.",
      "Each piece is one block. The dashed one would be the next, and does not fit. Shared memory includes what CUDA "
      "reserves."};
  return keys.at(static_cast<std::size_t>(kind));
}

}  // namespace warpmeter::sheets
