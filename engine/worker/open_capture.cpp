#include "worker/open_capture.hpp"

#include <algorithm>

#include "capture/cubin.hpp"
#include "compile/names.hpp"
#include "text/strings.hpp"

namespace warpmeter::worker {

OpenCapture::OpenCapture(std::filesystem::path folder, Capture capture, std::vector<TextFile> files,
                         const compile::ModuleCache& compiler)
    : folder_(std::move(folder)), capture_(std::move(capture)), files_(std::move(files)), compiler_(&compiler) {
  if (!capture_.build_folder.empty()) {
    places_ = compile::SourceMap(capture_.build_folder, files_);
  } else if (files_.empty() || files_ == capture_.sources) {
    files_ = capture_.sources;
    std::map<std::string, std::uint32_t> indices;
    for (std::uint32_t i = 0; i < std::min(files_.size(), capture_.source_paths.size()); ++i)
      indices[capture_.source_paths[i]] = i;
    places_ = compile::SourceMap(std::move(indices));
  }
  for (const BuiltSource& built : capture_.built) add_built(built);
}

std::shared_ptr<CodeObject> OpenCapture::object_of(os::PageId cubin) {
  std::shared_ptr<CodeObject>& object = objects_[cubin];
  if (!object) object = std::make_shared<CodeObject>(CodeObject{pages_.blob(cubin)});
  return object;
}

void OpenCapture::add_built(const BuiltSource& built) {
  const std::string debug_cubin = pages_.blob(built.debug_cubin);
  compile::Translation translation{"nvcc", pages_.blob(built.log), pages_.blob(built.ptx), debug_cubin, {}, places_};
  // The cubin that ran is the one that the driver was handed, which linking may have changed.
  const auto ran = std::ranges::find_if(capture_.launches, [&](const CapturedLaunch& launch) {
    return launch.refusal.empty() && !contains(launch.symbol, "3cub") && !contains(launch.symbol, "6thrust") &&
           contains(translation.ptx, ".entry " + launch.symbol + "(");
  });
  const os::PageId cubin = ran == capture_.launches.end() ? 0 : ran->cubin;
  if (cubin != 0) translation.cubin = object_of(cubin)->cubin;
  const auto module = std::make_shared<const compile::Module>(
      compiler_->toolkit(), compile::Unit{files_, built.source, parse_flags(capture_.flags), built.arch},
      std::move(translation), compiler_->scratch());
  const compile::Signatures signatures = compile::read_signatures(debug_cubin);
  const std::vector<std::string> symbols = module->own_kernels();
  for (const std::string& symbol : symbols) {
    std::optional<Code> code = module->code_of(symbol, signatures);
    if (!code) continue;
    const std::string name = compile::short_name(symbol);
    const bool overloaded = compile::symbols_named(name, symbols).size() > 1;
    const CodePtr shared = std::make_shared<const Code>(std::move(*code));
    kernels_[symbol] = {overloaded ? replaced(demangled(symbol), "void ", "") : name, built.source, capture_.arch,
                        shared};
    if (cubin == 0) continue;
    object_of(cubin)->kernels[symbol] = shared;
    codes_[{cubin, symbol}] = {object_of(cubin), shared, module};
  }
}

LaunchCode OpenCapture::code_of(const CapturedLaunch& launch, const std::string& arch) {
  LaunchCode& known = codes_[{launch.cubin, launch.symbol}];
  if (known.code) return known;
  Code code{.arch = arch,
            .compiler = "the program's own",
            .symbol = launch.symbol,
            .registers = launch.registers,
            .stack_bytes = launch.stack_bytes,
            .shared_bytes = launch.static_shared_bytes};
  if (!launch.refusal.empty()) return {.code = std::make_shared<const Code>(std::move(code))};
  const std::shared_ptr<CodeObject> object = object_of(launch.cubin);
  return known = {object, std::make_shared<const Code>(std::move(code)),
                  std::make_shared<const compile::Module>(
                      compiler_->toolkit(), compile::Unit{.arch = arch},
                      compile::Translation{.cubin = object->cubin, .sources = places_}, compiler_->scratch(),
                      capture::functions_reached(object->cubin, launch.symbol))};
}

}  // namespace warpmeter::worker
