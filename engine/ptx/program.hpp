#pragma once

#include <map>

#include "ptx/functions.hpp"
#include "ptx/operands.hpp"

namespace warpmeter::ptx {

/// An instruction of a Program.
struct Site {
  std::size_t statement = 0;
  std::size_t function = 0;
  std::size_t block = 0;  ///< Counted through the whole program.
  SourceLine source;
};

/// Some kernels of a module, and all its device functions, for the passes that rewrite them.
class Program {
 public:
  /// `functions` are those of that PTX, with their lines of source.
  Program(std::string_view ptx, std::vector<Function> functions, std::span<const std::string> kernels);

  [[nodiscard]] const Statements& module() const { return module_; }
  [[nodiscard]] const std::vector<Function>& functions() const { return functions_; }
  /// In the module's order, as are the instructions that ProbedPtx counts.
  [[nodiscard]] const std::vector<Site>& sites() const { return sites_; }
  [[nodiscard]] const Statement& at(std::size_t site) const { return module_[sites_[site].statement]; }

  /// The width of a register that this site names; 1 for a predicate, and 0 for whatever is no register.
  [[nodiscard]] unsigned bits_of(std::size_t site, std::string_view name) const;
  /// Whether the register is declared for its whole function, and not in a scope of inline assembly.
  [[nodiscard]] bool is_lasting(std::size_t site, std::string_view name) const;
  [[nodiscard]] Address address_at(std::size_t site) const;
  /// The site that a branch leads to.
  [[nodiscard]] std::optional<std::size_t> target_of(std::size_t site) const;

  /// Whether a result of this site goes, through registers or shared memory, into an address; or into the test that
  /// ends a loop.
  [[nodiscard]] bool feeds_an_address(std::size_t site) const;
  [[nodiscard]] bool steers_a_loop(std::size_t site) const;

  /// A copy in which each function starts with this code. Before it come the registers %wm_lane, %wm_block,
  /// %wm_thread and %wm_threads, which count through the grid, and %wm_zero, a 0 that the assembler cannot know.
  [[nodiscard]] Statements with_prologue(std::string_view code) const;

 private:
  struct Scope {
    std::map<std::string, unsigned, std::less<>> bits;  ///< By name; by the stem, of a numbered series.
    std::map<std::string, std::size_t, std::less<>> labels;
    std::set<std::string> addressing;
    std::set<std::string> steering;
  };

  void read_function(std::size_t index);
  void follow_uses(std::size_t first_site, Scope& scope) const;
  [[nodiscard]] bool has_result_in(std::size_t site, const std::set<std::string>& names) const;

  Statements module_;
  std::vector<Function> functions_;
  std::vector<Site> sites_;
  std::vector<Scope> scopes_;  ///< Beside the functions.
};

/// Code that puts the address, with its offset, into the 64-bit register `into`.
std::string address_into(std::string_view into, const Address& address);

}  // namespace warpmeter::ptx
