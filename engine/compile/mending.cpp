#include "compile/mending.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "compile/libraries.hpp"
#include "source/declarations.hpp"
#include "source/host_code.hpp"
#include "source/missing_parts.hpp"
#include "source/outline.hpp"
#include "text/strings.hpp"

namespace warpmeter::compile {
namespace {

struct StandardHeader {
  std::string_view name;
  std::string_view declares;
};

constexpr std::array standard_headers{
    StandardHeader{"cstdint",
                   "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t intptr_t uintptr_t INT32_MAX "
                   "INT32_MIN UINT32_MAX INT64_MAX UINT64_MAX SIZE_MAX"},
    StandardHeader{"cfloat", "FLT_MAX FLT_MIN FLT_EPSILON DBL_MAX DBL_MIN DBL_EPSILON"},
    StandardHeader{"cstdio", "printf fprintf snprintf sprintf puts stderr stdout FILE"},
    StandardHeader{"cassert", "assert"},
    StandardHeader{"limits", "numeric_limits"},
    StandardHeader{"type_traits", "is_same is_same_v enable_if enable_if_t conditional conditional_t"},
    StandardHeader{"algorithm", "sort fill max_element min_element generate copy"},
    StandardHeader{"vector", "vector"},
    StandardHeader{"string", "string to_string stoi"},
    StandardHeader{"iostream", "cout cerr endl"},
    StandardHeader{"stdexcept", "runtime_error invalid_argument"},
    StandardHeader{"functional", "function"},
    StandardHeader{"cuda_fp16.h", "half half2 __half __half2 __float2half __half2float"},
    StandardHeader{"cuda_bf16.h", "__nv_bfloat16 __nv_bfloat162 nv_bfloat16 nv_bfloat162 __float2bfloat16"},
    StandardHeader{"cuda_fp8.h", "__nv_fp8_e4m3 __nv_fp8_e5m2 __nv_fp8_storage_t"},
    StandardHeader{"math_constants.h", "CUDART_INF_F CUDART_INF CUDART_PI_F CUDART_PI CUDART_NAN_F"},
    StandardHeader{"cuComplex.h", "cuComplex cuFloatComplex cuDoubleComplex"},
    StandardHeader{"cuda.h", "CUtensorMap"},
    StandardHeader{"cuda_pipeline.h", "__pipeline_memcpy_async __pipeline_commit"},
    StandardHeader{"mma.h", "nvcuda wmma"},
    StandardHeader{"cooperative_groups.h", "cooperative_groups"},
    StandardHeader{"cub/cub.cuh", "cub"},
    StandardHeader{"curand_kernel.h", "curandState curandState_t curandStatePhilox4_32_10_t"}};

/// An error of the CUDA front end in one of the unit's files.
struct SourceError {
  std::size_t file = 0;
  std::uint32_t line = 0;
  std::string_view message;
};

std::vector<SourceError> errors_in(std::string_view log, const Unit& unit) {
  std::vector<SourceError> errors;
  for (const std::string_view line : split(log, '\n')) {
    const std::size_t end = line.find("): error");
    const std::size_t start = line.rfind('(', end);
    if (end == std::string_view::npos || start == std::string_view::npos) continue;
    const auto file = std::ranges::find(unit.files, bundle_path(std::string(line.substr(0, start))), &TextFile::path);
    if (file == unit.files.end()) continue;
    errors.push_back({static_cast<std::size_t>(file - unit.files.begin()), leading_number(line.substr(start + 1)),
                      line.substr(end)});
  }
  return errors;
}

/// The names that it may be about. The message does not name a namespace that is missing.
std::string unknown_names(const SourceError& error, const Unit& unit) {
  if (contains(error.message, "has no member")) return std::string(until(after(error.message, "member \""), "\""));
  if (contains(error.message, "is undefined")) return std::string(until(after(error.message, "\""), "\""));
  const std::vector<std::string_view> lines = split(unit.files[error.file].text, '\n');
  if (!contains(error.message, "namespace name") || error.line == 0 || error.line > lines.size()) return {};
  return std::string(lines[error.line - 1]);
}

bool supply_headers(std::string_view log, Unit& unit) {
  std::string names;
  for (const SourceError& error : errors_in(log, unit)) names += unknown_names(error, unit) + "\n";
  const std::vector<Token> tokens = code_tokens(names);
  std::vector<std::string>& directives = unit.flags.directives;
  const std::size_t before = directives.size();
  for (const StandardHeader& header : standard_headers) {
    const std::string line = fmt::format("#include <{}>", header.name);
    // It comes before any -DN=8, which could break it.
    if (has_token(tokens, header.declares) && std::ranges::count(directives, line) == 0)
      directives.insert(directives.begin(), line);
  }
  return directives.size() > before;
}

/// Since CUDA 12.9, NVTX's headers are only in a folder of their own.
bool supply_nvtx(const Toolkit& toolkit, std::string_view header, Unit& unit) {
  if (!header.starts_with("nvToolsExt")) return false;
  for (const std::filesystem::path& folder : toolkit.include_folders) {
    if (std::error_code error; !std::filesystem::exists(folder / "nvtx3" / header, error)) continue;
    unit.flags.include_folders.push_back((folder / "nvtx3").string());
    return true;
  }
  return false;
}

bool has_specific_arch(const Unit& unit) {
  return unit.ptx_arch.empty() && leading_number(after(unit.arch, "_")) >= 90 && !unit.arch.ends_with('a') &&
         !unit.arch.ends_with('f');
}

}  // namespace

Unit with_needed_arch(Unit unit) {
  const auto needs_it = [](const TextFile& file) {
    return std::ranges::any_of(
        split("wgmma. setmaxnreg. tcgen05. __CUDA_ARCH_FEAT_SM arch::Sm90 arch::Sm1 SM90_64x", ' '),
        [&](std::string_view sign) { return contains(file.text, sign); });
  };
  if (has_specific_arch(unit) && std::ranges::any_of(unit.files, needs_it)) unit.arch += 'a';
  return unit;
}

bool supply_what_lacks(const Toolkit& toolkit, std::string_view log, Unit& unit) {
  if (has_specific_arch(unit) && (contains(log, "not supported on .target") || contains(log, unit.arch + "a"))) {
    unit.arch += 'a';
    return true;
  }
  return supply_nvtx(toolkit, missing_header(log), unit) || supply_headers(log, unit);
}

std::string drop_what_blocks(const Toolkit& toolkit, std::string_view log, Unit& unit) {
  const SourceOutline outline = outline_of(unit.files);
  // The worker fetches such a library, and compiles again.
  if ((outline.kernels.empty() && outline.templates.empty()) || lacking_library(toolkit, log)) return {};
  if (const std::string_view header = missing_header(log); !header.empty()) {
    if (is_binding_header(header) && drop_bindings(unit.files)) return std::string(python_binding);
    return drop_include(unit.files, header) ? fmt::format("{}{}", header, absent_header_mark) : "";
  }
  const std::vector<SourceError> errors = errors_in(log, unit);
  if (errors.empty()) return {};
  // Errors after one in device code may be its echoes, and that one blocks the kernels anyway.
  const SourceError& first = errors.front();
  if (TextFile copy = unit.files[first.file]; !drop_host_code_at(unit.files, copy, {first.line})) return {};
  std::vector<std::set<std::uint32_t>> lines(unit.files.size());
  for (const SourceError& error : errors) lines[error.file].insert(error.line);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (!lines[i].empty()) drop_host_code_at(unit.files, unit.files[i], lines[i]);
  }
  return fmt::format("host code that does not compile ({}({}{})", unit.files[first.file].path, first.line,
                     first.message);
}

}  // namespace warpmeter::compile
