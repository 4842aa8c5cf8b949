// A client is used by one thread at a time, and cancelled from any. These tests are for ThreadSanitizer too.
#include <gtest/gtest.h>

#include <future>
#include <thread>

#include "client/client.hpp"
#include "os/process.hpp"
#include "support/processes.hpp"
#include "support/programs.hpp"
#include "support/service.hpp"
#include "text/strings.hpp"

namespace warpmeter::client {
namespace {

using protocol::Outcome;

protocol::Request inspection_for_hopper(const std::string& source) {
  return {.task = protocol::Task::inspect, .experiment = test::bundle_of("", source), .arch = "sm_90"};
}

protocol::Request kernel_named(const std::string& name) {
  return inspection_for_hopper("__global__ void " + name + "() {}");
}

/// Asks on a new thread, and cancels from this one as soon as the compiler is at work.
Outcome cancel_an_endless_compile(Client& client) {
  const std::stop_source stop;
  std::promise<void> compiling;
  auto answer = std::async(std::launch::async, [&] {
    std::once_flag once;
    const auto note = [&](const protocol::Progress&) { std::call_once(once, [&] { compiling.set_value(); }); };
    return client.ask(inspection_for_hopper(test::endless_source()), {.progress = note}, stop.get_token());
  });
  compiling.get_future().wait_for(std::chrono::minutes(2));
  stop.request_stop();
  return answer.get().outcome;
}

std::string stack_end_of(const std::string& process) {
  const os::Finished found =
      os::run({.arguments = {"grep", "stack", "/proc/" + process + "/maps"}}, std::chrono::minutes(1));
  return std::string(after(until(found.output, " "), "-"));
}

// A replay that finds its addresses taken relies on this.
TEST(ClientThreads, ASuccessorHasItsMemoryAtOtherAddresses) {
  if (stack_end_of("self") == stack_end_of("self")) GTEST_SKIP() << "Addresses are not random here.";
  Client client;
  const auto serving = [&] {
    EXPECT_EQ(client.ask(kernel_named("k")).outcome, Outcome::done);
    return test::serving_workers().at(0);
  };
  const test::Process first = serving();
  const std::string stack_end = stack_end_of(std::to_string(first.pid));
  // A cancel that comes before the compiler has started costs no worker.
  for (int i = 0; i < 10 && serving().pid == first.pid; ++i) cancel_an_endless_compile(client);
  const test::Process successor = serving();
  ASSERT_NE(successor.pid, first.pid);
  EXPECT_EQ(successor.parent, first.parent);
  EXPECT_NE(stack_end_of(std::to_string(successor.pid)), stack_end);
}

TEST(ClientThreads, SeveralClientsAreCancelledAndRestartedSideBySide) {
  std::vector<std::jthread> users;
  for (const char* name : {"a", "b", "c"}) {
    users.emplace_back([name] {
      Client client;
      for (int round = 0; round < 2; ++round) {
        EXPECT_EQ(cancel_an_endless_compile(client), Outcome::cancelled);
        EXPECT_EQ(client.ask(kernel_named(name)).result.variants.at(0).kernel, name);
      }
    });
  }
}

TEST(ClientThreads, ACancelAtAnyMomentNeverSpillsIntoTheNextAnswer) {
  Client client;
  for (const int delay : {0, 1, 3, 10, 30, 100, 300}) {
    const std::stop_source stop;
    auto first =
        std::async(std::launch::async, [&] { return client.ask(kernel_named("first"), {}, stop.get_token()); });
    std::this_thread::sleep_for(std::chrono::milliseconds(delay));
    stop.request_stop();
    const Answer ended = first.get();
    EXPECT_TRUE(ended.outcome == Outcome::cancelled || ended.outcome == Outcome::done) << ended.message;
    const Answer next = client.ask(kernel_named("next"));
    ASSERT_EQ(next.outcome, Outcome::done) << delay << ": " << next.message;
    EXPECT_EQ(next.result.variants.at(0).kernel, "next");
  }
}

}  // namespace
}  // namespace warpmeter::client
