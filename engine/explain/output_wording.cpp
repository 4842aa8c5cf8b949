#include "explain/output_wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <sstream>

#include "text/strings.hpp"
#include "text/units.hpp"

namespace warpmeter::explain {
namespace {

/// Near 0, a tiny difference is very many ULP.
constexpr std::uint64_t most_telling_ulp = 100'000;

/// Nothing for NaN and the infinities. Unlike strtod, a stream ignores the desktop's decimal comma.
std::optional<double> finite_number(const std::string& text) {
  double value = 0;
  return std::istringstream(text) >> value ? std::optional(value) : std::nullopt;
}

std::string some_of(std::uint64_t some, std::uint64_t count) {
  return fmt::format("{} of {} elements", grouped(some), grouped(count));
}

std::string from_index(const OutputCheck& check) {
  if (!check.difference || check.difference->examples.empty()) return {};
  return fmt::format(", {} index {}", check.beyond() == 1 ? "at" : "from",
                     grouped(check.difference->examples.front().index));
}

std::string rounding_text(const OutputDifference& difference) {
  const double share = static_cast<double>(difference.differing) / static_cast<double>(difference.compared);
  const std::string how_many =
      difference.compared == 1 ? "differs within tolerance" : percent_text(share) + " differ within tolerance";
  const std::string type = difference.read_as.empty() ? "" : ", read as " + difference.read_as;
  if (difference.max_ulp <= most_telling_ulp && !difference.stated) {
    return fmt::format("{}, by up to {} ULP (relative {:.2g}){}", how_many,
                       with_prefix(static_cast<double>(difference.max_ulp)), difference.max_relative, type);
  }
  return difference.max_absolute > 0 ? fmt::format("{}, by up to {:.2g}{}", how_many, difference.max_absolute, type)
                                     : how_many + ", most of them in the last digits";
}

std::string left_alone_text(const OutputCheck& check) {
  const Output& own = *check.output;
  if (!own.written) return own.count == 1 ? "its value was never written" : "no element was ever written";
  const std::uint64_t count = left_alone_count(check);
  if (count == own.facts->unwritten) return unwritten_text(count, own.count, own.facts->first_unwritten);
  return fmt::format("{} {} {}{}", some_of(count, own.count), count == 1 ? "was" : "were",
                     own.facts->unwritten ? "never written" : "left unchanged", from_index(check));
}

/// Where the elements are one total, or its parts in two layouts.
std::optional<std::string> total_text(const OutputCheck& check) {
  if (!check.output->facts || !check.other->facts) return std::nullopt;
  const OutputFacts& own = *check.output->facts;
  const OutputFacts& other = *check.other->facts;
  const bool one = std::max(own.changed, other.changed) == 1 && own.extent == other.extent;
  const bool other_layout = own.partial && other.partial && own.extent != other.extent;
  if (other.total == 0 || own.total == other.total || (!one && !other_layout)) return std::nullopt;
  const double off = std::abs((own.total / other.total) - 1);
  const char* what =
      one && own.use != BufferUse::accumulated && other.use != BufferUse::accumulated ? "result" : "total";
  if (off < 1e-3 || off >= 10)
    return fmt::format("its {} is {:.10g} in place of {:.10g}", what, own.total, other.total);
  return fmt::format("its {} is {} off", what, percent_text(off));
}

std::string wrong_text(const OutputCheck& check) {
  const Output& own = *check.output;
  if (check.leaves_unwritten()) return left_alone_text(check);
  if (check.has_more_nans()) {
    const std::uint64_t nans = own.nans.value_or(0);
    const std::uint64_t count = nans > 0 ? nans : own.facts->infinities;
    const char* what = nans > 0 ? "NaN" : "infinite";
    if (own.count == 1) return fmt::format("its result is {}", what);
    return fmt::format("{} {} {}", some_of(count, own.count), count == 1 ? "is" : "are", what);
  }
  if (const auto total = total_text(check)) return *total;
  if (check.beyond() == 0)
    return fmt::format("it has {} elements in place of {}", grouped(own.count), grouped(check.other->count));
  if (own.count == 1) return "its value differs";
  return fmt::format("{} differ{}{}", some_of(check.beyond(), check.difference->compared),
                     check.beyond() == 1 ? "s" : "", from_index(check));
}

std::string match_text(const OutputCheck& check) {
  switch (check.match) {
    case Match::scratch: return "not compared: it is working memory";
    case Match::identical: return check.output->varies ? "identical, and varies in its last digits" : "identical";
    case Match::rounding:
      return check.agreement == Agreement::varies ? "vary from run to run, within rounding"
                                                  : rounding_text(*check.difference);
    case Match::ill_conditioned: return "other values, but rounding the inputs differently changes them as much";
    case Match::other_size: return "the buffers differ in size";
    case Match::other_layout: return "the same total, in partial results of another layout";
    case Match::other_order:
      return check.output->facts->values == check.other->facts->values ? "the same values in another order"
                                                                       : "values that follow the order of atomics";
    case Match::other_inputs: return "other values, from other inputs";
    case Match::wrong: return wrong_text(check);
    default: break;
  }
  if (check.agreement == Agreement::varies) return "vary from run to run";
  return check.output->written ? "not compared in detail" : "left as they were, which is also the other's result";
}

/// With seven digits, unless the two need more to be told apart.
std::pair<std::string, std::string> shortened(const DifferingElement& element) {
  const auto brief = [](const std::string& text) {
    const std::optional<double> value = finite_number(text);
    return value && contains(text, ".") ? fmt::format("{:.7g}", *value) : text;
  };
  std::pair texts(brief(element.first), brief(element.second));
  return texts.first == texts.second ? std::pair(element.first, element.second) : texts;
}

}  // namespace

std::string unwritten_text(std::uint64_t unwritten, std::uint64_t count, std::uint64_t first) {
  if (first + unwritten == count && 4 * first < count && first > 0)
    return fmt::format("only the first {} {} written", some_of(first, count), first == 1 ? "was" : "were");
  return fmt::format("{} {} index {}", some_of(unwritten, count),
                     unwritten == 1 ? "was never written, at" : "were never written, from", grouped(first));
}

std::string describe(const OutputCheck& check) {
  const std::uint64_t nans = check.output->nans.value_or(0);
  const std::string text = match_text(check);
  return nans == 0 || contains(text, "NaN") ? text : fmt::format("{}; {} NaN", text, grouped(nans));
}

std::string describe(const std::vector<OutputCheck>& checks) {
  const OutputCheck* check = gravest(checks);
  if (check == nullptr) return {};
  const bool all_well = check->match == Match::identical && check->output->nans.value_or(0) == 0;
  return (checks.size() > 1 && !all_well ? check->output->name + ": " : "") + describe(*check);
}

std::uint64_t left_alone_count(const OutputCheck& check) {
  if (!check.output->written) return check.output->count;
  // Some of those that it left may hold the right value by chance. Where many do, it relies on the fill.
  const std::optional<std::uint64_t> unwritten = check.output->facts->unwritten;
  const bool all_count = unwritten && check.other->facts->unwritten.value_or(0) == 0 && *unwritten < 3 * check.beyond();
  return all_count ? *unwritten : check.beyond();
}

bool is_unwritten(const OutputCheck& check, std::uint64_t index) {
  const Output& own = *check.output;
  if (!own.written) return true;
  if (!own.facts || own.facts->unwritten.value_or(0) == 0 || index < own.facts->first_unwritten) return false;
  const bool all_the_rest = own.facts->first_unwritten + *own.facts->unwritten == own.count;
  return index == own.facts->first_unwritten || all_the_rest || check.leaves_unwritten();
}

// One ULP of FP8 is an eighth of the value, and a thousand of half's are all of it.
bool is_rounding_size(std::uint64_t ulp, double relative) {
  return ulp <= 8 || (ulp <= most_telling_ulp && relative <= 0.02);
}

std::string distance_text(const DifferingElement& element, bool floating) {
  // Only a NaN differs at no distance.
  if (element.ulp == 0) return "NaN";
  if (!floating) return grouped(element.ulp) + " apart";
  const std::optional<double> first = finite_number(element.first);
  const std::optional<double> second = finite_number(element.second);
  if (!first || !second) return "infinite";
  const double absolute = std::abs(*second - *first);
  const double relative = *first == 0 ? HUGE_VAL : absolute / std::abs(*first);
  if (is_rounding_size(element.ulp, relative)) return grouped(element.ulp) + " ULP";
  return relative >= 1e-3 && relative < 10 ? percent_text(relative) + " off" : fmt::format("{:.3g} off", absolute);
}

std::string wrong_values_text(const OutputCheck& check, const std::string& other) {
  constexpr std::size_t shown = 3;
  if (!check.difference) return {};
  std::vector<std::string> parts;
  for (const DifferingElement& element : check.difference->examples) {
    if (parts.size() == shown) break;
    const auto [theirs, own] = shortened(element);
    parts.push_back(fmt::format("{}[{}] is {}, against {}{}", check.output->name, element.index,
                                is_unwritten(check, element.index) ? "not written" : own, theirs,
                                parts.empty() ? " " + other : ""));
  }
  return joined(parts, "; ");
}

}  // namespace warpmeter::explain
