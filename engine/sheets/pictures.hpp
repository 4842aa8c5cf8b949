#pragma once

#include <variant>

#include "explain/comparison.hpp"
#include "explain/finding.hpp"
#include "isa/banks.hpp"

/// Pictures of the GPU's inside, as plain data, from a result's traces.
namespace warpmeter::sheets {

enum class PictureKind : std::uint8_t { sectors, banks, paths, blocks, occupancy };
constexpr auto enum_names(PictureKind) { return spelled("sectors", "banks", "paths", "blocks", "occupancy"); }

/// What is on show. Whatever is empty or out of range gets the most telling choice.
struct PictureChoice {
  PictureKind kind = PictureKind::sectors;
  std::array<std::string, 2> variants;
  std::vector<SourceLine> lines;  ///< Each side shows the one of these that it has, with the most waste.
  std::array<std::optional<std::size_t>, 2> accesses;  ///< In Picture::accesses. These outrank the lines.
  std::size_t warp = 0;
  std::optional<std::size_t> trip;  ///< An execution of the access, or a page of the path.

  bool operator==(const PictureChoice&) const = default;
};

struct SectorPicture {
  LaneAddresses lanes;
  std::uint32_t bytes = 0;
  std::vector<std::uint64_t> lines;  ///< Those touched, by number, rising.
  std::set<std::uint64_t> sectors;
};

struct BankPicture {
  LaneAddresses lanes;
  std::uint32_t bytes = 0;
  isa::BankTurns served;
};

struct PathRow {
  std::string place;  ///< "12", or "12, trip 3".
  std::string code;
  std::uint32_t lanes = 0;
};

struct PathPicture {
  static constexpr std::size_t page_rows = 10;

  std::vector<PathRow> rows;
};

struct BlockPicture {
  const Timeline* timeline = nullptr;
  std::uint32_t sm_count = 0;
  double room = 0;     ///< The blocks that the whole GPU holds at once.
  double axis_ns = 0;  ///< The longer of the two sides' lengths, unless they are far apart.
};

/// One resource of an SM.
struct Share {
  std::string label;
  std::string amount;     ///< "4 × 8,192 of 65,536".
  double of_a_block = 0;  ///< The part of it that one block takes.
  bool runs_out = false;
};

struct OccupancyPicture {
  std::uint64_t blocks = 0;
  std::vector<Share> shares;
};

/// One side. It points into the Result.
struct Picture {
  const Variant* variant = nullptr;
  bool wrong = false;   ///< Its output differs.
  std::string subject;  ///< "Line 8, load of “a”, 4 bytes a thread · block 0, warp 0 · trip 1".
  std::string verdict;  ///< What it shows, in a sentence; or else why there is nothing to draw.
  std::variant<std::monostate, SectorPicture, BankPicture, PathPicture, BlockPicture, OccupancyPicture> content;
  std::vector<std::string> accesses;  ///< Those that could be shown, and the one that is.
  std::size_t access = 0;
  std::size_t warps = 0;  ///< How many there are to step through.
  std::size_t trips = 0;
  std::size_t trip = 0;
  SourceLine line;  ///< Of the access on show.
};

/// Two, or one where the comparison has no more or both sides are the same.
std::vector<Picture> pictures_of(const Result& result, const explain::Comparison& comparison,
                                 const PictureChoice& choice);

/// The picture that shows what a finding is about, if there is one.
std::optional<PictureChoice> picture_for(const explain::Finding& finding);

/// The picture of a line: its costliest access, or else the warp's path through it.
PictureChoice picture_at(const explain::Comparison& comparison, SourceLine line, std::array<std::string, 2> variants);

/// "Threads onto sectors", and a sentence that says how to read it.
std::string_view picture_title(PictureKind kind);
std::string_view picture_key(PictureKind kind);

}  // namespace warpmeter::sheets
