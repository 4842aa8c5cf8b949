#include "model/lone_source.hpp"

#include <fmt/core.h>

#include "model/experiment_file.hpp"
#include "model/toml_values.hpp"

namespace warpmeter {

std::string lone_source_toml(const std::string& title, const std::string& source, std::span<const std::string> flags) {
  std::string text =
      fmt::format("format = {}\ntitle = {}\nsource = {}\n", experiment_format, toml_string(title), toml_string(source));
  if (flags.empty()) return text;
  return text +
         fmt::format("\n[[variant]]\nkernel = {}\nflags = {}\n", toml_string(any_kernel), toml_values::texts(flags));
}

}  // namespace warpmeter
