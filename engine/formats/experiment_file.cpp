#include "formats/experiment_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "formats/figure_style.hpp"
#include "formats/toml_reader.hpp"
#include "os/errors.hpp"
#include "text/strings.hpp"

namespace warpmeter {
namespace {

using namespace toml_reader;

void read_fill(const toml::node& node, BufferSpec& buffer) {
  if (node.is_number() || node.is_boolean()) {
    buffer.fill = Fill::constant;
    buffer.value = expression(node, "fill");
    return;
  }
  const std::string name = expression(node, "fill");
  const auto fill = enum_named<Fill>(name);
  if (!fill || *fill == Fill::constant) {
    std::vector<std::string> known;
    for (const Fill each : all_values<Fill>()) {
      if (each != Fill::constant) known.emplace_back(name_of(each));
    }
    fail(node, fmt::format("unknown fill {}. {} A number without quotes also works.", in_quotes(name),
                           suggestion(name, known)));
  }
  buffer.fill = *fill;
}

void check_keys_suit_fill(const toml::table& table, const BufferSpec& buffer) {
  const Fill fill = buffer.fill;
  if ((buffer.min || buffer.max) && fill != Fill::uniform && fill != Fill::ramp)
    fail(table, R"(min and max need fill = "uniform" or "ramp". Add one, or remove them.)");
  if ((buffer.mean || buffer.stddev) && fill != Fill::normal)
    fail(table, R"(mean and stddev need fill = "normal". Add it, or remove them.)");
  if (buffer.below && fill != Fill::indices) fail(table, R"(below needs fill = "indices". Add it, or remove below.)");
  const bool has_origin = fill == Fill::copy || fill == Fill::file || fill == Fill::captured;
  if (!has_origin && !buffer.from.empty())
    fail(table, R"(from needs fill = "copy" or "file". Add one, or remove from.)");
  if (has_origin && buffer.from.empty()) {
    fail(table, fmt::format(R"(fill = "{}" must say where from. Add from = "{}".)", name_of(fill),
                            fill == Fill::copy ? "BUFFER" : "FILE"));
  }
}

BufferSpec read_buffer(const toml::table& table) {
  allow_only(table, {"count", "fill", "min", "max", "seed", "mean", "stddev", "below", "from", "buffer", "offset_bytes",
                     "left_over"});
  BufferSpec buffer{.count = expression_at(table, "count"),
                    .min = expression_at(table, "min"),
                    .max = expression_at(table, "max"),
                    .seed = expression_at(table, "seed"),
                    .mean = expression_at(table, "mean"),
                    .stddev = expression_at(table, "stddev"),
                    .below = expression_at(table, "below"),
                    .from = text_at(table, "from"),
                    .buffer = text_at(table, "buffer"),
                    .offset_bytes = expression_at(table, "offset_bytes"),
                    .left_over = flag_at(table, "left_over")};
  if (const toml::node* fill = table.get("fill")) read_fill(*fill, buffer);
  check_keys_suit_fill(table, buffer);
  return buffer;
}

/// A table with `count`, `fill` or a `buffer` name is a buffer; any other holds the members of a struct.
void add_args(const toml::table& table, const std::string& prefix, Args& args) {
  for (const auto& [key, node] : entries(table)) {
    const std::string name = prefix + key;
    const std::uint32_t line = node->source().begin.line;
    const toml::table* inner = node->as_table();
    if (inner == nullptr) {
      args[name] = {expressions(*node, name), line};
    } else if (inner->contains("count") || inner->contains("fill") || (*inner)["buffer"].is_string() ||
               inner->empty()) {
      args[name] = {read_buffer(*inner), line};
    } else {
      add_args(*inner, name + ".", args);
    }
  }
}

Args read_args(const toml::table& table) {
  Args args;
  add_args(table, "", args);
  return args;
}

std::vector<Param> read_params(const toml::table& table, bool may_sweep) {
  constexpr std::size_t most = 256;
  if (table.size() > most) fail(table, fmt::format("there are more than {} parameters. Write some as numbers.", most));
  std::vector<Param> params;
  for (const auto& [name, node] : entries(table)) {
    if (!is_identifier(name) || name == "grid" || name == "block") {
      fail(*node, fmt::format("{} cannot name a parameter. Use letters, digits and _, and neither grid nor block.",
                              in_quotes(name)));
    }
    params.push_back({name, expressions(*node, name)});
    if (!may_sweep && params.back().values.size() > 1) {
      fail(*node, fmt::format("a variant's own {} must be one value. Put the list in the top-level [params].", name));
    }
  }
  return params;
}

std::optional<Expression> read_extent(const toml::table& launch, std::string_view key) {
  const toml::node* node = launch.get(key);
  if (node == nullptr) return std::nullopt;
  const std::vector<Expression> sides = expressions(*node, key);
  if (sides.size() > 3) {
    fail(*node, fmt::format("{} has {} sides, and CUDA allows three. To sweep it, list the values in [params].", key,
                            sides.size()));
  }
  return joined(sides, ", ");
}

LaunchSpec read_launch(const toml::table& table) {
  allow_only(table, {"grid", "block", "shared_bytes", "fixed"});
  return {read_extent(table, "grid"), read_extent(table, "block"), expression_at(table, "shared_bytes"),
          flag_at(table, "fixed")};
}

WorkSpec read_work(const toml::table& table) {
  allow_only(table, {"items", "unit"});
  const auto items = expression_at(table, "items");
  if (!items) fail(table, "work needs items, the amount that one launch does. Add items = \"n\", say.");
  const std::string unit = text_at(table, "unit");
  return {*items, unit.empty() ? "items" : unit};
}

std::optional<double> read_tolerance(const toml::table& table, std::string_view key) {
  const toml::node* node = table.get(key);
  if (node == nullptr) return std::nullopt;
  const double value = node->is_number() ? node->value_or(-1.0) : -1;
  if (!std::isfinite(value) || value < 0)
    fail(*node, fmt::format("{0} must be a number of 0 or more, without quotes. Write, say, {0} = 1e-3.", key));
  return value;
}

CheckSpec read_check(const toml::table& table) {
  allow_only(table, {"atol", "rtol", "expect"});
  CheckSpec check{read_tolerance(table, "atol"), read_tolerance(table, "rtol")};
  if (const toml::node* node = table.get("expect")) {
    check.expect = enum_named<Expect>(text_at(table, "expect"));
    if (!check.expect) fail(*node, R"(expect must be "same" or "different".)");
  }
  return check;
}

Setup read_setup(const toml::table& table, bool top_level) {
  Setup setup{.source = text_at(table, "source")};
  if (const auto* params = table_at(table, "params")) setup.params = read_params(*params, top_level);
  if (const auto* launch = table_at(table, "launch")) setup.launch = read_launch(*launch);
  if (const auto* args = table_at(table, "args")) setup.args = read_args(*args);
  if (const auto* work = table_at(table, "work")) setup.work = read_work(*work);
  if (const auto* check = table_at(table, "check")) setup.check = read_check(*check);
  return setup;
}

std::vector<std::string> read_flags(const toml::table& variant) {
  const toml::node* node = variant.get("flags");
  if (node == nullptr) return {};
  if (node->is_string()) return {node->as_string()->get()};
  const toml::array* list = node->as_array();
  if (list != nullptr && list->empty()) return {};
  if (list == nullptr || !list->is_homogeneous<std::string>()) {
    fail(*node, "flags must be a list of texts, such as [\"--use_fast_math\"].");
  }
  return expressions(*node, "flags");
}

Replayed read_replay(const toml::table& launch) {
  const toml::node* node = launch.get("replay");
  if (node == nullptr) return {};
  Replayed numbers;
  for (const Expression& text : expressions(*node, "replay")) {
    numbers.push_back(leading_number(text));
    if (numbers.back() == 0 || std::to_string(numbers.back()) != text)
      fail(*node, "replay takes the number of a captured launch, from 1. Write, say, replay = 3.");
  }
  return numbers;
}

std::vector<LaterLaunch> read_later_launches(const toml::table& variant, const std::string& kernel) {
  const toml::node* node = variant.get("then");
  if (node == nullptr) return {};
  if (!node->is_array_of_tables()) fail(*node, "each further launch starts with [[variant.then]], in double brackets.");
  if (node->as_array()->size() >= most_launches)
    fail(*node, fmt::format("a variant has more than {} launches. Measure fewer of them at once.", most_launches));
  std::vector<LaterLaunch> launches;
  for (const toml::node& item : *node->as_array()) {
    const toml::table& table = *item.as_table();
    allow_only(table, {"kernel", "launch", "args", "replay"});
    Setup setup = read_setup(table, false);
    const std::string named(trimmed(text_at(table, "kernel")));
    launches.push_back({named.empty() ? kernel : named, setup.launch, std::move(setup.args), table.source().begin.line,
                        read_replay(table)});
  }
  return launches;
}

std::optional<Cache> read_cache(const toml::table& variant) {
  const toml::node* node = variant.get("cache");
  if (node == nullptr) return std::nullopt;
  const auto cache = enum_named<Cache>(text_at(variant, "cache"));
  if (!cache) fail(*node, R"(cache must be "cold" or "warm".)");
  return cache;
}

std::optional<Trial> read_trial(const toml::table& variant) {
  const toml::table* table = table_at(variant, "tests");
  if (table == nullptr) return std::nullopt;
  allow_only(*table, {"finding", "of", "against"});
  return Trial{text_at(*table, "finding"), text_at(*table, "of"), text_at(*table, "against")};
}

VariantSpec read_variant(const toml::table& table) {
  allow_only(table, {"name", "kernel", "group", "flags", "arch", "reference", "source", "params", "launch", "args",
                     "work", "ticked", "cache", "tests", "then", "row", "check", "replay"});
  VariantSpec variant{.name = text_at(table, "name"),
                      .group = text_at(table, "group"),
                      .kernel = std::string(trimmed(text_at(table, "kernel"))),
                      .flags = read_flags(table),
                      .arch = text_at(table, "arch"),
                      .reference = flag_at(table, "reference"),
                      .ticked = !table.contains("ticked") || flag_at(table, "ticked"),
                      .cache = read_cache(table),
                      .trial = read_trial(table),
                      .overrides = read_setup(table, false),
                      .line = table.source().begin.line,
                      .replay = read_replay(table)};
  if (variant.name.empty() && variant.kernel.empty()) {
    fail(table, "this variant names no kernel. Add kernel = \"...\", spelled as in the source.");
  }
  if (variant.name.empty()) variant.name = variant.kernel;
  if (variant.kernel.empty()) variant.kernel = variant.name;
  variant.then = read_later_launches(table, variant.kernel);
  return variant;
}

void check_against_earlier(const VariantSpec& variant, const Experiment& experiment, const toml::node& where) {
  for (const VariantSpec& earlier : experiment.variants) {
    if (earlier.group != variant.group) continue;
    if (earlier.name == variant.name) {
      fail(where, fmt::format("the variant on line {} is also called {}. Give each its own name.", earlier.line,
                              in_quotes(variant.name)));
    }
    if (earlier.reference && variant.reference) {
      fail(where,
           fmt::format("{} is already this group's reference. Keep one reference = true.", in_quotes(earlier.name)));
    }
  }
  const auto differs = [&](const LaterLaunch& later) { return later.replay.size() != variant.replay.size(); };
  if (std::ranges::any_of(variant.then, differs))
    fail(where, "this variant's launches differ in their replay. Give each as many numbers, or none.");
  if (!variant.replay.empty() && experiment.capture.empty())
    fail(where, "replay needs a capture. Add capture = \"NAME.capture\" at the top of the file, or remove replay.");
  if (variant.replay.empty() && variant.overrides.source.empty() && experiment.setup.source.empty()) {
    fail(where, "this variant has no source. Add source = \"FILE.cu\" at the top of the file, or here.");
  }
}

void read_variants(const toml::node& node, Experiment& experiment) {
  if (!node.is_array_of_tables()) fail(node, "each variant starts with [[variant]], in double brackets.");
  if (node.as_array()->size() > most_variants) {
    fail(node, fmt::format("there are more than {} variants. Split the experiment.", most_variants));
  }
  for (const toml::node& item : *node.as_array()) {
    VariantSpec variant = read_variant(*item.as_table());
    check_against_earlier(variant, experiment, item);
    experiment.variants.push_back(std::move(variant));
  }
}

std::uint32_t count_at(const toml::table& row, std::string_view key, std::uint32_t usual) {
  constexpr std::int64_t most = 1 << 20;
  const toml::node* node = row.get(key);
  if (node == nullptr) return usual;
  const std::int64_t count = node->value_exact<std::int64_t>().value_or(0);
  if (count < 1 || count > most) fail(*node, fmt::format("{} must be a whole number from 1 to {}.", key, most));
  return static_cast<std::uint32_t>(count);
}

VariantKey key_of(const toml::table& variant) {
  const std::string name = text_at(variant, "name");
  return {text_at(variant, "group"), name.empty() ? std::string(trimmed(text_at(variant, "kernel"))) : name};
}

RowSpec read_row(const toml::table& variant) {
  const toml::table* row = table_at(variant, "row");
  if (row == nullptr) return {.variant = key_of(variant)};
  allow_only(*row, {"steps", "expects", "lanes", "ops", "bytes", "latency", "against_memcpy", "stands_for", "together",
                    "note", "peak"});
  const std::optional<OpsType> peak = enum_named<OpsType>(text_at(*row, "peak"));
  if (row->contains("peak") && !peak)
    fail(*row, R"(peak is no type of arithmetic. Write one such as "fp32" or "tensor-fp16".)");
  return {.variant = key_of(variant),
          .steps = count_at(*row, "steps", 0),
          .expects = texts_at(*row, "expects"),
          .lanes = count_at(*row, "lanes", 1),
          .ops = count_at(*row, "ops", 1),
          .bytes = count_at(*row, "bytes", 0),
          .latency = !row->contains("latency") || flag_at(*row, "latency"),
          .against_memcpy = flag_at(*row, "against_memcpy"),
          .stands_for = text_at(*row, "stands_for"),
          .together = texts_at(*row, "together"),
          .note = text_at(*row, "note"),
          .peak = peak};
}

/// A pair expects what its two types do.
void resolve_pair(RowSpec& pair, const std::vector<RowSpec>& rows, const toml::node& where) {
  if (pair.together.size() != 2 || pair.together[0] == pair.together[1])
    fail(where, R"(together takes two different types. Write, say, together = ["FP32", "FP64"].)");
  std::vector<std::string> types;
  for (const RowSpec& row : rows) {
    if (!row.stands_for.empty()) types.push_back(row.stands_for);
  }
  for (const std::string& type : pair.together) {
    if (std::ranges::count(types, type) == 0) {
      fail(where, fmt::format("no row has stands_for = {}. Add that to the row that runs this type alone. {}",
                              in_quotes(type), suggestion(type, types)));
    }
    const std::vector<std::string> expects = std::ranges::find(rows, type, &RowSpec::stands_for)->expects;
    pair.expects.insert(pair.expects.end(), expects.begin(), expects.end());
  }
}

/// One for each variant if any has a `row`; otherwise none.
std::vector<RowSpec> read_table_rows(const toml::table& root) {
  const toml::array* variants = root["variant"].as_array();
  if (variants == nullptr || !variants->is_array_of_tables() ||
      std::ranges::none_of(*variants, [](const auto& each) { return each.as_table()->contains("row"); }))
    return {};
  std::vector<RowSpec> rows;
  for (const toml::node& variant : *variants) {
    RowSpec row = read_row(*variant.as_table());
    if (!row.stands_for.empty() && std::ranges::count(rows, row.stands_for, &RowSpec::stands_for) > 0)
      fail(variant, fmt::format("an earlier row already stands for {}. Keep one.", in_quotes(row.stands_for)));
    rows.push_back(std::move(row));
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (!rows[i].together.empty()) resolve_pair(rows[i], rows, (*variants)[i]);
  }
  return rows;
}

LibraryPlace read_library_place(const toml::table& table) {
  allow_only(table, {"section", "label", "order"});
  return {text_at(table, "section"), text_at(table, "label"), table["order"].value_or(std::int64_t{0})};
}

ProgramSpec read_program(const toml::table& table) {
  allow_only(table, {"commands", "folder", "kernel", "sources", "flags"});
  return {texts_at(table, "commands"), text_at(table, "folder"), text_at(table, "kernel"), texts_at(table, "sources"),
          texts_at(table, "flags")};
}

std::vector<GroupSpec> read_groups(const toml::node& node) {
  if (!node.is_array_of_tables()) fail(node, "each group starts with [[group]], in double brackets.");
  std::vector<GroupSpec> groups;
  for (const toml::node& item : *node.as_array()) {
    const toml::table& table = *item.as_table();
    allow_only(table, {"name", "kind", "reason"});
    const auto kind = table.contains("kind") ? enum_named<GroupKind>(text_at(table, "kind")) : GroupKind::rivals;
    if (!kind) fail(table, R"(kind must be "rivals" or "steps".)");
    groups.push_back({text_at(table, "name"), *kind, text_at(table, "reason")});
  }
  return groups;
}

void check_format(const toml::table& root) {
  const toml::node* node = root.get("format");
  if (node == nullptr) return;
  const std::int64_t format = node->value_exact<std::int64_t>().value_or(0);
  if (format < 1) fail(*node, fmt::format("format must be a whole number. Write format = {}.", experiment_format));
  if (format > experiment_format) {
    fail(*node, fmt::format("format {} is newer than this Warpmeter, which reads {}. Update Warpmeter.", format,
                            experiment_format));
  }
}

/// A result still shows as a table where its experiment has, say, a key that this version does not know.
std::vector<RowSpec> salvaged_rows(const TextFile& toml) try {
  return read_table_rows(parse(toml.text, toml.path));
} catch (const InputError&) {
  return {};
}

}  // namespace

Experiment parse_experiment(std::string_view text, const std::string& file) {
  const toml::table root = parse(text, file);
  check_format(root);
  allow_only(root, {"format", "title", "description", "source", "params", "launch", "args", "work", "variant",
                    "library", "memcpy_bytes", "check", "capture", "program", "group", "figure"});
  // Only figures read it, but its mistakes are told with the others.
  if (root.contains("figure")) figure_style_of(TextFile{file, std::string(text)});
  Experiment experiment{.file = file,
                        .title = text_at(root, "title"),
                        .description = std::string(trimmed(text_at(root, "description"))),
                        .setup = read_setup(root, true),
                        .memcpy_bytes = expression_at(root, "memcpy_bytes"),
                        .capture = text_at(root, "capture")};
  if (root.contains("capture") && !is_capture_name(experiment.capture))
    fail(*root.get("capture"), "capture must be the name of a folder beside this file, which ends in .capture.");
  if (const auto* program = table_at(root, "program")) experiment.program = read_program(*program);
  if (const toml::node* groups = root.get("group")) experiment.groups = read_groups(*groups);
  if (const auto* library = table_at(root, "library")) experiment.library = read_library_place(*library);
  if (const toml::node* variants = root.get("variant")) read_variants(*variants, experiment);
  if (experiment.variants.empty() && experiment.setup.source.empty() && experiment.program.commands.empty()) {
    fail(root, "the experiment has no source. Add source = \"FILE.cu\" above the first [table].");
  }
  experiment.rows = read_table_rows(root);
  if (experiment.title.empty()) experiment.title = file;
  return experiment;
}

Bundle parse_bundle(TextFile toml, std::vector<TextFile> sources) {
  Bundle bundle{std::move(toml), std::move(sources)};
  try {
    bundle.parsed = parse_experiment(bundle.toml.text, bundle.toml.path);
  } catch (const InputError& error) {
    bundle.problem = error.what();
    bundle.parsed.rows = salvaged_rows(bundle.toml);
  }
  return bundle;
}

std::string toml_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    const bool control = static_cast<unsigned char>(c) < 0x20 || c == 0x7f;
    quoted += control ? fmt::format("\\u{:04X}", static_cast<int>(c)) : std::string(1, c);
  }
  return quoted + '"';
}

}  // namespace warpmeter
