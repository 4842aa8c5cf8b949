#include <cmath>
#include <numeric>

#include "client/input_files.hpp"
#include "formats/experiment_file.hpp"
#include "measure/fill.hpp"
#include "os/content_store.hpp"
#include "os/files.hpp"
#include "plan/buffers.hpp"
#include "support/errors.hpp"
#include "support/programs.hpp"

namespace warpmeter::test {
namespace {

class Buffers : public testing::Test {
 protected:
  BufferPlan planned(const std::string& args, Scalar scalar = Scalar::f32) {
    const plan::Names names{{"n", 100}};
    const plan::ArgScope scope{"e.toml", parse_experiment("source = 'k.cu'\n[args]\n" + args, "e.toml").setup.args,
                               &names};
    plan::BufferPlanner planner([&](const BufferSpec&) { return plan::StoredContents{file_.string(), 8}; });
    return planner.plan(scope, "x", scope.args.at("x"),
                        {std::string(name_of(scalar)), size_of(scalar), {{.scalar = scalar}}});
  }

  template <class T>
  static std::vector<T> values(const BufferPlan& plan) {
    std::vector<T> all(plan.count);
    measure::fill_elements(plan, 0, std::as_writable_bytes(std::span(all)));
    return all;
  }

  os::ScratchFolder folder_;
  std::filesystem::path file_ = folder_.put("data.bin", std::string("\1\0\0\0\2\0\0\0", 8));
};

TEST_F(Buffers, ANormalFillHasItsMeanAndSpread) {
  const auto all = values<float>(planned("x = { count = 100000, fill = 'normal', mean = 5, stddev = 2 }"));
  EXPECT_NEAR(std::accumulate(all.begin(), all.end(), 0.0) / 1e5, 5, 0.03);
  EXPECT_NEAR(static_cast<double>(std::ranges::count_if(all, [](float x) { return std::abs(x - 5) < 2; })) / 1e5, 0.683,
              0.01);
}

TEST_F(Buffers, IndicesStayBelowTheirBound) {
  const auto all = values<std::int32_t>(planned("x = { count = 5000, fill = 'indices', below = 'n' }", Scalar::i32));
  EXPECT_EQ(std::ranges::min(all), 0);
  EXPECT_EQ(std::ranges::max(all), 99);
  EXPECT_TRUE(
      says(error_of([&] { planned("x = { count = 300, fill = 'indices' }", Scalar::u8); }), {"below 300", "wider"}));
}

TEST_F(Buffers, ACopyHasTheSameValuesInMemoryOfItsOwn) {
  const BufferPlan copy = planned("x = { fill = 'copy', from = 'y' }\ny = { count = 9, fill = 'uniform', seed = 4 }");
  EXPECT_EQ(copy.name, "x");
  EXPECT_EQ(values<float>(copy), values<float>(planned("x = { count = 9, fill = 'uniform', seed = 4 }")));
  EXPECT_TRUE(
      says(error_of([&] { planned("x = { fill = 'copy', from = 'yy' }\ny = { count = 9 }"); }), {"e.toml:3", "“y”"}));
}

TEST_F(Buffers, AFileMustBeLongEnoughAndCapturedContentsRepeat) {
  EXPECT_THAT(values<std::int32_t>(planned("x = { fill = 'file', from = 'data.bin' }", Scalar::i32)),
              testing::ElementsAre(1, 2));
  EXPECT_TRUE(
      says(error_of([&] { planned("x = { count = 3, fill = 'file', from = 'data.bin' }"); }), {"needs 3", "holds 2"}));
  EXPECT_THAT(values<std::int32_t>(planned("x = { count = 5, fill = 'captured', from = 'd' }", Scalar::i32)),
              testing::ElementsAre(1, 2, 1, 2, 1));
}

TEST_F(Buffers, AMissingInputFileIsNamedWithItsLine) {
  protocol::Request request{.experiment = bundle_of("args.x = { fill = 'file', from = 'data.bin' }\n", ""),
                            .folder = folder_.path().string()};
  EXPECT_EQ(client::input_digests(request).at("data.bin"), os::digest_of(os::read_file(file_)));
  request.folder = "";
  EXPECT_TRUE(
      says(error_of([&] { client::input_digests(request); }), {"“data.bin” was not found", "save the experiment"}));
}

TEST_F(Buffers, TheStoreChecksWhatItReceivesAndForgetsTheOldestFirst) {
  const os::ContentStore store(folder_.path() / "store");
  const std::string old = os::digest_of("old bytes");
  store.receive(old, 0, "old bytes", true);
  std::filesystem::last_write_time(*store.find(old),
                                   std::filesystem::file_time_type::clock::now() - std::chrono::hours(1));
  store.receive(os::digest_of("new"), 0, "ne", false);
  store.receive(os::digest_of("new"), 2, "w", true);
  EXPECT_TRUE(says(error_of([&] { store.receive(os::digest_of("sent"), 0, "changed", true); }), {"changed while"}));
  store.trim(5);
  EXPECT_FALSE(store.find(old) || store.find(os::digest_of("sent")) || store.find("../data.bin"));
  EXPECT_EQ(os::read_file(store.find(os::digest_of("new")).value()), "new");
}

}  // namespace
}  // namespace warpmeter::test
