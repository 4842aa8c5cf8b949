#include "compile/core_slot.hpp"

#include <sched.h>

#include <future>
#include <list>

#include "os/files.hpp"
#include "os/process.hpp"
#include "support/errors.hpp"

namespace warpmeter::test {
namespace {

/// Other processes hold every core.
class CoreSlots : public testing::Test {
 protected:
  void SetUp() override {
    cpu_set_t cores{};
    ASSERT_EQ(::sched_getaffinity(0, sizeof cores, &cores), 0);
    for (unsigned core = 0; core < CPU_SETSIZE; ++core) {
      if (!CPU_ISSET(core, &cores)) continue;
      const std::string file = folder_.path() / ("core-" + std::to_string(core));
      holders_.emplace_back(os::Command{.arguments = {"flock", file, "sh", "-c", "echo held; exec sleep 600"}});
      ASSERT_EQ(os::LineReader(holders_.back().output()).next(std::chrono::minutes(1)), "held");
    }
  }

  [[nodiscard]] std::future<void> take_one() const {
    return std::async(std::launch::async, [this] { const compile::CoreSlot slot(folder_.path()); });
  }

  os::ScratchFolder folder_;
  std::list<os::Child> holders_;
};

TEST_F(CoreSlots, OneComesFreeWhenItsHolderDiesAndAgainAfterUse) {
  const std::future<void> taken = take_one();
  EXPECT_EQ(taken.wait_for(std::chrono::milliseconds(200)), std::future_status::timeout);
  holders_.back().kill();
  EXPECT_EQ(taken.wait_for(std::chrono::seconds(30)), std::future_status::ready);
  EXPECT_EQ(take_one().wait_for(std::chrono::seconds(30)), std::future_status::ready);
}

TEST_F(CoreSlots, AFolderThatIsNotPrivateHoldsNobodyUp) {
  std::filesystem::permissions(folder_.path(), std::filesystem::perms::all);
  EXPECT_EQ(take_one().wait_for(std::chrono::seconds(30)), std::future_status::ready);
}

}  // namespace
}  // namespace warpmeter::test
