#include "explain/rules/rule.hpp"

#include <algorithm>

#include "isa/listing.hpp"

namespace warpmeter::explain {
namespace {

std::vector<std::string> sorted_keys(const Code& code) {
  std::vector<std::string> keys;
  for (const Instruction& instruction : code.instructions) {
    if (instruction.opcode == "NOP") continue;
    const std::string key = isa::blind_key(instruction);
    const std::string spaced = replaced(key, ",", " ");
    std::vector<std::string_view> words = split(spaced, ' ');
    std::ranges::sort(words);
    std::string& sorted = keys.emplace_back();
    for (const std::string_view word : words) sorted.append(word).append(" ");
  }
  std::ranges::sort(keys);
  return keys;
}

/// One text may hold several flags, apart from a macro or a folder, which may hold spaces.
std::vector<std::string_view> words_of(const std::vector<std::string>& flags) {
  std::vector<std::string_view> words;
  for (const std::string& flag : flags) {
    if (flag.starts_with("-D") || flag.starts_with("-I")) {
      words.emplace_back(flag);
    } else {
      std::ranges::copy_if(split(flag, ' '), std::back_inserter(words),
                           [](std::string_view word) { return !word.empty(); });
    }
  }
  return words;
}

}  // namespace

std::vector<Subject> subjects_of(const Result& result, const Comparison& comparison, std::vector<Work> work) {
  std::vector<Subject> subjects;
  for (std::size_t i = 0; i < comparison.rows.size(); ++i) {
    const Row& row = comparison.rows[i];
    if (!row.code() || row.error() || row.variant->trial || (result.device && !row.figures.time_ns)) continue;
    Subject& subject = subjects.emplace_back(Subject{&row, std::move(work.at(i))});
    subject.bounds = bounds_of(result, row, subject.work);
    if (result.device) subject.occupancy = isa::occupancy_of(*result.device, subject.code(), subject.shape());
  }
  // A reference is there for its digits.
  const Row* baseline = comparison.baseline ? &comparison.rows[*comparison.baseline] : nullptr;
  if (subjects.size() > 2)
    std::erase_if(subjects, [&](const Subject& each) { return each.row->variant->reference && each.row != baseline; });
  return subjects;
}

std::pair<double, double> Pair::sums(double Step::* field, const StepFilter& filter) const {
  return {slow->work.sum(field, filter), fast != nullptr ? fast->work.sum(field, filter) : 0};
}

Evidence Pair::evidence(std::string label, const std::function<std::string(const Subject&)>& figure) const {
  return {std::move(label), figure(*slow), fast != nullptr ? figure(*fast) : ""};
}

Evidence Pair::count_evidence(const std::string& label, const StepFilter& filter) const {
  return evidence(label + (slow->work.basis == Basis::ptx ? " (PTX)" : ""),
                  [&](const Subject& each) { return with_prefix(each.work.warps(filter)); });
}

std::string Pair::against(const std::function<std::string(const Subject&)>& figure) const {
  return fast != nullptr ? fmt::format(", against {} in {}", figure(*fast), fast->name()) : "";
}

std::string Pair::against(double count) const {
  return against([count](const Subject&) { return count == 0 ? "none" : with_prefix(count); });
}

Found Pair::blame(double saved_share, Finding finding) const {
  // A fault that is no gap's cause must take up much of the time to be worth naming.
  const double real_part = fast != nullptr ? 0.3 : 0.5;
  const double share = saved_share * slow->ns() / gap_ns();
  if (!proven && !(share >= real_part)) return std::nullopt;
  if (finding.advice.empty()) finding = in_words(*slow, std::move(finding));
  finding.variants = {slow->row->variant->name};
  if (fast == nullptr) {
    finding.kind = FindingKind::limit;
    finding.reason.clear();
    return finding;
  }
  finding.against = fast->row->variant->name;
  finding.share_of_gap = std::min(share, 1.0);
  return finding;
}

std::string times_text(double ratio) { return three_digits(ratio) + "×"; }

bool is_debug_build(const Variant& variant) {
  return dropping_flags(variant, {"-G", "--device-debug"}, "").has_value();
}

bool same_listing(const Code& a, const Code& b) {
  if (a.instructions.empty() || a.instructions.size() != b.instructions.size()) return false;
  const auto opcodes = [](const Code& code) {
    std::size_t sum = 0;
    for (const Instruction& instruction : code.instructions) sum += std::hash<std::string>()(instruction.opcode);
    return sum;
  };
  return opcodes(a) == opcodes(b) && sorted_keys(a) == sorted_keys(b);
}

std::optional<Remedy> adding_flag(const Variant& variant, const std::string& flag) {
  const std::string_view bare = std::string_view(flag).substr(flag.find_first_not_of('-'));
  if (std::ranges::any_of(variant.flags,
                          [&](const std::string& own) { return contains(own, bare.substr(0, bare.find('='))); }))
    return std::nullopt;
  Remedy remedy{"with " + flag, variant.flags};
  remedy.flags->push_back(flag);
  return remedy;
}

std::optional<Remedy> dropping_flags(const Variant& variant, std::initializer_list<std::string_view> starts,
                                     std::string label) {
  const std::vector<std::string_view> words = words_of(variant.flags);
  std::vector<std::string> kept;
  bool value_follows = false;
  for (const std::string_view word : words) {
    const bool unwanted = std::ranges::any_of(starts, [&](std::string_view start) { return word.starts_with(start); });
    if (!unwanted && (!value_follows || word.starts_with('-'))) kept.emplace_back(word);
    value_follows = unwanted;
  }
  return kept.size() < words.size() ? std::optional(Remedy{std::move(label), kept}) : std::nullopt;
}

}  // namespace warpmeter::explain
