#include <fmt/core.h>

#include <exception>
#include <string_view>

#include "model/version.hpp"
#include "worker/server.hpp"

int main(int argc, char** argv) try {
  if (argc == 1) warpmeter::worker::serve();
  const std::string_view flag = argv[1];
  if (flag == warpmeter::worker::successor_flag && argc == 3) warpmeter::worker::serve_as_successor(argv[0], argv[2]);
  if (flag == "--nvrtc") {
    warpmeter::worker::serve_as_compiler();
    return 0;
  }
  fmt::print("warpmeter-worker {}\n", warpmeter::program_version());
  if (flag == "--version") return 0;
  fmt::print("Compiles and measures for warpmeter and warpmeter-cli, which start it. It takes no arguments.\n");
  return flag == "--help" || flag == "-h" ? 0 : 2;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  std::fputs("\n", stderr);
  return 3;
}
