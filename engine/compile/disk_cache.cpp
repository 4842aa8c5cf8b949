#include "compile/disk_cache.hpp"

#include <fmt/core.h>

#include <mutex>

#include "model/version.hpp"
#include "os/content_store.hpp"
#include "os/errors.hpp"
#include "source/includes.hpp"
#include "text/strings.hpp"

namespace warpmeter::compile {
namespace {

namespace fs = std::filesystem;
using Parts = std::vector<std::string>;

std::string packed(const Parts& parts) {
  std::string bytes;
  for (const std::string& part : parts) bytes += fmt::format("{}:{}", part.size(), part);
  return bytes;
}

Parts unpacked(std::string_view bytes) {
  Parts parts;
  while (!bytes.empty()) {
    const std::size_t size = take_number(bytes);
    parts.emplace_back(bytes.substr(1, size));
    bytes.remove_prefix(1 + size);
  }
  return parts;
}

std::string stamp_of(const fs::path& program) {
  std::error_code error;
  return fmt::format("{} {} {}", fs::canonical(program, error).string(), fs::file_size(program, error),
                     fs::last_write_time(program, error).time_since_epoch().count());
}

/// The host compiler's own headers change with it.
Parts compilers_of(const Toolkit& toolkit) {
  Parts parts{std::string(program_version())};
  for (const auto& program : {toolkit.nvrtc, toolkit.nvcc, toolkit.ptxas, os::find_on_path("gcc")})
    parts.push_back(program ? stamp_of(*program) : "");
  for (const char* name : {"NVCC_CCBIN", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"})
    parts.push_back(os::environment(name).value_or(""));
  return parts;
}

Parts headers_of(const Toolkit& toolkit, const Unit& unit, const fs::path& scratch) {
  const os::ScratchFolder folder(scratch);
  const SourceMap sources = place_sources(unit, folder);
  CompileRoot root{unit.source, unit.flags.include_folders, joined(unit.flags.directives, "\n")};
  for (const fs::path& each : toolkit.include_folders) root.include_folders.push_back(each.string());
  const std::string others = fmt::format("{}:{}:/usr/local/include:/usr/include", os::environment("CPATH").value_or(""),
                                         os::environment("CPLUS_INCLUDE_PATH").value_or(""));
  for (const std::string_view each : split(others, ':')) {
    if (each.starts_with('/')) root.include_folders.emplace_back(each);
  }
  Parts parts;
  for (const fs::path& header : headers_on_disk(sources.place("."), root)) {
    if (header.lexically_normal().string().starts_with(folder.path().string()) || os::is_special(header)) continue;
    parts.push_back(header.string() + os::digest_of_file(header));
  }
  return parts;
}

std::string key_of(const Toolkit& toolkit, const Unit& unit, const fs::path& scratch) {
  const Flags& flags = unit.flags;
  Parts files;
  for (const TextFile& file : unit.files) files.insert(files.end(), {file.path, file.text});
  return os::digest_of(packed({packed(files), unit.source, unit.arch, unit.ptx_arch, packed(unit.instantiations),
                               packed(flags.directives), packed(flags.include_folders), packed(flags.language),
                               packed(flags.codegen), fmt::format("{} {}", flags.debug, unit.signatures_only),
                               packed(compilers_of(toolkit)), packed(headers_of(toolkit, unit, scratch))}));
}

/// An entry starts with the digest of the rest.
std::optional<Translation> recall(const os::ContentStore& store, const std::string& key, const Unit& unit) try {
  const std::optional<fs::path> path = store.find(key);
  const std::string entry = path ? os::read_file(*path) : "";
  const std::string_view body = after(entry, "\n");
  if (until(entry, "\n") != os::digest_of(body)) return std::nullopt;
  const Parts parts = unpacked(body);
  // Its PTX and its cubin name the folder in which it was compiled.
  return Translation{parts.at(0), parts.at(1),           parts.at(2),
                     parts.at(3), unpacked(parts.at(4)), SourceMap(parts.at(5), unit.files),
                     parts.at(6)};
} catch (const InputError&) {
  return std::nullopt;
}

void keep(const os::ContentStore& store, const std::string& key, const Translation& made) try {
  static std::once_flag trimmed_once;
  std::call_once(trimmed_once, [&] { store.trim(1024 * os::mebibyte); });
  const std::string body = packed({made.compiler, made.log, made.ptx, made.cubin, packed(made.instances),
                                   made.sources.folder().string(), made.arch});
  store.put(key, os::digest_of(body) + "\n" + body);
} catch (const InputError&) {
  return;
}

}  // namespace

Translation translate_or_recall(const Toolkit& toolkit, const Unit& unit, const fs::path& scratch) {
  const os::ContentStore store(os::ContentStore::usual_folder().replace_filename("compiled"));
  const std::string key = key_of(toolkit, unit, scratch);
  if (std::optional<Translation> known = recall(store, key, unit)) return std::move(*known);
  Translation made = translate(toolkit, unit, scratch);
  if (made.ok()) keep(store, key, made);
  return made;
}

}  // namespace warpmeter::compile
