#include <fstream>
#include <random>

#include "capture/cubin.hpp"
#include "capture/launch_log.hpp"
#include "capture/repeat_filter.hpp"
#include "compile/line_files.hpp"
#include "compile/module.hpp"
#include "os/files.hpp"
#include "support/errors.hpp"
#include "text/printed.hpp"

namespace warpmeter::test {
namespace {

using capture::RepeatFilter;

/// How many of that many launches of one kernel are saved, with `between` before each.
std::uint32_t saved_of(RepeatFilter& filter, std::uint64_t launches,
                       const std::function<std::uint64_t(std::uint64_t)>& between) {
  std::uint32_t saved = 0;
  for (std::uint64_t i = 0; i < launches; ++i)
    saved += filter.consider(1, 1, between(i)) == RepeatFilter::Choice::repeat ? 0 : 1;
  return saved;
}

TEST(RepeatFilter, ATimingLoopIsSavedOnceAndAgainOnNewData) {
  RepeatFilter filter;
  const auto nothing = [](std::uint64_t) { return 7; };
  EXPECT_EQ(saved_of(filter, 1000, nothing), 1);
  filter.consider(2, 2, 0);
  EXPECT_EQ(saved_of(filter, 1000, nothing), 1);
}

TEST(RepeatFilter, NewDataIsFoundAfterALongLoopWithAFillInIt) {
  RepeatFilter filter;
  const auto fill = [&](std::uint64_t) { return filter.note_other_work(9), 7; };
  EXPECT_LT(saved_of(filter, 100, fill), 12);
  filter.consider(2, 2, 0);
  EXPECT_EQ(saved_of(filter, 1, fill), 1);
}

TEST(RepeatFilter, AMillionLaunchesStayWithinItsBounds) {
  RepeatFilter filter;
  EXPECT_LE(saved_of(filter, 1'000'000, std::identity()), RepeatFilter::most_of_a_family + 20);
  std::uint32_t shapes = 0;
  for (std::uint64_t family = 10; family < 10'000; ++family)
    shapes += filter.consider(3, family, 0) == RepeatFilter::Choice::repeat ? 0 : 1;
  EXPECT_EQ(shapes, RepeatFilter::most_shapes);
}

TEST(LaunchLog, AKilledProgramKeepsWhatItHadWritten) {
  const os::ScratchFolder folder;
  const capture::LaunchLog log(folder.path(), "1");
  CapturedLaunch launch{.sequence = 4, .symbol = "k", .memory = {{.bytes = 8, .before = 1}}, .ranges = {{"mine", 2}}};
  log.add(launch);
  log.add_time(4, 1500);
  launch.memory[0].after = 2;
  log.add(launch);
  log.close_range(2, 30);
  std::ofstream(folder.path() / "launches-1", std::ios::app) << "{\"of\":\"x\"}\n{\"launch\":3}\n"
                                                             << R"({"launch":{"sym)";
  capture::save_capture(capture::read_launch_logs(folder.path()), folder.path());
  const Capture read = capture::load_capture(folder.path());
  ASSERT_EQ(read.launches.size(), 1);
  EXPECT_EQ(read.launches[0].memory[0].after, 2);
  EXPECT_EQ(read.launches[0].times_ns, std::vector{1500.0});
  EXPECT_EQ(read.launches[0].ranges[0].launches, 30);
}

TEST(LaunchLog, ADamagedRecordCostsOnlyItsLaunch) {
  const os::ScratchFolder folder;
  const capture::LaunchLog log(folder.path(), "1");
  log.add({.sequence = 0, .symbol = "k"});
  log.add({.sequence = 1, .symbol = "k", .block = {std::uint64_t{1} << 63, 1, 1}});
  log.add({.sequence = 2, .symbol = "k", .parameters = {{0, 8}}});
  const Capture read = capture::read_launch_logs(folder.path());
  EXPECT_EQ(read.launches.size(), 1);
  EXPECT_TRUE(says(*read.notes.begin(), {"damaged", "stray write"}));
}

TEST(PageStore, EachPageIsKeptOnceAndAnyStretchReadsBack) {
  const os::ScratchFolder folder;
  std::string page(os::page_bytes, '\0');
  std::ranges::generate(page, std::minstd_rand(folder.path().string().size()));
  const std::string memory = page + std::string(os::page_bytes, '\0') + page + "end";
  os::PageWriter writer(folder.path(), "a");
  const std::vector<os::PageId> ids = os::page_ids(memory);
  for (std::size_t i = 0; i < ids.size(); ++i)
    writer.put(ids[i], std::string_view(memory).substr(i * os::page_bytes, os::page_bytes));
  const os::PageId list = writer.put(os::list_blob(ids));
  EXPECT_LT(writer.written(), os::page_bytes + 1000);
  std::ofstream(folder.path() / "pages-a", std::ios::app) << "half of a record, as a killed program leaves it";

  const os::PageReader reader(folder.path());
  EXPECT_EQ(reader.read(list, 5, memory.size() - 6), memory.substr(5, memory.size() - 6));
  EXPECT_EQ(reader.digest(list, 100, 5000), reader.digest(list, (2 * os::page_bytes) + 100, 5000));
  EXPECT_NE(reader.digest(list, 100, 5000), reader.digest(list, 101, 5000));
  EXPECT_EQ(reader.digest(list, os::page_bytes + 8, 5000), 0);
  EXPECT_TRUE(says(error_of([&] { static_cast<void>(reader.blob(12345)); }), {"is damaged", "again"}));
}

TEST(Cubin, ItsKernelsVariablesAndFilesAreFound) {
  const os::ScratchFolder scratch;
  const compile::Toolkit toolkit = compile::find_toolkit();
  const compile::Unit unit{.files = {{"k.cu", R"(
      __constant__ char weights[3] = {'a', 'b', 'c'};
      __device__ int count;
      __device__ int* where = &count;
      extern "C" __global__ void k(int* out) { out[0] = weights[out[1]] + atomicAdd(where, count); }
      extern "C" __global__ void other() {})"}},
                           .source = "k.cu",
                           .arch = "sm_90"};
  compile::Translation translation = compile::translate(toolkit, unit, scratch.path());
  const std::string cubin = translation.cubin;
  EXPECT_TRUE(capture::has_kernel(cubin, "k"));
  EXPECT_FALSE(capture::has_kernel(cubin, "count") || capture::has_kernel(cubin.substr(0, 100), "k"));
  std::map<std::string, std::string> variables;
  for (const capture::CubinVariable& each : capture::variables_in(cubin)) variables[each.symbol] = each.initial;
  EXPECT_EQ(variables, (std::map<std::string, std::string>{{"count", ""}, {"weights", "abc"}}));
  EXPECT_TRUE(compile::line_files(cubin).contains(translation.sources.place("k.cu")));

  const compile::Module module(toolkit, unit, std::move(translation), scratch.path(),
                               capture::functions_reached(cubin, "k"));
  const compile::Listing& listing = module.disassembly().get().listing;
  EXPECT_FALSE(compile::instructions_of(listing, "k").empty());
  EXPECT_TRUE(compile::instructions_of(listing, "other").empty());
}

TEST(Printed, OutputIsCappedAndAnAssertIsNamed) {
  EXPECT_EQ(capped_output("a\nb\nc\nd", 2), "a\nb\n… and 2 more lines\n");
  EXPECT_EQ(
      first_assertion("hi\n/tmp/x/_/k.cu:11: void k(): block: [0,0,0], thread: [32,0,0] Assertion `i < 32` failed.\n"),
      "k.cu:11: assert(i < 32) failed in block [0,0,0], thread [32,0,0].");
}

}  // namespace
}  // namespace warpmeter::test
