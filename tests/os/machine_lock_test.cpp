#include "os/machine_lock.hpp"

#include <sys/stat.h>

#include <optional>

#include "os/files.hpp"
#include "os/process.hpp"
#include "support/errors.hpp"

namespace warpmeter::test {
namespace {

namespace fs = std::filesystem;

class MachineLock : public testing::Test {
 protected:
  static void give_up() { throw SetupError("taken"); }
  [[nodiscard]] std::string attempt() const {
    return error_of<SetupError>([&] { const os::MachineLock lock(file, give_up); });
  }

  os::ScratchFolder folder;
  fs::path file = folder.path() / "lock";
};

TEST_F(MachineLock, HasOneHolderAndAWaiterWhoGaveUpDoesNotKeepIt) {
  std::optional<os::MachineLock> held(std::in_place, file, give_up);
  int calls = 0;
  EXPECT_THROW(os::MachineLock(file, [&] { ++calls == 3 ? give_up() : void(); }), SetupError);
  const os::MachineLock next(file, [&] { held.reset(); });
  EXPECT_FALSE(held);
  EXPECT_EQ(attempt(), "taken");
}

TEST_F(MachineLock, IsReleasedWhenItsHolderDies) {
  os::Child holder({.arguments = {"flock", file.string(), "sh", "-c", "echo held; exec sleep 600"}});
  ASSERT_EQ(os::LineReader(holder.output()).next(std::chrono::minutes(1)), "held");
  EXPECT_EQ(attempt(), "taken");
  EXPECT_NO_THROW(os::MachineLock(file, [&] { holder.kill(); }));
}

TEST_F(MachineLock, EveryUserCanOpenItWhateverTheUmask) {
  const mode_t usual = ::umask(077);
  EXPECT_EQ(attempt(), "(no error)");
  ::umask(usual);
  EXPECT_NE(fs::status(file).permissions() & fs::perms::others_read, fs::perms::none);
}

TEST_F(MachineLock, AFileRemovedDuringTheWaitIsMadeAnew) {
  std::optional<os::MachineLock> held(std::in_place, file, give_up);
  const os::MachineLock next(file, [&] {
    if (held) fs::remove(file);
    held.reset();
  });
  EXPECT_EQ(attempt(), "taken");
}

TEST_F(MachineLock, ALinkIsNotFollowedAndAPipeDoesNotBlock) {
  fs::create_symlink(folder.path() / "elsewhere", file);
  EXPECT_TRUE(says(attempt(), {"cannot be opened"}));
  EXPECT_FALSE(fs::exists(folder.path() / "elsewhere"));
  fs::remove(file);
  ASSERT_EQ(::mkfifo(file.c_str(), 0666), 0);
  EXPECT_TRUE(says(attempt(), {"not a plain file"}));
}

}  // namespace
}  // namespace warpmeter::test
