#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <optional>

#include "client/client.hpp"
#include "support/errors.hpp"
#include "support/programs.hpp"
#include "support/service.hpp"
#include "text/strings.hpp"

namespace warpmeter::test {

/// The tests of a suite share its servers. Their worker is the real one, which first writes down who it is.
class Remote : public testing::Test {
 protected:
  static void SetUpTestSuite() { home.emplace(), sshd.emplace("ssh", *home); }
  static void TearDownTestSuite() { sshd.reset(), home.reset(); }

  void SetUp() override {
    if (!sshd->missing().empty()) GTEST_SKIP() << sshd->missing();
  }

  static std::string ssh(const std::string& host = "gpu1") {
    return fmt::format("ssh -F {} {}", shell_quoted((home->path() / "ssh_config").string()), host);
  }

  /// Its path needs quoting for the shell on the other side.
  std::string worker(const std::string& first = {}) const {
    return put_script(
        folder, "the user's $worker",
        fmt::format("cd {}; echo $$ >pid; echo $PPID >parent; echo $SLURM_JOB_ID >>starts\n{}\nexec {}",
                    shell_quoted(folder.path().string()), first, shell_quoted(client::local_worker().front())));
  }

  client::Route route(const std::string& prefix, const std::string& first = {}) const {
    client::Route route = client::route_via(split_words(prefix), worker(first), client::Prompts::none);
    route.environment.push_back(slurm_conf());
    return route;
  }

  static std::string slurm_conf() { return "SLURM_CONF=" + (home->path() / "slurm.conf").string(); }

  static protocol::Request inspection(const std::string& source = "__global__ void k() {}") {
    return {.task = protocol::Task::inspect, .experiment = bundle_of("", source)};
  }

  pid_t noted(const char* name) const { return std::stoi(os::read_file(folder.path() / name)); }
  std::ptrdiff_t starts() const { return std::ranges::count(os::read_file(folder.path() / "starts"), '\n'); }

  /// A zombie counts as ended.
  bool worker_ends() const {
    const std::filesystem::path program = fmt::format("/proc/{}/exe", noted("pid"));
    return comes_true([&] {
      std::error_code error;
      return std::filesystem::read_symlink(program, error).empty();
    });
  }

  static inline std::optional<os::ScratchFolder> home;
  static inline std::optional<Service> sshd;
  os::ScratchFolder folder;
};

}  // namespace warpmeter::test
