#include "forms/known_kernels.hpp"

#include <fmt/core.h>

#include <QRegularExpression>
#include <algorithm>

#include "guess/argument_guess.hpp"
#include "source/outline.hpp"

namespace warpmeter::gui {
namespace {

bool mentions(const std::vector<TextFile>& sources, const std::string& name) {
  const QRegularExpression word(R"(\b)" + QRegularExpression::escape(QString::fromStdString(name)) + R"(\b)");
  return std::ranges::any_of(sources, [&](const TextFile& f) { return QString::fromStdString(f.text).contains(word); });
}

bool has_param(const Setup& setup, const std::string& name) {
  return std::ranges::find(setup.params, name, &Param::name) != setup.params.end();
}

/// n; or else the least count that the kernel's buffers are given, so that none is too small; or else one a thread.
Expression size_for(const Setup& setup, const Code& code) {
  if (has_param(setup, "n")) return "n";
  Expression least;
  for (const Parameter& parameter : code.parameters) {
    for (const PointerField& pointer : parameter.pointers) {
      const auto arg = setup.args.find(parameter.name + pointer.path);
      const auto* buffer = arg == setup.args.end() ? nullptr : std::get_if<BufferSpec>(&arg->second.content);
      if (buffer == nullptr || !buffer->count || *buffer->count == least) continue;
      least = least.empty() ? *buffer->count : fmt::format("min({}, {})", least, *buffer->count);
    }
  }
  return least.empty() ? "thread_count" : least;
}

guess::Extents extents_for(const Setup& setup, const Code& code) {
  const Expression size = size_for(setup, code);
  // Only the launch tells how a size divides into sides. Without it a side is 1, which no buffer is too small for.
  const auto side = [&](const char* name, const char* threads) {
    if (has_param(setup, name)) return name;
    return size == "thread_count" ? threads : "1";
  };
  return {size,
          {side("width", "grid_x * block_x"), side("height", "grid_y * block_y"), side("depth", "grid_z * block_z")}};
}

class ArgumentCheck {
 public:
  void check(const Setup& setup, const Code& code) {
    const guess::Extents extents = extents_for(setup, code);
    for (std::size_t i = 0; i < code.parameters.size(); ++i) {
      check(setup, extents, code.parameters[i], std::to_string(i));
    }
  }

  std::vector<MissingArgument> take() { return std::move(missing_); }

 private:
  void check(const Setup& setup, const guess::Extents& extents, const Parameter& parameter,
             const std::string& position) {
    const auto given = [&](const std::string& path) {
      return setup.args.contains(parameter.name + path) || setup.args.contains(position + path);
    };
    for (const PointerField& pointer : parameter.pointers) {
      BufferSpec buffer = guess::guess_fill(parameter.name + pointer.path, pointer.pointee, {});
      buffer.count = extents.size;
      if (!given(pointer.path)) add({parameter.name + pointer.path, pointer.pointee.name + '*', {buffer}});
    }
    if (parameter.pointers.empty() && given("")) return;
    for (const warpmeter::Field& field : parameter.type.fields) {
      const std::string name = parameter.name + field.path;
      const Expression guess = guess::guess_number(guess::role_of(name, field.scalar), field.scalar, extents);
      const ValueSpec values(field.count, has_param(setup, name) ? name : guess);
      if (!given(field.path)) add({name, std::string(name_of(field.scalar)), {values}});
    }
  }

  void add(MissingArgument argument) {
    if (std::ranges::count(missing_, argument.name, &MissingArgument::name) == 0)
      missing_.push_back(std::move(argument));
  }

  std::vector<MissingArgument> missing_;
};

/// A kernel with a {NAME} is compiled under another name.
bool is_built_from(const Variant& built, const VariantSpec& spec) {
  return spec.kernel == built.kernel ||
         (contains(spec.kernel, "{") && built.key() == VariantKey{spec.group, spec.name});
}

}  // namespace

std::vector<VariantSpec> known_kernels(const std::vector<TextFile>& sources, const Result* result) {
  std::vector<VariantSpec> kernels;
  for (const Variant& built : result != nullptr ? std::span(result->variants) : std::span<const Variant>()) {
    // An overloaded kernel goes by its mangled symbol.
    const std::string name = built.kernel.starts_with("_Z") ? built.name : built.kernel;
    const bool current = sources == result->experiment.sources || mentions(sources, bare_name(name));
    if (built.code && current && std::ranges::count(kernels, built.kernel, &VariantSpec::kernel) == 0) {
      kernels.push_back({.name = name, .kernel = built.kernel});
    }
  }
  const SourceOutline outline = outline_of(sources);
  for (const std::string& name : outline.kernels) {
    const auto is_it = [&](const VariantSpec& known) { return bare_name(known.name) == name; };
    if (std::ranges::none_of(kernels, is_it)) kernels.push_back({.name = name, .kernel = name});
  }
  return kernels;
}

std::vector<MissingArgument> missing_arguments(const Experiment& experiment, std::optional<std::size_t> variant,
                                               const Result& result) {
  ArgumentCheck arguments;
  for (const Variant& built : result.variants) {
    if (!built.code) continue;
    if (experiment.variants.empty()) arguments.check(experiment.setup, *built.code);
    for (std::size_t i = 0; i < experiment.variants.size(); ++i) {
      const VariantSpec& spec = experiment.variants[i];
      // What a replayed launch does not state, it takes from its capture.
      if (!spec.replay.empty() || !is_built_from(built, spec) || variant.value_or(i) != i) continue;
      const Setup setup = setup_of(experiment, spec);
      if (bundle_path(setup.source) == bundle_path(built.source)) arguments.check(setup, *built.code);
    }
  }
  return arguments.take();
}

}  // namespace warpmeter::gui
