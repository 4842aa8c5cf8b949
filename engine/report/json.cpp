#include "report/json.hpp"

#include "explain/bounds.hpp"
#include "explain/findings.hpp"
#include "explain/output_wording.hpp"
#include "explain/replay.hpp"
#include "explain/tuning.hpp"
#include "explain/waterfall.hpp"
#include "formats/result_file.hpp"
#include "report/table_report.hpp"

namespace warpmeter::report {
namespace {

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json place_json(const Result& result, const explain::Place& place) {
  const auto& sources = result.experiment.sources;
  return {{"file", place.source.file < sources.size() ? sources[place.source.file].path : ""},
          {"line", place.source.line},
          {"launch", place.launch},
          {"cost_ns", place.cost_ns}};
}

Json waterfall_json(const Result& result, const explain::Comparison& comparison, const explain::Waterfall& waterfall) {
  Json steps = Json::array();
  for (const explain::WaterfallStep& step : waterfall.steps) {
    Json& own = steps.emplace_back(Json{{"id", step.id},
                                        {"text", step.text()},
                                        {"ns", step.ns},
                                        {"measured", step.measured},
                                        {"lines", Json::array()}});
    for (const explain::Place& place : step.places) own["lines"].push_back(place_json(result, place));
  }
  return {{"group", comparison.group},
          {"point", comparison.point},
          {"slower", waterfall.slow->variant->name},
          {"faster", waterfall.fast->variant->name},
          {"steps", steps}};
}

Json finding_json(const Result& result, const explain::Comparison& comparison, const explain::Finding& finding) {
  Json out;
  out["id"] = finding.id;
  out["kind"] = finding.kind;
  out["group"] = comparison.group;
  out["point"] = comparison.point;
  out["variants"] = finding.variants;
  out["against"] = text_or_null(finding.against);
  out["title"] = finding.title;
  out["text"] = full_text(finding);
  out["advice"] = finding.advice;
  out["share_of_gap"] = finding.share_of_gap;
  out["measured"] = finding.measured;
  out["evidence"] = Json::array();
  for (const explain::Evidence& each : finding.evidence)
    out["evidence"].push_back({{"label", each.label}, {"own", each.own}, {"against", text_or_null(each.rival)}});
  out["lines"] = Json::array();
  for (const explain::Place& place : finding.places) {
    out["lines"].emplace_back(place_json(result, place))[place.ptx ? "ptx" : "sass"] =
        instructions_at(comparison, finding, place);
  }
  out["remedy"] = text_or_null(finding.remedy ? finding.remedy->label : "");
  out["test"] = nullptr;
  if (const auto& trial = finding.trial)
    out["test"] = {{"variant", trial->variant},
                   {"outcome", trial->outcome},
                   {"gap_closed", trial->gap_closed},
                   {"outputs_changed", trial->outputs_changed},
                   {"text", trial->text}};
  return out;
}

void add_bounds(const Result& result, const explain::Row& row, const explain::Work& work, Json& point) {
  const explain::Bounds bounds = explain::bounds_of(result, row, work);
  if (work.basis == explain::Basis::listing || bounds.shares.empty()) return;
  for (const auto& [resource, share] : bounds.shares)
    point["bounds_ns"][std::string(name_of(resource))] = share * row.figures.time_ns->value;
  point["limit"] = bounds.limit();
}

using explain::Rate;

void put_rate(Json& out, const std::string& stem, const std::optional<Rate>& rate) {
  out[stem + "_per_second"] = rate ? Json(rate->per_second) : Json();
  out[stem + "_share_of_peak"] = rate ? Json(rate->share_of_peak) : Json();
  if (rate && !rate->peak_is_certain) out[stem + "_peak_is_uncertain"] = true;
}

Json checks_json(const std::vector<explain::OutputCheck>& checks) {
  Json list = Json::array();
  for (const explain::OutputCheck& check : checks) {
    Json& entry = list.emplace_back(
        Json{{"name", check.output->name}, {"agreement", check.agreement}, {"text", describe(check)}});
    if (!check.difference || check.difference->compared == 0) continue;
    entry["share_differing"] =
        static_cast<double>(check.difference->differing) / static_cast<double>(check.difference->compared);
    entry["max_ulp"] = check.difference->max_ulp;
    entry["max_relative"] = check.difference->max_relative;
  }
  return list;
}

void add_derived(const explain::Row& row, Json& out) {
  const explain::Figures& figures = row.figures;
  const auto& time = figures.time_ns;
  out["time_ns"] = time ? Json{{"median", time->value}, {"low", time->low}, {"high", time->high}} : Json();
  out["in_program_ns"] = explain::in_program_ns(*row.point);
  out["replay"] = explain::replay_of(*row.point);
  out["warp_instructions"] = figures.warp_instructions;
  out["thread_instructions"] = figures.thread_instructions;
  out["ptx_instructions"] = figures.ptx_instructions;
  out["ops_type"] = figures.ops_type;
  put_rate(out, "ops", figures.ops);
  put_rate(out, "bytes", figures.bytes);
  put_rate(out, "dram_bytes", figures.dram_bytes);
  out["items_per_second"] = figures.items ? Json(figures.items->per_second) : Json();
  for (const auto& [type, rate] : figures.ops_by_type)
    put_rate(out["ops_by_type"][std::string(name_of(type))], "ops", rate);
  out["ratio"] = row.ratio ? Json(row.ratio->value) : Json();
  out["ratio_interval"] = row.ratio ? Json{{"low", row.ratio->low}, {"high", row.ratio->high}} : Json();
  out["verdict"] = row.verdict ? Json(stats::verdict_name(*row.verdict)) : Json();
  out["output_check"] = row.output.status;
  out["output_reason"] = row.output.reason.empty() ? Json() : Json(row.output.reason);
  out["against_baseline"] = checks_json(row.outputs);
  out["against_reference"] = checks_json(row.accuracy);
}

Json tune_json(const Result& result) {
  Json best = Json::array();
  for (std::size_t point = 0; point < point_count(result.axes); ++point) {
    const std::vector<const Tried*> ranked = explain::ranking(*result.tuning, point);
    if (ranked.empty()) continue;
    const Configuration& winner = ranked.front()->configuration;
    Json& entry = best.emplace_back(
        Json{{"variant", winner.name()}, {"point", point}, {"values", winner.choice}, {"tied", Json::array()}});
    for (const Tried* tied : explain::ties(*result.tuning, point)) entry["tied"].push_back(tied->configuration.name());
  }
  const std::vector<explain::SingleChoice> choices = explain::single_choices(*result.tuning);
  return {{"tried", explain::tried_count(*result.tuning)},
          {"best", best},
          {"single_choice", choices.empty() ? Json() : Json(choices.front().tried->configuration.name())}};
}

}  // namespace

void add_findings(const Result& result, const explain::Comparison& comparison, double tolerance, Json& out) {
  std::vector<explain::Work> work = explain::work_of(comparison);
  for (std::size_t i = 0; i < work.size(); ++i) {
    const explain::Row& row = comparison.rows[i];
    if (!row.variant->points.empty())
      add_bounds(result, row, work[i], out["variants"][row.index]["points"][comparison.point]);
  }
  for (const explain::Waterfall& waterfall : explain::ladder_of(result, comparison, work))
    out["waterfalls"].push_back(waterfall_json(result, comparison, waterfall));
  const std::vector<explain::Finding> findings = explain::findings_of(result, comparison, std::move(work));
  for (const explain::Finding& finding : findings) out["findings"].push_back(finding_json(result, comparison, finding));
  const std::string headline = explain::headline(comparison, tolerance, findings);
  if (!headline.empty())
    out["headlines"].push_back({{"group", comparison.group}, {"point", comparison.point}, {"text", headline}});
}

void add_bounds(const Result& result, const explain::Row& row, Json& point) {
  add_bounds(result, row, explain::work_of(row), point);
}

std::string result_json(const Result& result, const explain::Choices& choices) {
  Json json = result;
  json["format"] = result_format;
  json["findings"] = Json::array();
  json["headlines"] = Json::array();
  json["waterfalls"] = Json::array();
  json["groups"] = Json::array();
  for (const std::string& group : groups_of(result))
    json["groups"].push_back({{"name", group}, {"kind", group_named(result.experiment.parsed, group).kind}});
  if (result.tuning) json["tune"] = tune_json(result);
  const auto table = sheets::instruction_table(result);
  if (table) json["table"] = table_json(*table);
  for (const explain::Comparison& comparison :
       explain::compare_all(result, {.baselines = choices.baselines, .tolerance = choices.tolerance})) {
    // A table has no headlines or bounds either.
    if (!table && explain::keeps_details(result, comparison.point))
      add_findings(result, comparison, choices.tolerance, json);
    for (const explain::Row& row : comparison.rows) {
      if (!row.variant->points.empty()) add_derived(row, json["variants"][row.index]["points"][comparison.point]);
    }
  }
  return dump(json) + "\n";
}

}  // namespace warpmeter::report
