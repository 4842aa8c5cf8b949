#include <set>

#include "source/launch_sites.hpp"
#include "source/macros.hpp"
#include "support/errors.hpp"
#include "text/strings.hpp"

namespace warpmeter::test {
namespace {

using testing::ElementsAre;

SourceLaunches launches_of_text(const std::string& text) {
  return launches_in(std::vector<TextFile>{{"k.cu", text}, {"inc/tile.h", "#define TILE 16"}}, "k.cu", {});
}

TEST(Macros, ExpandPasteAndFollowSimpleConditions) {
  const std::vector<TextFile> files{{"k.cu", R"(
#ifndef N
#define N 1
#endif
#define CALL(name, ...) run_##name(#name, __VA_ARGS__) // comment
#define SELF SELF + N
#if !defined(N)
never
#elif N
CALL(a, (1, 2), SELF)
#else
never
#endif)"}};
  EXPECT_EQ(expanded_source(files, "k.cu", std::vector<std::string>{"#define N 8"}),
            R"(run_a ( "" , ( 1 , 2 ) , SELF + 8 ) )");
}

TEST(Macros, ThatDoubleAtEachStepEnd) {
  std::string text = "#define M0 x\n";
  for (int i = 1; i < 30; ++i)
    text += "#define M" + std::to_string(i) + replaced(" M@ M@\n", "@", std::to_string(i - 1));
  EXPECT_LT(expanded_source(std::vector<TextFile>{{"k.cu", text + "M29"}}, "k.cu", {}).size(), 8 << 20);
}

TEST(LaunchSites, HaveTheirVariablesAndBranches) {
  const std::vector<LaunchSite> sites = launches_of_text(R"(
#include "tile.h"
constexpr int width = 4;
void run(float* a, int n, int mode) {
  dim3 block{TILE, TILE}, grid(n / TILE);
  int passes = 1;
  passes *= 2;
  first<<<grid, block, 0, stream>>>(static_cast<pair<int, int>*>(a), n >> 1);
  for (int i = 0; i < 2; ++i) { ns::second<vec<float, 2>, (3 > 2)><<<1, 2>>>(); }
  if (mode) third<<<1, 1>>>(); else { fourth<<<1, 1>>>(); }
  switch (mode) { case 0: fifth<<<1, 1>>>(); break; default: sixth<<<1, 1>>>(); }
})")
                                            .sites;
  ASSERT_EQ(sites.size(), 6);
  EXPECT_EQ(sites[0].launcher, "run");
  EXPECT_THAT(sites[0].configuration, ElementsAre("grid", "block", "0", "stream"));
  EXPECT_THAT(sites[0].arguments, ElementsAre("static_cast<pair<int,int>*>(a)", "n>>1"));
  EXPECT_THAT(sites[0].variables,
              testing::IsSupersetOf(Definitions{
                  {"block", "dim3(16,16)"}, {"grid", "dim3(n/16)"}, {"width", "4"}, {"passes", ""}, {"n", ""}}));
  EXPECT_EQ(sites[1].kernel, "second");
  EXPECT_THAT(sites[1].template_arguments, ElementsAre("vec<float,2>", "(3>2)"));
  EXPECT_EQ(sites[0].branch, sites[1].branch);
  EXPECT_EQ(sites[4].variables.at("mode"), "0");
  EXPECT_EQ(sites[5].variables.at("mode"), "");
  std::set<int> branches;
  for (const LaunchSite& site : sites) branches.insert(site.branch);
  EXPECT_EQ(branches.size(), 5);
}

TEST(LaunchSites, NameInstancesWithoutTheLaunchersOwnNames) {
  auto instances = launches_of_text(R"(
namespace ns { template <class T, int N> __global__ void tiled(T*) {} }
template <class T> __global__ void deduced(T*) {}
template <int N = 4> __global__ void defaulted() {}
template <int N> __global__ void chosen_later() {}
template <class T> void run(T* p, int n) {
  constexpr int rows = 2 + 2;
  ns::tiled<T, 2 * rows><<<1, 1>>>(p);
  deduced<<<1, 1>>>(p);
  chosen_later<n><<<1, 1>>>();
}
template void run<double>(double*, int);)")
                       .instances;
  EXPECT_THAT(instances["tiled"], ElementsAre("ns::tiled<double, 2*(2+2)>"));
  EXPECT_THAT(instances["deduced"], ElementsAre("deduced<float>"));
  EXPECT_THAT(instances["defaulted"], ElementsAre("defaulted<>"));
  EXPECT_THAT(instances["chosen_later"], ElementsAre());
}

TEST(LaunchSites, EveryBeginningOfASourceCanBeRead) {
  const std::string text =
      "#define F(a, ...) a##b #a\nnamespace n { enum { A = 1 }; template <int N = (1 < 2)> __global__ void k(int) {}\n"
      "template <class T> void r(int n = 1) { dim3 b{1, 2}; b.x = F(1, 2); k<A><<<f(n), b>>>(n++); } }";
  for (std::size_t size = 0; size < text.size(); ++size) {
    EXPECT_LE(launches_of_text(text.substr(0, size)).sites.size(), 1);
    EXPECT_LE(launches_of_text(text.substr(size)).sites.size(), 1);
  }
  EXPECT_EQ(launches_of_text(text).sites.size(), 1);
}

}  // namespace
}  // namespace warpmeter::test
