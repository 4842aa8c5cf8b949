#include "compile/nvrtc_pool.hpp"

#include <gmock/gmock.h>
#include <malloc.h>

#include <csignal>
#include <future>

#include "support/processes.hpp"

namespace warpmeter::compile {
namespace {

const NvrtcJob job{"template <int N> __global__ void k(int* out) { *out = N; }", {"k<1>", "k<2>"}, {"-arch=sm_90"}};

/// Compiles several times at once, and expects what this process makes of the job.
void expect_the_same(NvrtcPool& pool, const NvrtcJob& each) {
  const Toolkit toolkit = find_toolkit();
  std::vector<std::future<Translation>> compiles(4);
  for (auto& compile : compiles) compile = std::async(std::launch::async, [&] { return pool.compile(toolkit, each); });
  const Translation expected = compile_here(toolkit, each);
  for (auto& compile : compiles) {
    const Translation translation = compile.get();
    EXPECT_EQ(
        std::tie(translation.compiler, translation.log, translation.ptx, translation.cubin, translation.instances),
        std::tie(expected.compiler, expected.log, expected.ptx, expected.cubin, expected.instances));
  }
}

std::vector<test::Process> helpers() {
  std::vector<test::Process> found = test::descendants();
  std::erase_if(found,
                [](const test::Process& each) { return each.name != "warpmeter-nvrtc" || each.parent != ::getpid(); });
  return found;
}

TEST(NvrtcPool, HelpersGiveTheSameCodeAndErrorsAndAreReplacedWhenKilled) {
  {
    NvrtcPool pool({os::program_folder() / "warpmeter-worker", "--nvrtc"}, 2);
    expect_the_same(pool, job);
    expect_the_same(pool, {"oops"});
    EXPECT_THAT(helpers().size(), testing::AnyOf(1, 2));
    for (const test::Process& helper : helpers()) ::kill(helper.pid, SIGKILL);
    expect_the_same(pool, job);
  }
  EXPECT_TRUE(helpers().empty());
}

TEST(NvrtcPool, CompilesAskedForByEverNewThreadsLeaveNextToNothingBehind) {
  const Toolkit toolkit = find_toolkit();
  NvrtcPool pool({"/nonexistent"}, 0);
  const auto bytes_after = [&](int compiles) {
    for (int i = 0; i < compiles; ++i)
      EXPECT_TRUE(std::async(std::launch::async, [&] { return pool.compile(toolkit, job); }).get().ok());
    return ::mallinfo2().uordblks;
  };
  const std::size_t settled = bytes_after(20);
  if (settled == 0) GTEST_SKIP() << "A sanitizer has replaced malloc.";
  EXPECT_LT(bytes_after(40), settled + 40'000);
}

TEST(NvrtcPool, WorksWhereNoHelperCanStart) {
  NvrtcPool pool({"/nonexistent"}, 2);
  expect_the_same(pool, job);
}

}  // namespace
}  // namespace warpmeter::compile
