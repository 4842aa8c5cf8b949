#pragma once

#include <filesystem>

#include "compile/module.hpp"
#include "lineup/replay_plan.hpp"

namespace warpmeter::worker {

/// The code of one of a variant's launches.
struct LaunchCode {
  std::shared_ptr<const CodeObject> object;
  CodePtr code;               ///< Without the SASS.
  compile::ModulePtr module;  ///< For its SASS, and for counting its PTX. May be null.
};

/// A capture with its machine code, and what is known of that from the program's source.
class OpenCapture {
 public:
  /// Lines of code refer to `files`, the experiment's sources. Throws InputError.
  OpenCapture(std::filesystem::path folder, Capture capture, std::vector<TextFile> files,
              const compile::ModuleCache& compiler);

  [[nodiscard]] Capture& capture() { return capture_; }
  [[nodiscard]] const Capture& capture() const { return capture_; }
  [[nodiscard]] const os::PageReader& pages() const { return pages_; }
  [[nodiscard]] const lineup::OwnKernels& kernels() const { return kernels_; }
  [[nodiscard]] lineup::ReplaySource source() const { return {folder_.string(), &pages_, &kernels_}; }
  /// The experiment's sources; where it has none, the files that the cubins' lines refer to.
  [[nodiscard]] const std::vector<TextFile>& files() const { return files_; }

  /// As the program ran it. Of a library's cubin, only this kernel is ever disassembled.
  LaunchCode code_of(const CapturedLaunch& launch, const std::string& arch);

 private:
  void add_built(const BuiltSource& built);
  std::shared_ptr<CodeObject> object_of(os::PageId cubin);

  std::filesystem::path folder_;
  Capture capture_;
  std::vector<TextFile> files_;
  const compile::ModuleCache* compiler_;
  os::PageReader pages_{folder_};
  compile::SourceMap places_;
  lineup::OwnKernels kernels_;
  std::map<os::PageId, std::shared_ptr<CodeObject>> objects_;
  std::map<std::pair<os::PageId, std::string>, LaunchCode> codes_;
};

}  // namespace warpmeter::worker
