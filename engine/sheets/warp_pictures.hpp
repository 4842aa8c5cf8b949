#pragma once

#include "sheets/pictures.hpp"

/// The parts of pictures_of that draw on a traced warp.
namespace warpmeter::sheets {

/// The trace is of PTX, and the assembler merges neighbouring accesses. This merges those that the listing has wider.
TracedWarp as_assembled(TracedWarp warp, const Code& code);

/// The sectors or the turns of one execution, and the fewest that would do.
std::pair<std::size_t, std::size_t> cost_of(const TracedAccess& access, const LaneAddresses& lanes);

/// Its cost over the least, on average.
double waste_of(const TracedAccess& access);

struct ShownAccess {
  const TracedAccess* access = nullptr;
  std::size_t execution = 0;
};

/// `other` is what the first side shows, which this one matches where it has the choice.
ShownAccess show_access(const TracedWarp& warp, const PictureChoice& choice, std::size_t side, ShownAccess other,
                        Picture& picture);
void show_path(const Bundle& bundle, const TracedWarp& warp, const PictureChoice& choice, Picture& picture);

}  // namespace warpmeter::sheets
