#include <future>
#include <thread>

#include "gpu/fixture.hpp"
#include "os/files.hpp"

namespace warpmeter::test {
namespace {

using client::Answer;
using client::Client;
using protocol::Outcome;
using protocol::Progress;

/// It is longer than a time slice, so a second process would double its time.
protocol::Request work(const std::vector<std::string>& rounds, double timeout_seconds = 60) {
  return {.experiment = bundle_of("launch = { grid = 1, block = 32 }\nparams.n = 1\nargs = { out.count = 32, n = 'n' }",
                                  "__global__ void k(float* out, long long n) {\n"
                                  "  float x = 1;\n"
                                  "  for (long long i = 0; i < n; ++i) x = x * 0.5f + 1;\n"
                                  "  out[threadIdx.x] = x;\n"
                                  "}"),
          .options = {.sweeps = {{"n", rounds}}, .timeout_seconds = timeout_seconds, .counters = false}};
}

const protocol::Request brief = work({"2e6"}, 0.25);

client::Route via(const std::string& prefix) {
  return client::route_via(split_words(prefix), "", client::Prompts::none);
}

/// A run in another worker, which has begun to time when the constructor returns.
class Neighbour {
 public:
  Neighbour(const std::string& prefix, const protocol::Request& request) : client_(via(prefix)) {
    const auto note = [this](const Progress& progress) { timing_ = timing_ || progress.text.starts_with("Timing"); };
    answer_ = std::async(std::launch::async,
                         [=, this] { return client_.ask(request, {.progress = note}, stop_.get_token()); });
    while (!timing_ && answer_.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) {
    }
  }
  Neighbour(const Neighbour&) = delete;
  Neighbour& operator=(const Neighbour&) = delete;
  ~Neighbour() { stop_.request_stop(); }

  Answer answer() { return answer_.get(); }

 private:
  Client client_;
  std::stop_source stop_;
  std::atomic<bool> timing_ = false;
  std::future<Answer> answer_;
};

class GpuSharing : public Gpu {
 protected:
  static double time_of(const Result& result, std::size_t point = 0) {
    return rows(result, "", point).at(0).figures.time_ns.value().value;
  }
};

TEST_F(GpuSharing, AMeasurementThroughAPrefix) {
  const Printed printed = cli({"run", "three-loops", "--via", "env A='b c'", "--json", "-"});
  ASSERT_EQ(printed.status, 0) << printed.text;
  const nlohmann::json point = printed.json()["variants"][0]["points"][0];
  EXPECT_GT(point["time_ns"]["median"], 0);
  EXPECT_GT(point["warp_instructions"], 0);
}

TEST_F(GpuSharing, TwoWorkersTakeTurnsAndTheWaitIsNoTimeOut) {
  const double alone = time_of(client().ask(brief).result);
  Neighbour neighbour("env", work({"2e6", "2000001", "2000002", "2000003", "2000004", "2000005", "2000006"}));
  bool waited = false;
  const auto note = [&](const Progress& progress) {
    waited = waited || progress.text.starts_with("Waiting for a turn");
  };
  const Result second = client().ask(brief, {.progress = note}).result;
  const Result first = neighbour.answer().result;
  EXPECT_TRUE(waited);
  EXPECT_NEAR(time_of(second) / alone, 1, 0.02);
  for (std::size_t point = 0; point < 7; ++point) EXPECT_NEAR(time_of(first, point) / alone, 1, 0.02);
  EXPECT_EQ(first.method.other_load, std::nullopt);
  EXPECT_EQ(second.method.other_load, std::nullopt);
}

TEST_F(GpuSharing, TheWaitCanBeCancelledTheDoctorDoesNotWaitAndAStoppedHolderLetsGo) {
  std::optional<Neighbour> neighbour(std::in_place, "env", work({"5e9"}));
  const std::stop_source stop;
  const auto cancel = [&](const Progress& progress) {
    if (progress.text.starts_with("Waiting for a turn")) stop.request_stop();
  };
  EXPECT_EQ(client().ask(brief, {.progress = cancel}, stop.get_token()).outcome, Outcome::cancelled);
  EXPECT_TRUE(says(cli({"doctor"}).text, {"is measuring now", "can measure"}));
  neighbour.reset();
  EXPECT_EQ(client().ask(brief).result.method.other_load, std::nullopt);
}

TEST_F(GpuSharing, OtherLoadIsMarkedAndAnIdleWorkerIsNone) {
  Neighbour idle("env", brief);
  EXPECT_EQ(idle.answer().outcome, Outcome::done);
  EXPECT_EQ(client().ask(brief).result.method.other_load, std::nullopt);
  // With a lock of its own, it is a program like any other.
  const os::ScratchFolder folder;
  const Neighbour stranger("env WARPMETER_LOCK_DIR=" + folder.path().string(), work({"5e9"}));
  std::this_thread::sleep_for(std::chrono::milliseconds(500));  // It says "Timing" before its kernel has begun.
  EXPECT_TRUE(says(client().ask(brief).result.method.other_load.value_or(""), {"Another program", "nvidia-smi"}));
  EXPECT_TRUE(says(cli({"run", "three-loops", "--no-counters"}).text, {"Another program"}));
}

}  // namespace
}  // namespace warpmeter::test
