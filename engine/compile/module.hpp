#pragma once

#include <future>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "compile/ptxas.hpp"
#include "compile/sass.hpp"
#include "compile/signatures.hpp"
#include "compile/translation.hpp"

namespace warpmeter::compile {

struct Disassembly {
  Listing listing;
  std::optional<std::string> missing;  ///< Why there is no listing, with the remedy.
};

/// One compiled unit, with what can be read from it.
class Module {
 public:
  Module(const Toolkit& toolkit, const Unit& unit, const std::filesystem::path& scratch);
  /// Takes what another build made, with or without PTX. Only the functions at those indices of the cubin's symbol
  /// table are disassembled; all, if there are none.
  Module(const Toolkit& toolkit, Unit unit, Translation translation, std::filesystem::path scratch,
         std::vector<std::uint32_t> listed = {});

  [[nodiscard]] const Unit& unit() const { return unit_; }
  [[nodiscard]] const Translation& translation() const { return translation_; }
  [[nodiscard]] bool ok() const { return translation_.ok(); }

  /// The symbols of the kernels that the user's files define, in the order of the source.
  [[nodiscard]] std::vector<std::string> own_kernels() const;
  /// The symbols of the kernels that a name may mean.
  [[nodiscard]] std::vector<std::string> kernels_named(const std::string& name) const;

  /// A kernel's code, all but its SASS. `signatures` come from a debug build of the same source.
  /// Nothing where they lack the kernel.
  [[nodiscard]] std::optional<Code> code_of(const std::string& symbol, const Signatures& signatures) const;

  /// For a debug build.
  [[nodiscard]] const Signatures& signatures() const { return signatures_; }

  /// Starts nvdisasm at the first call. It takes most of a second on any input, so callers go on beside it.
  [[nodiscard]] std::shared_future<Disassembly> disassembly() const;

  /// Those of its PTX, with their lines of source.
  [[nodiscard]] const std::vector<ptx::Function>& functions() const { return functions_; }
  /// Throws SetupError.
  [[nodiscard]] std::string assemble(const RewrittenPtx& rewritten) const;

 private:
  [[nodiscard]] Disassembly disassemble() const;

  Unit unit_;
  std::optional<std::filesystem::path> ptxas_;
  std::optional<std::filesystem::path> nvdisasm_;
  std::filesystem::path scratch_;
  Translation translation_;
  std::vector<std::uint32_t> listed_;
  std::vector<ptx::Function> functions_;
  Signatures signatures_;
  mutable std::once_flag started_;
  mutable std::shared_future<Disassembly> disassembly_;
};

using ModulePtr = std::shared_ptr<const Module>;

/// Compiles each distinct unit once, several at a time, and keeps the recent ones. Safe to call from any thread.
class ModuleCache {
 public:
  ModuleCache(Toolkit toolkit, std::filesystem::path scratch)
      : toolkit_(std::move(toolkit)), scratch_(std::move(scratch)) {}

  [[nodiscard]] const Toolkit& toolkit() const { return toolkit_; }

  [[nodiscard]] const std::filesystem::path& scratch() const { return scratch_; }

  std::shared_future<ModulePtr> get(const Unit& unit);

  /// Forgets old modules, and failed ones, whose cause may pass.
  void trim();

 private:
  Toolkit toolkit_;
  std::filesystem::path scratch_;
  std::mutex mutex_;
  std::list<std::pair<Unit, std::shared_future<ModulePtr>>> recent_;
};

}  // namespace warpmeter::compile
