#pragma once

#include <optional>
#include <string>

#include "model/experiment.hpp"

namespace warpmeter::desktop {

/// What the desktop program's command line said.
struct Arguments {
  std::string target;
  ProgramSpec program;                ///< With a command: capture this, in place of opening a target.
  std::optional<std::string> figure;  ///< Set: export this file, and open no window.
  std::string chart = "all";
  std::string size = "slide";
  std::string theme = "light";
  std::optional<std::string> group;
  std::optional<std::string> baseline;
  std::string scale = "absolute";
  std::size_t point = 0;
  std::uint32_t line = 0;
  bool logarithmic = false;
  std::optional<std::string> handout;  ///< Set: write this PDF, and open no window.
  bool answers = false;
  bool present = false;
};

/// Nothing after printing help or the version. Throws InputError.
std::optional<Arguments> parse_arguments(int argc, char** argv);

/// Needs a QApplication. Throws InputError.
void export_figure(const Arguments& arguments);

/// Likewise. It warns of claims that the recording refutes.
void export_handout(const Arguments& arguments);

}  // namespace warpmeter::desktop
