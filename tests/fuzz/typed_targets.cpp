// The readers of what people type.
#include <algorithm>
#include <cmath>
#include <map>

#include "client/route.hpp"
#include "formats/bundle_file.hpp"
#include "formats/experiment_edit.hpp"
#include "fuzz/targets.hpp"
#include "lesson/course.hpp"
#include "lesson/page.hpp"
#include "library/library.hpp"
#include "plan/arguments.hpp"
#include "plan/extent.hpp"
#include "plan/sweep.hpp"
#include "source/flags.hpp"
#include "source/launch_sites.hpp"
#include "source/lexer.hpp"
#include "source/outline.hpp"
#include "source/repair.hpp"
#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace warpmeter::fuzz {
namespace {

const plan::Names names{{"n", 1000}, {"threads", 256}, {"sm_count", 132}};

/// A name that ends in a capital picks its type by that letter.
Scalar type_for(const std::string& name, const ArgSpec& arg) {
  const auto scalars = all_values<Scalar>();
  if (!name.empty() && name.back() >= 'A' && name.back() <= 'Z')
    return scalars.at((name.back() - 'A') % scalars.size());
  const auto* buffer = std::get_if<BufferSpec>(&arg.content);
  return buffer != nullptr && buffer->fill == Fill::indices ? Scalar::i32 : Scalar::f64;
}

Code kernel_taking(const Args& args) {
  Code code;
  for (const auto& [name, arg] : args) {
    const Scalar scalar = type_for(name, arg);
    const auto* values = std::get_if<ValueSpec>(&arg.content);
    const std::uint64_t count = values != nullptr ? values->size() : 1;
    const Layout layout{"T", count * size_of(scalar), {{.scalar = scalar, .count = count}}};
    code.parameters.push_back(values != nullptr ? Parameter{name, layout}
                                                : Parameter{name, {"T*", 8}, {{.pointee = layout}}});
  }
  return code;
}

void plan_variant(const Experiment& experiment, const VariantSpec& variant, const RunOptions& options) {
  plan::BufferPlanner buffers([](const BufferSpec&) { return plan::StoredContents{"stored", 4096}; });
  for (const VariantSpec& launch : launches_of(variant)) {
    const plan::Scope scope = plan::evaluate_shape(experiment, launch, options, 132);
    plan::plan_launch(experiment, launch, kernel_taking(setup_of(experiment, launch).args), scope, buffers);
  }
}

void make_edit(ExperimentEdit& edit, char letter, std::size_t index, const std::string& text) {
  const Owner owner = index < edit.experiment().variants.size() ? Owner(index) : std::nullopt;
  const Args& args = edit.own_setup(owner).args;
  const std::string some_arg = args.empty() ? "" : args.begin()->first;
  switch (letter) {
    case 'a': edit.set_title(text); break;
    case 'b': edit.set_description(replaced(text, "|", "\n")); break;
    case 'c': edit.set_launch(owner, LaunchKey::grid, text); break;
    case 'd': edit.set_param(owner, {text, {"1"}}); break;
    case 'e': edit.rename_param(owner, "n", text); break;
    case 'f': edit.remove_param(owner, text); break;
    case 'g': edit.set_arg(owner, text, {BufferSpec{.count = "n", .fill = Fill::ramp}}); break;
    case 'h': edit.set_arg(owner, text, {ValueSpec{"1", "n"}}); break;
    case 'i': edit.remove_arg(owner, text); break;
    case 'j': args.empty() ? void() : edit.rename_arg(owner, some_arg, text); break;
    case 'k': edit.add_variants(std::vector<VariantSpec>{{.name = text, .kernel = "k"}}); break;
    case 'l': edit.duplicate_variant(index); break;
    case 'm': edit.move_variant(index, 0); break;
    case 'n': edit.remove_variant(index); break;
    case 'o': edit.rename_variant(index, text); break;
    case 'p': edit.set_group(index, text); break;
    case 'q': edit.set_reference(index, true); break;
    case 'r': edit.set_trial(index, {"fp64", text}); break;
    default: edit.fix_launch(index);
  }
}

const lesson::Course& built_in_course(const std::string& name) {
  static std::map<std::string, lesson::Course> opened;
  if (!opened.contains(name)) opened.emplace(name, lesson::open_course(name));
  return opened.at(name);
}

}  // namespace

void read_expression(std::string_view input) {
  insist(std::isfinite(plan::evaluate(input, names, "n")), "a value is finite");
  insist(plan::evaluate_count(input, names, "n", 1) >= 1, "a count is no less than its least");
}

void read_sweep(std::string_view input) {
  const std::vector<Expression> values = plan::sweep_values(input, "block");
  insist(!values.empty(), "a sweep has values");
  for (const Expression& value : {values.front(), values.back()}) {
    for (const Expression& side : plan::sides_of(value, "block")) plan::evaluate(side, names, "block");
  }
}

void read_flags(std::string_view input) {
  const std::vector<std::string_view> lines = split(input, '\t');
  const Flags flags = parse_flags(std::vector<std::string>(lines.begin(), lines.end()));
  for (const auto& passed_on : {flags.language, flags.codegen, flags.include_folders})
    insist(joined(passed_on, "").find_first_of("$`\"\n") == std::string::npos, "nvcc's shell gets nothing to expand");
  insist(!contains(joined(flags.directives, ""), "\n"), "a macro stays on its line");
}

void read_via(std::string_view input) {
  const auto [prefix, worker] = head_and_rest(input);
  const Words words = split_words(prefix);
  insist(split_words(command_line(words)) == words, "a command line splits into its words");
  insist(!client::route_via(words, std::string(worker), client::Prompts::none).command.empty(), "a route leads on");
}

void read_source(std::string_view input) {
  const std::vector<TextFile> files{{"k.cu", decode_text(input, "k.cu")}};
  const std::string& text = files.front().text;
  insist(code_only(text).size() == text.size(), "masking keeps every byte's place");
  const Repair repair = repair_source(text);
  insist(std::ranges::count(repair.text, '\n') == std::ranges::count(text, '\n'), "a repair keeps the line numbers");
  insist(repair.changes.empty() == (repair.text == text), "a repair lists its changes");
  outline_of(files);
  launches_in(files, "k.cu", {});
  gather_bundle({"k.toml", lone_source_toml(std::string(head_and_rest(text).first), "k.cu")},
                [&](const std::string& path) { return path == "k.cu" ? std::optional(text) : std::nullopt; });
}

void read_experiment(std::string_view input) {
  const Experiment experiment =
      gather_bundle({"k.toml", std::string(input)}, [](const std::string&) { return ""; }).parsed;
  const std::vector<Axis> axes = plan::axes_of(experiment, {});
  const RunOptions last = plan::options_at({}, axes, point_count(axes) - 1);
  plan_variant(experiment, experiment.variants.empty() ? VariantSpec{} : experiment.variants.back(), last);
}

void edit_experiment(std::string_view input) {
  const auto [edits, toml] = head_and_rest(input);
  ExperimentEdit edit({"k.toml", std::string(toml)});
  for (const std::string_view step : split(edits.substr(0, 100), ';')) {
    if (step.size() < 2) continue;
    const std::string before = edit.text();
    try {
      make_edit(edit, step[0], static_cast<unsigned char>(step[1]) % 4, std::string(step.substr(2)));
    } catch (const InputError&) {
      insist(edit.text() == before, "a refused edit changes nothing");
    }
  }
}

void read_lesson(std::string_view input) {
  const auto [name, text] = head_and_rest(input);
  if (library::find(name) == nullptr) throw InputError("There is no such experiment.");
  const lesson::Course& course = built_in_course(std::string(name));
  for (const lesson::Step& step : lesson::parse_lesson({"k.lesson.toml", std::string(text)}, course.bundle).steps) {
    lesson::page_of(step, course.bundle.parsed, nullptr, 0);
    lesson::page_of(step, course.bundle.parsed, course.recording.get(),
                    lesson::point_with(course.recording->axes, step.point));
  }
}

}  // namespace warpmeter::fuzz
