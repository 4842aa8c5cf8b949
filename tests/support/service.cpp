#include "support/service.hpp"

#include <fmt/core.h>

#include <thread>

namespace warpmeter::test {

using namespace std::chrono_literals;

Service::Service(const std::string& kind, const os::ScratchFolder& folder)
    : script_({.arguments = {WARPMETER_TEST_DATA "/../remote/serve.sh", kind, folder.path().string()}}) {
  const std::string line = os::LineReader(script_.output()).next(5min).value_or("It said nothing.");
  if (line.starts_with("skip: ")) missing_ = line;
  if (missing_.empty() && line != "ready") throw std::runtime_error(kind + " did not start. " + line);
}

Service::~Service() {
  script_.input().close();
  script_.wait(2min);
}

bool comes_true(const std::function<bool()>& condition) {
  for (const auto deadline = std::chrono::steady_clock::now() + 1min; std::chrono::steady_clock::now() < deadline;) {
    if (condition()) return true;
    std::this_thread::sleep_for(50ms);
  }
  return false;
}

std::string put_script(const os::ScratchFolder& folder, const std::string& name, const std::string& body) {
  const std::filesystem::path path = folder.put(name, "#!/bin/sh\n" + body + "\n");
  std::filesystem::permissions(path, std::filesystem::perms::owner_all);
  return path.string();
}

std::string endless_source() {
  std::string source = "#define M0\n";
  for (int i = 1; i <= 50; ++i) source += fmt::format("#define M{0} M{1} M{1}\n", i, i - 1);
  return source + "M50 __global__ void k() {}\n";
}

}  // namespace warpmeter::test
