#include "report/tuning.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "explain/tuning.hpp"
#include "text/shell_words.hpp"
#include "text/strings.hpp"
#include "text/units.hpp"

namespace warpmeter::report {
namespace {

std::string title_of(const Tried& tried) { return in_quotes(tried.configuration.name()); }

std::vector<const Tried*> standing_so(const Tuning& tuning, std::size_t point, Standing standing) {
  std::vector<const Tried*> all;
  for (const Tried& tried : tuning.tried) {
    if (tried.scores[point].standing == standing) all.push_back(&tried);
  }
  const std::vector<const Tried*> right = explain::ranking(tuning, point);
  const Tried* winner = right.empty() ? nullptr : right.front();
  std::ranges::stable_sort(all, {},
                           [&](const Tried* each) { return std::pair(each != winner, each->scores[point].time_ns); });
  return all;
}

std::string against_start(const Tuning& tuning, const Tried& best, std::size_t point) {
  const auto start = std::ranges::find(tuning.tried, tuning.start, &Tried::configuration);
  if (start == tuning.tried.end() || start->scores[point].standing != Standing::agrees) return {};
  if (&*start == &best) return ", and is the starting point";
  if (std::ranges::count(explain::ties(tuning, point), &*start) > 0) return ", no faster than the starting point";
  return fmt::format(", {}× as fast as the starting point",
                     three_digits(start->scores[point].time_ns / best.scores[point].time_ns));
}

std::string outcome_note(const Result& result) {
  const Tuning& tuning = *result.tuning;
  const auto count = [&](Standing standing) {
    return static_cast<std::uint64_t>(std::ranges::count_if(tuning.tried, [&](const Tried& each) {
      return std::ranges::count(each.scores, standing, &Score::standing) > 0;
    }));
  };
  std::vector<std::string> parts;
  for (const auto& [standing, words] : {std::pair{Standing::differs, "gave a wrong output"},
                                        {Standing::unchecked, "could not be checked"},
                                        {Standing::failed, "did not compile or run"}}) {
    if (count(standing) > 0) parts.push_back(fmt::format("{} {}", grouped(count(standing)), words));
  }
  std::string text = parts.empty() ? "" : joined(parts, "; ") + ". ";
  return tuning.standard ? fmt::format("{}Outputs were held against {}.", text, in_quotes(tuning.standard->name()))
                         : std::string(trimmed(text));
}

std::string passed_over_note(const Result& result) {
  for (std::size_t point = 0; point < point_count(result.axes); ++point) {
    const std::vector<const Tried*> wrong = standing_so(*result.tuning, point, Standing::differs);
    const std::vector<const Tried*> right = explain::ranking(*result.tuning, point);
    if (wrong.empty() || right.empty() || wrong.front()->scores[point].time_ns >= right.front()->scores[point].time_ns)
      continue;
    const Score& score = wrong.front()->scores[point];
    return fmt::format("{} is faster{}, at {}, and was passed over, since it is wrong: {}.", title_of(*wrong.front()),
                       result.axes.empty() ? "" : " for " + point_label(result.axes, point),
                       duration_text(score.time_ns), score.reason);
  }
  return {};
}

std::string single_choice_note(const Result& result) {
  if (result.axes.empty() || !result.tuning->standard) return {};
  const std::vector<explain::SingleChoice> choices = explain::single_choices(*result.tuning);
  if (choices.empty()) return "No configuration is right at every size.";
  const explain::SingleChoice& best = choices.front();
  return fmt::format("The best single choice is {}. At its worst size it takes {}× the time of the best there.",
                     title_of(*best.tried), three_digits(best.worst_loss));
}

std::string influence_note(const Tuning& tuning) {
  constexpr double noticeable = 1.05;
  std::vector<std::string> strong;
  std::vector<std::string> weak;
  for (const auto& [axis, ratio, worst] : explain::influences(tuning)) {
    if (ratio < noticeable) weak.push_back(axis);
    if (ratio >= noticeable) strong.push_back(fmt::format("{} ({}× at {})", axis, three_digits(ratio), worst));
  }
  std::vector<std::string> sentences;
  if (!strong.empty())
    sentences.push_back(
        fmt::format("What matters, by the best time that its worst value allows: {}.", joined(strong, ", ")));
  if (!weak.empty())
    sentences.push_back(
        fmt::format("{} {} by less than 5%.", joined(weak, ", "), weak.size() == 1 ? "matters" : "matter"));
  return joined(sentences, " ");
}

const Variant* variant_named(const Result& result, const Configuration& configuration) {
  const auto found = std::ranges::find(result.variants, configuration.name(), &Variant::name);
  return found == result.variants.end() ? nullptr : &*found;
}

std::string rate_of_work(const Result& result, std::size_t point, double time_ns) {
  const Variant& any = result.variants.front();
  const std::optional<double> items = any.points.empty() ? std::nullopt : any.points[point].shape.work_items;
  return items && time_ns > 0 ? with_prefix(1e9 * *items / time_ns, any.work_unit + "/s") : "";
}

/// The last column of a configuration's row. `best` is the fastest right one, where there is one.
std::string standing_text(const Tuning& tuning, const Tried& tried, std::size_t point, const Tried* best,
                          bool is_tied) {
  const Score& score = tried.scores[point];
  std::vector<std::string> marks;
  if (&tried == best) marks.emplace_back(score.finalist ? "winner" : "best so far");
  if (is_tied) marks.emplace_back("tied");
  if (tried.configuration == tuning.start) marks.emplace_back("starting point");
  if (score.standing != Standing::agrees)
    marks.push_back(fmt::format("{}: {}", score.standing == Standing::differs ? "wrong" : name_of(score.standing),
                                until(score.reason, "\n")));
  return joined(marks, ", ");
}

/// The time of a configuration and, if it is right, its ratio to the best and its throughput.
std::array<std::string, 3> figures_of(const Result& result, const Score& score, std::size_t point, const Tried* best) {
  if (score.standing == Standing::failed) return {};
  if (score.standing != Standing::agrees) return {duration_text(score.time_ns)};
  return {duration_text(score.time_ns), three_digits(score.time_ns / best->scores[point].time_ns) + "×",
          rate_of_work(result, point, score.time_ns)};
}

}  // namespace

std::string tuning_headline(const Result& result, std::size_t point) {
  const Tuning& tuning = *result.tuning;
  const std::vector<const Tried*> ranked = explain::ranking(tuning, point);
  if (ranked.empty())
    return "There is no winner. " +
           (tuning.doubt.empty() ? "No configuration has given the right output." : tuning.doubt);
  const Score& score = ranked.front()->scores[point];
  const std::size_t tied = explain::ties(tuning, point).size();
  return fmt::format("{}{} {} {}{}.{}", result.axes.empty() ? "" : "For " + point_label(result.axes, point) + ", ",
                     title_of(*ranked.front()), score.finalist ? "wins at" : "is the best so far, at",
                     duration_text(score.time_ns), against_start(tuning, *ranked.front(), point),
                     tied == 0 ? "" : fmt::format(" {} more cannot be told from it.", grouped(tied)));
}

std::string tuning_progress(const Tuning& tuning) {
  const std::uint64_t tried = explain::tried_count(tuning);
  if (tried >= tuning.allowed) return fmt::format("Tried all {} configurations.", grouped(tried));
  return fmt::format("Tried {} of {} configurations ({}).", grouped(tried), grouped(tuning.allowed),
                     percent_text(static_cast<double>(tried) / static_cast<double>(tuning.allowed)));
}

std::vector<std::string> tuning_notes(const Result& result) {
  const Tuning& tuning = *result.tuning;
  std::string extent = tuning_progress(tuning);
  if (tuning.combinations > tuning.allowed)
    extent += fmt::format(" The conditions ruled out {} more.", grouped(tuning.combinations - tuning.allowed));
  if (tuning.resumed > 0) extent += fmt::format(" An earlier search had measured {}.", grouped(tuning.resumed));
  if (explain::tried_count(tuning) < tuning.allowed && tuning.standard) extent += " Tuning again goes on from here.";
  std::vector<std::string> notes{extent, outcome_note(result), passed_over_note(result), single_choice_note(result),
                                 influence_note(tuning)};
  std::erase(notes, "");
  return notes;
}

RankedTable configurations_table(const Result& result, std::size_t point, std::size_t most) {
  const Tuning& tuning = *result.tuning;
  const std::vector<const Tried*> right = explain::ranking(tuning, point);
  const Tried* best = right.empty() ? nullptr : right.front();
  const std::vector<const Tried*> tied = explain::ties(tuning, point);
  RankedTable ranked{
      {{{"Configuration"}, {"GPU time", true}, {"Time / best", true}, {"Throughput", true}, {"Standing"}}}};
  for (const Standing standing : all_values<Standing>()) {
    std::size_t place = 0;
    for (const Tried* tried : standing_so(tuning, point, standing)) {
      if (++place > most && tried->configuration != tuning.start) continue;
      const auto [time, ratio, rate] = figures_of(result, tried->scores[point], point, best);
      ranked.table.rows.push_back({tried->configuration.name(), time, ratio, rate,
                                   standing_text(tuning, *tried, point, best, std::ranges::count(tied, tried) > 0)});
      ranked.tried.push_back(tried);
    }
  }
  ranked.table.drop_empty_columns();
  return ranked;
}

Table sizes_table(const Result& result) {
  Table table{{{"Size"}, {"Best"}, {"GPU time", true}, {"Throughput", true}, {"Tied with", true}}};
  for (std::size_t point = 0; point < point_count(result.axes); ++point) {
    const std::vector<const Tried*> ranked = explain::ranking(*result.tuning, point);
    const double time_ns = ranked.empty() ? 0 : ranked.front()->scores[point].time_ns;
    const std::size_t tied = explain::ties(*result.tuning, point).size();
    table.rows.push_back({point_label(result.axes, point),
                          ranked.empty() ? "none is right" : ranked.front()->configuration.name(),
                          ranked.empty() ? "" : duration_text(time_ns), rate_of_work(result, point, time_ns),
                          tied == 0 ? "" : grouped(tied)});
  }
  table.drop_empty_columns();
  return table;
}

std::string winner_flags(const Result& result) {
  const std::vector<explain::SingleChoice> choices = explain::single_choices(*result.tuning);
  if (choices.empty()) return {};
  Words words;
  for (const auto& [name, value] : choices.front().tried->configuration.choice) {
    const bool is_launch = name == "grid" || name == "block";
    words.insert(words.end(),
                 {is_launch ? "--" + name : "--set", is_launch ? value : fmt::format("{}={}", name, value)});
  }
  return command_line(words);
}

std::string flags_note(const Result& result) {
  const std::string flags = winner_flags(result);
  if (flags.empty()) return {};
  return fmt::format("The {} as flags: {}", result.axes.empty() ? "winner" : "best single choice", flags);
}

std::string tuning_text(const Result& result) {
  constexpr std::size_t most_rows = 6;
  std::string text = "\n" + printable(tuning_headline(result, 0)) + "\n";
  for (const std::string& note : tuning_notes(result)) text += printable(note) + "\n";
  text += as_text(configurations_table(result, 0, most_rows).table);
  if (!result.axes.empty()) text += "\n" + as_text(sizes_table(result));
  const std::string flags = flags_note(result);
  if (flags.empty()) return text;
  text += printable(flags) + "\n";
  const Variant* winner = variant_named(result, explain::single_choices(*result.tuning).front().tried->configuration);
  if (winner != nullptr && (!winner->flags.empty() || contains(winner->kernel, "<")))
    text += printable(fmt::format("As it is compiled: {} {}", winner->kernel, command_line(winner->flags))) + "\n";
  return text;
}

}  // namespace warpmeter::report
