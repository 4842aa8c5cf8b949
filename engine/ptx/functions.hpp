#pragma once

#include <functional>
#include <optional>
#include <set>

#include "ptx/syntax.hpp"

/// What a module defines: its functions, each with its listing and its basic blocks, and its variables.
namespace warpmeter::ptx {

/// An instruction's place, as indices into the module's statements and into Function::lines.
struct Place {
  std::size_t statement = 0;
  std::size_t line = 0;
};

/// Instructions that a warp runs together, with the same lanes.
using Block = std::vector<Place>;

struct Function {
  std::string symbol;
  bool kernel = false;
  std::size_t opening = 0;     ///< The statement that opens its body.
  SourceLine defined;          ///< Line 0 for a function from a header that is not the user's.
  std::vector<PtxLine> lines;  ///< Without comments, line directives and the debugger's labels.
  std::vector<Block> blocks;
  std::set<std::string, std::less<>> names;  ///< Among them, the functions and variables that it uses.
};

/// The user's line for a path and a line of the compiler's; nothing for a file that is not the user's.
using Locate = std::function<std::optional<SourceLine>(std::string_view path, std::uint32_t line)>;

/// In the module's order. Without `locate`, no line has a source.
std::vector<Function> functions_of(const Statements& module, const Locate& locate = {});

/// The kernel of that symbol, which `all` must hold, then every function that it calls.
std::vector<const Function*> reached_from(const std::string& kernel, const std::vector<Function>& all);

/// The linkage names of the variables in global and constant memory.
std::vector<std::string> variables_of(const Statements& module);

/// Adds a device variable of that many 64-bit words, which start as zeros.
void declare_words(Statements& module, std::string_view name, std::size_t words);

/// Empties the functions of a -G build. The compiler's labels stay, since the DWARF refers to them.
void strip_instructions(Statements& module);

}  // namespace warpmeter::ptx
