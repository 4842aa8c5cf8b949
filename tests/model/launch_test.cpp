#include "model/launch.hpp"

#include <gtest/gtest.h>

namespace warpmeter {
namespace {

TEST(Launch, ABufferCountsOnceForEachLaunchThatHasIt) {
  const BufferPlan data{.name = "data", .element = {.size = 4}, .count = 100};
  const BufferPlan table{.name = "table", .element = {.size = 8}, .count = 2};
  const ArgumentPlan pointer{.pointers = {{.buffer = data}}};
  const Launch in_place{.arguments = {pointer, pointer}, .symbols = {{.buffer = table}}};
  const Launch replayed{.placed = {{.buffer = data}}};
  EXPECT_EQ(bytes_of_buffers({in_place}), 416);
  EXPECT_EQ(bytes_of_buffers({in_place, replayed}), 816);
}

}  // namespace
}  // namespace warpmeter
