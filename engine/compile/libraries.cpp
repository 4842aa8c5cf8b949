#include "compile/libraries.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "os/content_store.hpp"
#include "os/errors.hpp"
#include "os/files.hpp"
#include "os/machine_lock.hpp"
#include "os/process.hpp"
#include "source/missing_parts.hpp"
#include "text/strings.hpp"

namespace warpmeter::compile {
namespace {

namespace fs = std::filesystem;

constexpr std::array fetchable{
    Library{"cuBLAS", "cublas", "cublas_v2.h", "cublas.h cublas_v2.h cublas_api.h cublasLt.h cublasXt.h", 500},
    Library{"cuRAND", "curand", "curand.h",
            "curand.h curand_kernel.h curand_normal.h curand_uniform.h curand_mtgp32.h curand_mtgp32_host.h "
            "curand_mtgp32_kernel.h curand_philox4x32_x.h",
            60},
    Library{"CCCL", "cccl", "thrust/version.h", "thrust/ cub/ cuda/ nv/", 3}};

std::string release_of(const Toolkit& toolkit) {
  return fmt::format("{}.{}", toolkit.version / 1000, toolkit.version % 1000 / 10);
}

fs::path fetched_folder(const Toolkit& toolkit, const Library& library) {
  return os::ContentStore::usual_folder().parent_path() / ("cuda-" + release_of(toolkit)) / library.extra;
}

bool holds_marker(const fs::path& include_folder, const Library& library) {
  std::error_code error;
  return fs::exists(include_folder / library.marker, error) ||
         fs::exists(include_folder / "cccl" / library.marker, error);
}

bool offers(const Library& library, std::string_view header) {
  return std::ranges::any_of(split(library.headers, ' '), [&](std::string_view name) {
    return name.ends_with('/') ? header.starts_with(name) : header == name;
  });
}

/// Unlike os::run it has no time limit, since pip gives up on a dead connection and the user can on a slow one.
os::Finished run_patiently(std::vector<std::string> arguments, const fs::path& folder,
                           const std::function<void()>& waiting) {
  os::Child child({.arguments = std::move(arguments), .environment = {"TMPDIR=" + folder.string()}});
  child.input().close();
  os::Finished finished;
  const std::chrono::milliseconds pause(10);
  while (!child.output().readable(pause) || child.output().read_some(finished.output)) waiting();
  while (!child.wait(pause)) waiting();
  finished.exit = child.kill();
  return finished;
}

/// Leaves the wheels unpacked in `work`/nvidia.
void download_wheels(const std::string& requirement, const fs::path& work, const std::function<void()>& waiting) {
  const auto succeeds = [&](std::vector<std::string> command) {
    return run_patiently(std::move(command), work, waiting).exit.ok();
  };
  std::string python = "python3";
  // Debian's Python has no pip of its own, but can put one into a virtual environment.
  if (!succeeds({python, "-m", "pip", "--version"})) {
    if (!succeeds({python, "-m", "venv", work / "venv"})) throw SetupError("python3 has neither pip nor venv");
    python = work / "venv/bin/python";
  }
  const os::Finished pip = run_patiently(
      {python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-input", "--no-compile",
       "--no-cache-dir", "--retries=1", "--only-binary=:all:", "--target", work, requirement},
      work, waiting);
  if (!pip.exit.ok()) throw SetupError(fmt::format("pip says: {}", split(trimmed(pip.output), '\n').back()));
}

void install_fetched(const Toolkit& toolkit, const Library& library, const std::function<void()>& waiting) {
  const fs::path folder = fetched_folder(toolkit, library);
  fs::create_directories(folder.parent_path());
  const os::MachineLock lock(folder.parent_path() / "lock", waiting);
  if (holds_marker(folder / "include", library)) return;
  // A worker that is killed leaves this behind, for the next fetch to remove.
  const fs::path partial = folder.parent_path() / "partial";
  fs::remove_all(partial);
  fs::create_directory(partial);
  const os::ScratchFolder work(partial);
  download_wheels(fmt::format("cuda-toolkit[{}]=={}.*", library.extra, release_of(toolkit)), work.path(), waiting);
  for (const fs::path& unpacked : fs::directory_iterator(work.path() / "nvidia")) {
    if (!holds_marker(unpacked / "include", library)) continue;
    fs::remove_all(folder);
    fs::rename(unpacked, folder);
    return;
  }
  throw SetupError(fmt::format("its wheel has no {}", library.marker));
}

}  // namespace

void add_fetched_folders(Toolkit& toolkit) {
  if (toolkit.version == 0) return;
  for (const Library& library : fetchable) {
    const fs::path folder = fetched_folder(toolkit, library);
    toolkit.include_folders.push_back(folder / "include");
    if (library.extra == "cccl") {
      toolkit.include_folders.push_back(folder / "include/cccl");
    } else {
      toolkit.library_folders.push_back(folder / "lib");
    }
  }
}

std::optional<Library> lacking_library(const Toolkit& toolkit, std::string_view log) {
  const auto* library =
      std::ranges::find_if(fetchable, [&](const Library& each) { return offers(each, missing_header(log)); });
  if (toolkit.version == 0 || library == fetchable.end() ||
      std::ranges::any_of(toolkit.include_folders, [&](const fs::path& each) { return holds_marker(each, *library); }))
    return std::nullopt;
  return *library;
}

std::string fetch_notice(const Toolkit& toolkit, const Library& library) {
  return fmt::format("Fetching {} (about {} MB), which the source needs, from NVIDIA's wheel on PyPI into {}",
                     library.name, library.megabytes, fetched_folder(toolkit, library).string());
}

void fetch_library(const Toolkit& toolkit, const Library& library, const std::function<void()>& waiting) try {
  install_fetched(toolkit, library, waiting);
} catch (const std::runtime_error& error) {
  throw SetupError(fmt::format(
      "{} for CUDA {} could not be fetched ({}). That takes python3, the network and room in the cache folder. Or "
      "install a CUDA Toolkit that has it, and set CUDA_HOME to its folder.",
      library.name, release_of(toolkit), error.what()));
}

}  // namespace warpmeter::compile
