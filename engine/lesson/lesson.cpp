#include "lesson/lesson.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "explain/finding.hpp"
#include "formats/toml_reader.hpp"
#include "lesson/listing.hpp"
#include "lesson/names.hpp"
#include "text/strings.hpp"

namespace warpmeter::lesson {
namespace {

using namespace toml_reader;

template <NamedEnum E>
E known(std::string_view what, const std::string& name) {
  if (const auto value = enum_named<E>(name)) return *value;
  const auto names = enum_names(E{});
  throw InputError(fmt::format("there is no {} {}. {}", what, in_quotes(name),
                               suggestion(name, std::vector<std::string>(names.begin(), names.end()))));
}

/// A lesson counts from 1, as the window does.
std::size_t index_in(const toml::node& node, std::string_view what) {
  const std::int64_t number = node.value_exact<std::int64_t>().value_or(0);
  if (number < 1) fail(node, fmt::format("{} is a whole number from 1, with no quotes, as in the Inside tab.", what));
  return static_cast<std::size_t>(number - 1);
}

class LessonReader {
 public:
  LessonReader(const TextFile& file, const Bundle& bundle)
      : file_(&file), bundle_(&bundle), experiment_(&bundle.parsed) {}

  [[nodiscard]] Lesson read() const {
    const toml::table root = parse(file_->text, file_->path);
    allow_only(root, {"title", "intro", "summary", "step"});
    const toml::node* steps = root.get("step");
    if (steps == nullptr || !steps->is_array_of_tables())
      fail(steps == nullptr ? root : *steps, "the lesson has no steps. Begin each with [[step]].");
    const Scope scope{experiment_, first_group()};
    Lesson lesson{.title = root.contains("title") ? text_at(root, "title") : experiment_->title,
                  .intro = template_at(root, "intro", scope),
                  .summary = template_at(root, "summary", scope)};
    for (const toml::node& step : *steps->as_array()) lesson.steps.push_back(read_step(*step.as_table()));
    return lesson;
  }

 private:
  [[nodiscard]] std::string first_group() const {
    return experiment_->variants.empty() ? "" : experiment_->variants.front().group;
  }

  /// Gives an InputError of `action` the node's place.
  template <class Action>
  void at(const toml::node& node, Action action) const {
    try {
      action();
    } catch (const BadWords& error) {
      throw InputError(fmt::format("{}:{}: {}", file_->path, line_with(node, error.words()), error.what()));
    } catch (const InputError& error) {
      fail(node, error.what());
    }
  }

  [[nodiscard]] std::size_t line_with(const toml::node& node, std::string_view words) const {
    const std::vector<std::string_view> lines = split(file_->text, '\n');
    const toml::source_region& region = node.source();
    for (std::size_t line = region.begin.line; line <= std::min<std::size_t>(region.end.line, lines.size()); ++line) {
      if (contains(lines[line - 1], words)) return line;
    }
    return region.begin.line;
  }

  /// Calls `action` for one text, or for each of a list.
  template <class Action>
  void each_text(const toml::table& table, std::string_view key, Action action) const {
    const auto take = [&](const toml::node& node) {
      if (!node.is_string() || node.as_string()->get().empty())
        fail(node, fmt::format(R"({0} takes text in quotes, or a list of it: {0} = ["...", "..."].)", key));
      at(node, [&] { action(node.as_string()->get()); });
    };
    const toml::node* node = table.get(key);
    if (node == nullptr) return;
    if (const toml::array* list = node->as_array()) {
      std::ranges::for_each(*list, take);
    } else {
      take(*node);
    }
  }

  [[nodiscard]] Template template_at(const toml::table& table, std::string_view key, const Scope& scope) const {
    const std::string text = text_at(table, key);
    Template pieces;
    if (!text.empty()) at(*table.get(key), [&] { pieces = parse_template(trimmed(text), scope); });
    return pieces;
  }

  [[nodiscard]] Step read_step(const toml::table& table) const {
    allow_only(table, {"title", "setup",    "question", "group",    "variants", "point",   "code",
                       "hide",  "mark",     "choices",  "answer",   "chart",    "picture", "warp",
                       "trip",  "accesses", "why",      "listings", "claims",   "finding"});
    for (const char* key : {"title", "question", "why"}) {
      if (trimmed(text_at(table, key)).empty())
        fail(table, fmt::format("this step has no {0}. Add {0} = \"...\".", key));
    }
    Step step{.title = text_at(table, "title")};
    read_subject(table, step);
    const Scope scope{experiment_, step.group};
    step.setup = template_at(table, "setup", scope);
    step.question = template_at(table, "question", scope);
    step.why = template_at(table, "why", scope);
    each_text(table, "claims", [&](const std::string& text) { step.claims.push_back(parse_claim(text, scope)); });
    read_code(table, step);
    read_choices(table, step);
    read_chart(table, step);
    read_picture(table, step);
    each_text(table, "finding",
              [&](const std::string& id) { step.finding = name_of(known<explain::FindingId>("finding", id)); });
    return step;
  }

  void read_subject(const toml::table& table, Step& step) const {
    step.group = table.contains("group") ? text_at(table, "group") : first_group();
    const Scope scope{experiment_, step.group};
    if (const toml::node* group = table.get("group")) at(*group, [&] { check_group(scope); });
    each_text(table, "variants", [&](const std::string& name) {
      check_variant(scope, name);
      step.variants.push_back(name);
    });
    if (const toml::table* point = table_at(table, "point")) {
      for (const auto& [name, node] : entries(*point)) step.point[name] = expression(*node, name);
      at(*point, [&] { check_point(*experiment_, step.point); });
    }
  }

  void read_code(const toml::table& table, Step& step) const {
    each_text(table, "code", [&](const std::string& words) {
      std::ranges::copy(paragraph_with(*bundle_, words), std::back_inserter(step.code));
    });
    each_text(table, "hide", [&](const std::string& words) { hide_lines(step.code, *bundle_, words); });
    each_text(table, "mark", [&](const std::string& words) { mark_lines(step.code, *bundle_, words); });
    each_text(table, "listings", [&](const std::string& text) {
      step.listings.push_back(parse_listing(text));
      if (std::ranges::none_of(step.code, &ShownLine::marked))
        throw InputError("a listing shows what the marked lines became, and there are none. Add code and mark.");
      check_variant({experiment_, step.group}, step.listings.back().variant);
    });
  }

  void read_choices(const toml::table& table, Step& step) const {
    each_text(table, "choices", [&](const std::string& choice) { step.choices.push_back(choice); });
    step.answer = text_at(table, "answer");
    const std::size_t variants =
        (step.variants.empty() ? variants_in({experiment_, step.group}) : step.variants).size();
    if ((step.choices.empty() ? variants : step.choices.size()) > most_choices) {
      fail(table, fmt::format("the class can pick from {} at most. Name fewer in variants or choices.", most_choices));
    }
    if (step.choices.empty() && step.answer.empty()) return;
    if (std::ranges::find(step.choices, step.answer) == step.choices.end()) {
      fail(*table.get(table.contains("answer") ? "answer" : "choices"),
           "answer must repeat one of the choices. Leave both out to ask which variant is fastest.");
    }
  }

  void read_chart(const toml::table& table, Step& step) const {
    each_text(table, "chart", [&](const std::string& name) {
      step.chart = known<ChartKind>("chart", name);
      const auto swept = [](const Param& param) { return param.values.size() > 1; };
      if (step.chart >= ChartKind::sweep && std::ranges::none_of(experiment_->setup.params, swept))
        throw InputError(fmt::format("{} sweeps nothing. Give a parameter a list of values.", experiment_->file));
    });
  }

  void read_picture(const toml::table& table, Step& step) const {
    each_text(table, "picture",
              [&](const std::string& name) { step.picture = {known<sheets::PictureKind>("picture", name)}; });
    for (const char* key : {"warp", "trip", "accesses"}) {
      if (table.contains(key) && !step.picture)
        fail(*table.get(key), fmt::format(R"({} belongs to a picture. Add one, such as picture = "sectors".)", key));
    }
    if (const toml::node* warp = table.get("warp")) step.picture->warp = index_in(*warp, "warp");
    if (const toml::node* trip = table.get("trip")) step.picture->trip = index_in(*trip, "trip");
    const toml::node* accesses = table.get("accesses");
    if (accesses == nullptr) return;
    const toml::array* sides = accesses->as_array();
    if (sides == nullptr || sides->size() > step.picture->accesses.size())
      fail(*accesses, "accesses takes a number for each side of the picture: accesses = [1, 2].");
    for (std::size_t side = 0; side < sides->size(); ++side)
      step.picture->accesses.at(side) = index_in((*sides)[side], "an access");
  }

  const TextFile* file_;
  const Bundle* bundle_;
  const Experiment* experiment_;
};

}  // namespace

std::vector<SourceLine> marked_lines(const Step& step, const Bundle& experiment) {
  std::vector<SourceLine> lines;
  for (const ShownLine& line : step.code) {
    const auto file = std::ranges::find(experiment.sources, line.file, &TextFile::path);
    if (line.marked) lines.push_back({static_cast<std::uint32_t>(file - experiment.sources.begin()), line.number});
  }
  return lines;
}

sheets::PictureChoice picture_of(const Step& step, const Bundle& experiment) {
  sheets::PictureChoice choice = step.picture.value();
  std::ranges::copy_n(step.variants.begin(), std::min<std::ptrdiff_t>(std::ssize(step.variants), 2),
                      choice.variants.begin());
  choice.lines = marked_lines(step, experiment);
  return choice;
}

Lesson parse_lesson(const TextFile& file, const Bundle& experiment) { return LessonReader(file, experiment).read(); }

}  // namespace warpmeter::lesson
