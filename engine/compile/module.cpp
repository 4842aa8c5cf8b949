#include "compile/module.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compile/build_log.hpp"
#include "compile/core_slot.hpp"
#include "compile/disk_cache.hpp"
#include "compile/names.hpp"
#include "os/errors.hpp"
#include "os/files.hpp"
#include "os/futures.hpp"
#include "os/process.hpp"
#include "os/trace.hpp"
#include "text/strings.hpp"

namespace warpmeter::compile {

Module::Module(const Toolkit& toolkit, const Unit& unit, const std::filesystem::path& scratch)
    : Module(toolkit, unit, (unit.kept_on_disk ? translate_or_recall : translate)(toolkit, unit, scratch), scratch) {}

Module::Module(const Toolkit& toolkit, Unit unit, Translation translation, std::filesystem::path scratch,
               std::vector<std::uint32_t> listed)
    : unit_(std::move(unit)),
      ptxas_(toolkit.ptxas),
      nvdisasm_(toolkit.nvdisasm),
      scratch_(std::move(scratch)),
      translation_(std::move(translation)),
      listed_(std::move(listed)) {
  if (!ok()) return;
  if (!translation_.arch.empty()) unit_.arch = translation_.arch;
  functions_ =
      ptx::functions_of(ptx::parse(translation_.ptx), std::bind_front(&SourceMap::locate, &translation_.sources));
  if (unit_.flags.debug) signatures_ = read_signatures(translation_.cubin);
}

std::vector<std::string> Module::own_kernels() const {
  std::vector<const ptx::Function*> kernels;
  for (const ptx::Function& function : functions_) {
    if (function.kernel && function.defined.line != 0) kernels.push_back(&function);
  }
  std::ranges::stable_sort(kernels, {}, &ptx::Function::defined);
  std::vector<std::string> symbols;
  symbols.reserve(kernels.size());
  for (const ptx::Function* kernel : kernels) symbols.push_back(kernel->symbol);
  return symbols;
}

std::vector<std::string> Module::kernels_named(const std::string& name) const {
  std::vector<std::string> kernels;
  for (const ptx::Function& function : functions_) {
    if (function.kernel) kernels.push_back(function.symbol);
  }
  const auto instance = std::ranges::find(unit_.instantiations, name);
  if (instance == unit_.instantiations.end()) return symbols_named(name, kernels);
  const auto index = static_cast<std::size_t>(instance - unit_.instantiations.begin());
  return symbols_named(translation_.instances.at(index), kernels);
}

std::optional<Code> Module::code_of(const std::string& symbol, const Signatures& signatures) const {
  const auto parameters = signatures.functions.find(demangled(symbol));
  if (parameters == signatures.functions.end()) return std::nullopt;
  Code code{.arch = unit_.ptx_arch.empty() ? unit_.arch : fmt::format("{} from {}", unit_.arch, unit_.ptx_arch),
            .compiler = translation_.compiler,
            .symbol = symbol,
            .parameters = parameters->second};
  read_resources(translation_.log, code);
  std::set<std::string_view> used;
  for (const ptx::Function* function : ptx::reached_from(symbol, functions_)) {
    code.ptx.insert(code.ptx.end(), function->lines.begin(), function->lines.end());
    used.insert(function->names.begin(), function->names.end());
  }
  for (Symbol variable : signatures.symbols) {
    // The linkage name of one in an unnamed namespace differs from one compile to the next.
    const auto own = std::ranges::find_if(used, [&](std::string_view name) {
      return name == variable.linkage_name ||
             (contains(name, "_GLOBAL__N_") && demangled(std::string(name)) == demangled(variable.linkage_name));
    });
    if (own == used.end()) continue;
    variable.linkage_name = *own;
    code.symbols.push_back(std::move(variable));
  }
  return code;
}

std::shared_future<Disassembly> Module::disassembly() const {
  std::call_once(started_, [this] { disassembly_ = std::async(std::launch::async, &Module::disassemble, this); });
  return disassembly_;
}

std::string Module::assemble(const RewrittenPtx& rewritten) const {
  if (!ptxas_) throw SetupError("Instrumenting its PTX needs ptxas, which was not found. " + toolkit_remedy());
  const CoreSlot slot;
  const os::Span span("ptxas");
  return rewritten_cubin(*ptxas_, unit_, rewritten, scratch_);
}

Disassembly Module::disassemble() const {
  const CoreSlot slot;
  const os::Span span("nvdisasm");
  if (!nvdisasm_) return {.missing = "nvdisasm was not found. " + toolkit_remedy()};
  try {
    const os::ScratchFolder folder(scratch_);
    const auto cubin = folder.put("unit.cubin", translation_.cubin);
    os::Command command{.arguments = {nvdisasm_->string(), "-c", "-gi", cubin.string()}};
    std::vector<std::string> indices(listed_.size());
    std::ranges::transform(listed_, indices.begin(), [](std::uint32_t index) { return std::to_string(index); });
    if (!indices.empty()) command.arguments.insert(command.arguments.end(), {"-fun", joined(indices, ",")});
    const os::Finished finished = os::run(command, std::chrono::minutes(2));
    if (finished.exit.ok()) return {.listing = parse_sass(finished.output, translation_.sources)};
    return {.missing = fmt::format("nvdisasm {} ({}). It must be as new as the compiler.", finished.exit.describe(),
                                   first_error(finished.output))};
  } catch (const SetupError& error) {
    return {.missing = error.what()};
  }
}

std::shared_future<ModulePtr> ModuleCache::get(const Unit& unit) {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find_if(recent_, [&](const auto& entry) { return entry.first == unit; });
  if (found != recent_.end()) {
    recent_.splice(recent_.begin(), recent_, found);
  } else {
    recent_.emplace_front(unit, std::async(std::launch::async, [this, unit] {
                            const CoreSlot slot;
                            return std::make_shared<const Module>(toolkit_, unit, scratch_);
                          }));
  }
  return recent_.front().second;
}

void ModuleCache::trim() {
  // Two rounds of a tuner, each with its debug twins.
  constexpr std::size_t kept = 96;
  const std::scoped_lock lock(mutex_);
  recent_.remove_if([](const auto& entry) {
    return os::is_ready(entry.second) && (os::has_thrown(entry.second) || !entry.second.get()->ok());
  });
  while (recent_.size() > kept) recent_.pop_back();
}

}  // namespace warpmeter::compile
