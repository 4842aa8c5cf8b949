#include "formats/bundle_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/experiment_file.hpp"
#include "formats/toml_values.hpp"
#include "model/experiment.hpp"
#include "os/errors.hpp"
#include "os/files.hpp"
#include "source/includes.hpp"
#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace warpmeter {
namespace {

namespace fs = std::filesystem;

class SourceCollector {
 public:
  explicit SourceCollector(const FileSource& files) : files_(&files) {}

  /// Returns whether the source exists.
  bool add(const CompileRoot& root) {
    const std::optional<std::string> text = add_file(root.source);
    if (!text) return false;
    follow_all_includes(root, *text,
                        [this](const std::string& path, const Include& include) { return add_header(path, include); });
    return true;
  }

  std::vector<TextFile> take() { return std::move(found_); }

 private:
  std::optional<std::string> add_header(const std::string& path, const Include& include) {
    if (path.starts_with('/')) return std::nullopt;
    // Under a false condition the compiler never opens it, so it may be anything.
    if (include.conditional && !is_text(path)) return std::nullopt;
    return add_file(path);
  }

  [[nodiscard]] bool is_text(const std::string& path) const try {
    return (*files_)(path).has_value();
  } catch (const InputError&) {
    return false;
  }

  std::optional<std::string> add_file(const std::string& path) {
    constexpr std::size_t most_files = 1000;
    constexpr std::size_t most_bytes = 64 * os::mebibyte;
    if (const auto known = std::ranges::find(found_, path, &TextFile::path); known != found_.end()) return known->text;
    std::optional<std::string> text = (*files_)(path);
    if (!text) return std::nullopt;
    if (found_.size() >= most_files) {
      throw InputError(fmt::format(
          "The sources include more than {} local headers. Give a large library's folder as an absolute -I path.",
          most_files));
    }
    bytes_ += text->size();
    if (bytes_ > most_bytes) {
      throw InputError(fmt::format(
          "The sources and their local headers take more than {} MiB. Give a large library's folder as an absolute -I "
          "path.",
          most_bytes / os::mebibyte));
    }
    found_.push_back({path, *text});
    return text;
  }

  const FileSource* files_;
  std::vector<TextFile> found_;
  std::size_t bytes_ = 0;
};

}  // namespace

FileSource files_in(const fs::path& folder) {
  return [folder](const std::string& path) -> std::optional<std::string> {
    os::refuse_special(folder / path);
    std::error_code error;
    if (!fs::is_regular_file(folder / path, error)) return std::nullopt;
    return read_text_file(folder / path);
  };
}

Bundle gather_bundle(TextFile toml, const FileSource& files) {
  return with_sources(parse_bundle(std::move(toml)), files);
}

Bundle with_sources(Bundle bundle, const FileSource& files) {
  check_parsed(bundle);
  const Experiment& experiment = bundle.parsed;
  SourceCollector collector(files);
  const std::vector<CompileRoot> roots = compile_roots(experiment);
  const std::string shared = bundle_path(experiment.setup.source);
  // The experiment's own source comes first. It may be missing where every variant has another.
  if (!shared.empty() && shared != roots.front().source) collector.add({shared, {}});
  for (const CompileRoot& root : roots) {
    if (!root.source.empty() && !collector.add(root)) {
      throw InputError(fmt::format("{}: the source {} was not found. Its path counts from the folder of the .toml.",
                                   bundle.toml.path, in_quotes(root.source)));
    }
  }
  bundle.sources = collector.take();
  return bundle;
}

Bundle load_bundle(const fs::path& path) {
  const std::string name = path.filename().string();
  const std::string text = read_text_file(path);
  if (os::extension_of(path) == ".toml") return gather_bundle({name, text}, files_in(path.parent_path()));
  return gather_bundle(bare_toml(name), files_in(path.parent_path()));
}

TextFile bare_toml(const std::string& source, std::span<const std::string> flags, const std::string& arch,
                   const ProgramSpec& program) {
  return {fs::path(source).replace_extension(".toml").string(), lone_source_toml(source, source, flags, arch, program)};
}

std::string lone_source_toml(const std::string& title, const std::string& source, std::span<const std::string> flags,
                             const std::string& arch, const ProgramSpec& program) {
  std::string text = fmt::format("format = {}\ntitle = {}\nsource = {}\n", experiment_format, toml_string(title),
                                 toml_string(source)) +
                     toml_values::program(program);
  if (!flags.empty() || !arch.empty()) text += fmt::format("\n[[variant]]\nkernel = {}\n", toml_string(any_kernel));
  if (!flags.empty()) text += fmt::format("flags = {}\n", toml_values::texts(flags));
  if (!arch.empty()) text += fmt::format("arch = {}\n", toml_string(arch));
  return text;
}

std::vector<std::filesystem::path> input_paths(const Bundle& bundle, const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> paths{folder / bundle.toml.path};
  for (const TextFile& source : bundle.sources) paths.push_back(folder / source.path);
  if (bundle.problem) return paths;
  const Experiment& experiment = bundle.parsed;
  try {
    for (const ArgSpec* entry : buffer_entries(experiment)) {
      const auto& buffer = std::get<BufferSpec>(entry->content);
      if (buffer.fill == Fill::file) paths.push_back(folder / buffer.from);
    }
    for (const CompileRoot& root : compile_roots(experiment))
      std::ranges::move(headers_on_disk(folder, root), std::back_inserter(paths));
  } catch (const InputError&) {
    return paths;  // A result can be shown even where its flags or headers cannot be read.
  }
  return paths;
}

void check_spares_inputs(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs) {
  if (std::error_code error; !std::filesystem::is_regular_file(output, error)) return;
  const auto input = std::ranges::find_if(inputs, [&](const auto& each) { return os::same_file(each, output); });
  if (input == inputs.end()) return;
  throw InputError(fmt::format("Writing {} would replace the input {}. Choose another name for the output.",
                               output.string(), input->lexically_normal().string()));
}

}  // namespace warpmeter
