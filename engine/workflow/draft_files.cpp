#include "workflow/draft_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <span>

#include "formats/bundle_file.hpp"
#include "formats/experiment_file.hpp"
#include "os/files.hpp"
#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace warpmeter::workflow {
namespace {

namespace fs = std::filesystem;

struct Write {
  DraftFile* file;
  fs::path target;
  std::string bytes;
};

bool holds(const fs::path& path, const std::string& text) {
  try {
    std::error_code error;
    return fs::is_regular_file(path, error) && read_text_file(path) == text;
  } catch (const InputError&) {
    return false;
  }
}

/// A result file may come from anyone, and its sources may claim any path.
bool leaves_folder(const fs::path& path) {
  const fs::path normal = path.lexically_normal();
  return normal.is_absolute() || (!normal.empty() && *normal.begin() == "..");
}

std::optional<std::string> objection(const Write& write, bool in_place) {
  const DraftFile& file = *write.file;
  const bool owned = in_place && file.backing != Backing::none;
  const std::string name = write.target.lexically_normal().string();
  if (!is_taken(write.target)) {
    if (owned || !leaves_folder(file.path)) return std::nullopt;
    return fmt::format("{} would be made outside the chosen folder.", name);
  }
  if (!owned) return fmt::format("{} exists, and would be replaced.", name);
  if (holds(write.target, file.base)) return std::nullopt;
  return fmt::format("{} was changed by another program, and would be replaced.", name);
}

void ask_consent(const std::vector<Write>& writes, bool in_place) {
  std::vector<std::string> objections;
  for (const Write& write : writes) {
    if (auto text = objection(write, in_place)) objections.push_back(std::move(*text));
  }
  if (!objections.empty()) throw NeedsConsent(joined(objections, "\n") + "\nAllow that, or save in another folder.");
}

/// A source that came with a result has no bytes of its own, and takes those of the original that it replaces.
std::string bytes_to_write(const Write& write) {
  const DraftFile& file = *write.file;
  const bool replaces_original = file.bytes.empty() && holds(write.target, file.base);
  return encode_edit(replaces_original ? bytes_on_disk(write.target) : file.bytes, file.text, file.path);
}

void mark_saved(DraftFile& file) {
  file.base = file.text;
  file.backing = Backing::file;
}

}  // namespace

fs::path location_of(const fs::path& path) {
  std::error_code error;
  const fs::path absolute = fs::absolute(path, error);
  const fs::path folder = fs::weakly_canonical(absolute.parent_path(), error);
  return error ? absolute : folder / path.filename();
}

fs::path toml_beside(const fs::path& source) { return fs::path(source).replace_extension(".toml"); }

bool is_taken(const fs::path& path) {
  std::error_code error;
  return fs::exists(fs::symlink_status(path, error));
}

std::string bytes_on_disk(const fs::path& path) try {
  return os::is_special(path) ? std::string() : read_text_bytes(path);
} catch (const InputError&) {
  return {};
}

DraftFiles DraftFiles::copy_of(const Bundle& bundle) {
  DraftFiles draft{.files = {{bundle.toml.path, bundle.toml.text, bundle.toml.text}}};
  for (const TextFile& source : bundle.sources) draft.files.push_back({source.path, source.text, source.text});
  return draft;
}

DraftFiles DraftFiles::read(const fs::path& path) {
  const bool is_toml = os::extension_of(path) == ".toml";
  const TextFile toml = is_toml ? TextFile{path.filename().string(), read_text_file(path)} : load_bundle(path).toml;
  return {
      location_of(path),
      {{toml.path, toml.text, toml.text, is_toml ? Backing::file : Backing::none, is_toml ? bytes_on_disk(path) : ""}}};
}

const DraftFile* DraftFiles::find(const std::string& path) const {
  const auto found = std::ranges::find(files, path, &DraftFile::path);
  return found == files.end() ? nullptr : &*found;
}

DraftFile* DraftFiles::find(const std::string& path) {
  const auto found = std::ranges::find(files, path, &DraftFile::path);
  return found == files.end() ? nullptr : &*found;
}

bool DraftFiles::modified() const { return std::ranges::any_of(files, &DraftFile::modified); }

fs::path DraftFiles::full_path(const DraftFile& file) const { return location.parent_path() / file.path; }

std::vector<TextFile> DraftFiles::sources() const {
  std::vector<TextFile> all;
  for (std::size_t i = 1; i < files.size(); ++i) all.push_back({files[i].path, files[i].text});
  return all;
}

bool DraftFiles::follow(const Bundle& bundle) {
  bool changed = 0 < std::erase_if(files, [&](const DraftFile& file) {
                   return file.path != bundle.toml.path && file.backing == Backing::file && !file.modified() &&
                          std::ranges::find(bundle.sources, file.path, &TextFile::path) == bundle.sources.end();
                 });
  for (const TextFile& source : bundle.sources) {
    if (find(source.path) != nullptr) continue;
    files.push_back(
        {source.path, source.text, source.text, Backing::file, bytes_on_disk(location.parent_path() / source.path)});
    changed = true;
  }
  return changed;
}

void write_draft(DraftFiles& draft, const fs::path& location, Overwrite overwrite) {
  const bool in_place = location == draft.location;
  const fs::path folder = location.parent_path();
  DraftFile& toml = draft.files.at(0);
  // A lone .cu gets a .toml only once there is something to say in it.
  const bool unsaved_capture =
      toml.backing == Backing::none && !parse_bundle({toml.path, toml.text}).parsed.capture.empty();
  const bool with_toml = os::extension_of(location) == ".toml" || toml.modified() || unsaved_capture;
  const fs::path toml_path = os::extension_of(location) == ".toml" ? location : folder / toml.path;

  // The .toml goes last, so that it never names a source that is not there yet.
  std::vector<Write> writes;
  for (DraftFile& source : std::span(draft.files).subspan(1)) writes.push_back({&source, folder / source.path});
  if (with_toml) writes.push_back({&toml, toml_path});
  std::erase_if(writes, [&](const Write& write) {
    const bool changed = write.file->modified() || (write.file == &toml && unsaved_capture);
    return (in_place && !changed) || holds(write.target, write.file->text);
  });
  if (overwrite == Overwrite::refuse) ask_consent(writes, in_place);

  for (Write& write : writes) write.bytes = bytes_to_write(write);
  for (const Write& write : writes) {
    os::refuse_special(write.target);
    std::error_code reported_by_the_check;
    fs::create_directories(write.target.parent_path(), reported_by_the_check);
    os::check_writable(write.target);
  }
  for (const Write& write : writes) {
    os::write_file(write.target, write.bytes);
    write.file->bytes = write.bytes;
    if (in_place) mark_saved(*write.file);
  }
  std::ranges::for_each(std::span(draft.files).subspan(with_toml ? 0 : 1), mark_saved);
  if (with_toml) {
    draft.location = toml_path;
    toml.path = toml_path.filename().string();
  }
}

}  // namespace warpmeter::workflow
