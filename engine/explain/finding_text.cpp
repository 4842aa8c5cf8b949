#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "explain/findings.hpp"
#include "explain/wording.hpp"
#include "text/strings.hpp"

namespace warpmeter::explain {
namespace {

std::string share_text(const Finding& finding) {
  if (!finding.share_of_gap) return {};
  const double tenths = std::round(10 * *finding.share_of_gap);
  const std::string gap = !finding.measured && contains(finding.text, in_quotes(finding.against))
                              ? "the gap"
                              : "the gap to " + in_quotes(finding.against);
  if (finding.measured)
    return fmt::format("This was measured, and explains {:.0f}% of {}.", 100 * *finding.share_of_gap, gap);
  return tenths >= 10 ? fmt::format("By estimate, it could account for all of {}.", gap)
                      : fmt::format("By estimate, it could account for about {:.0f}% of {}.", 10 * tenths, gap);
}

bool names(const Finding& finding, const std::string& name) {
  return name == finding.against || std::ranges::count(finding.variants, name) > 0;
}

/// Why the widest gap is there, or why there is none.
std::string reason_for(const Comparison& comparison, const Finding& finding) {
  if (finding.trial && finding.trial->outcome == TrialOutcome::refuted) return {};
  if (const Row* widest = widest_gap(comparison)) {
    const auto leads = [&](const Row& row) {
      return row.variant->name == finding.against || row.variant->name == finding.variants.front();
    };
    return finding.id != FindingId::same_code && leads(*widest) && leads(comparison.rows[*comparison.baseline])
               ? finding.reason
               : "";
  }
  if (comparison.rows.size() < 2 ||
      !std::ranges::all_of(comparison.rows, [&](const Row& row) { return names(finding, row.variant->name); }))
    return {};
  if (finding.id == FindingId::work_removed) return "none of them does any work";
  return finding.id == FindingId::same_code ? finding.reason : "";
}

/// What a finding says of a lone kernel's time, as a clause.
std::string limit_clause(const Finding& finding) {
  if (finding.id == FindingId::work_removed) return "and does no work";
  if (finding.id == FindingId::launch_bound) return "limited by the cost of launching";
  if (finding.kind != FindingKind::limit) return {};
  switch (finding.id) {
    case FindingId::bandwidth_bound:
    case FindingId::compute_bound: return "l" + finding.title.substr(1);
    case FindingId::underfilled: return "limited by too few threads";
    case FindingId::occupancy: return "limited by occupancy";
    case FindingId::tail: return "limited by its last blocks";
    case FindingId::dependency_chain: return "limited by latency";
    case FindingId::uncoalesced: return "limited by uncoalesced accesses";
    case FindingId::fp64: return "limited by double precision";
    default: return "limited by " + replaced(std::string(name_of(finding.id)), "-", " ");
  }
}

std::string cause_clause(const Comparison& comparison, const Finding& finding) {
  if (lone_row(comparison) != nullptr) return limit_clause(finding);
  if (!comparison.baseline || comparison.kind == GroupKind::steps) return {};
  const std::string reason = reason_for(comparison, finding);
  return reason.empty() ? "" : "because " + reason;
}

/// Whether a second cause of the same gap is large enough for the headline.
bool is_named_too(const Finding& first, const Finding& second) {
  return first.measured && second.measured && second.kind == FindingKind::cause && second.share_of_gap >= 0.3 &&
         first.variants.front() == second.variants.front() && first.against == second.against;
}

}  // namespace

std::string headline(const Comparison& comparison, double tolerance, const std::vector<Finding>& findings) {
  for (auto finding = findings.begin(); finding != findings.end(); ++finding) {
    std::string cause = cause_clause(comparison, *finding);
    if (cause.empty()) continue;
    if (const auto next = finding + 1; next != findings.end() && is_named_too(*finding, *next)) {
      const std::string subject = in_quotes(next->variants.front()) + " ";
      const bool same_subject = finding->reason.starts_with(subject) && next->reason.starts_with(subject);
      cause += same_subject ? " and " + next->reason.substr(subject.size()) : ", and " + next->reason;
    }
    return headline(comparison, tolerance, std::string_view(cause));
  }
  return headline(comparison, tolerance);
}

std::string full_text(const Finding& finding) {
  std::vector<std::string> others;
  for (const std::string& name : finding.variants) {
    if (!contains(finding.text, in_quotes(name))) others.push_back(in_quotes(name));
  }
  std::vector<std::string> sentences{finding.text, share_text(finding),
                                     others.empty() ? "" : "The same goes for " + joined(others, ", ") + "."};
  std::erase(sentences, "");
  return joined(sentences, " ");
}

std::string place_text(const Result& result, const Place& place) {
  const auto& sources = result.experiment.sources;
  return fmt::format("{}:{}", place.source.file < sources.size() ? sources[place.source.file].path : "line",
                     place.source.line);
}

std::vector<std::string> instructions_at(const Comparison& comparison, const Finding& finding, const Place& place) {
  const auto row = std::ranges::find_if(
      comparison.rows, [&](const Row& each) { return each.variant->name == finding.variants.front(); });
  const Code& code = *row->code(place.launch);
  std::vector<std::string> texts;
  texts.reserve(place.instructions.size());
  for (const std::uint32_t index : place.instructions)
    texts.push_back(place.ptx ? replaced(std::string(trimmed(code.ptx.at(index).text)), "\t", "")
                              : code.instructions.at(index).text());
  return texts;
}

}  // namespace warpmeter::explain
