#include "model/result.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "text/strings.hpp"
#include "text/units.hpp"

namespace warpmeter {

void check_result_size(std::size_t variants, std::size_t cells) {
  // More than an experiment may list, since one that lists none has a variant for each kernel.
  constexpr std::size_t most_kernels = 4096;
  constexpr std::size_t most_cells = 100'000;
  if (variants > most_kernels)
    throw std::length_error(fmt::format("it has more than {} variants", grouped(most_kernels)));
  if (cells > most_cells)
    throw std::length_error(fmt::format("its variants have more than {} points together", grouped(most_cells)));
}

Timing total_time(std::span<const Timing> launches) {
  Timing total = launches.front();
  for (const Timing& each : launches.subspan(1))
    std::ranges::transform(total.samples_ns, each.samples_ns, total.samples_ns.begin(), std::plus());
  return total;
}

void share_code(std::span<Variant> variants) {
  std::map<std::tuple<std::string, std::size_t, std::size_t>, CodePtr> latest;
  const auto share = [&](CodePtr& code) {
    if (!code) return;
    CodePtr& alike = latest[{code->symbol, code->ptx.size(), code->instructions.size()}];
    if (!alike || *alike != *code) alike = code;
    code = alike;
  };
  for (Variant& variant : variants) {
    share(variant.code);
    std::ranges::for_each(variant.launch_code, share);
  }
}

std::string Configuration::name() const {
  std::vector<std::string> parts;
  parts.reserve(choice.size());
  for (const auto& [axis, value] : choice) parts.push_back(fmt::format("{}={}", axis, value));
  return parts.empty() ? of.name : fmt::format("{} {}", of.name, joined(parts, " "));
}

std::size_t point_count(const std::vector<Axis>& axes) {
  std::size_t count = 1;
  for (const Axis& axis : axes) count *= axis.values.size();
  return count;
}

std::vector<std::size_t> coordinates(const std::vector<Axis>& axes, std::size_t point) {
  std::vector<std::size_t> at(axes.size());
  for (std::size_t i = axes.size(); i-- > 0;) {
    at[i] = point % axes[i].values.size();
    point /= axes[i].values.size();
  }
  return at;
}

std::string point_label(const std::vector<Axis>& axes, std::size_t point) {
  const std::vector<std::size_t> at = coordinates(axes, point);
  std::vector<std::string> parts;
  parts.reserve(axes.size());
  for (std::size_t i = 0; i < axes.size(); ++i) parts.push_back(axes[i].name + " = " + axes[i].values[at[i]]);
  return joined(parts, ", ");
}

std::vector<std::string> groups_of(const Result& result) {
  std::vector<std::string> groups;
  for (const Variant& variant : result.variants) {
    if (std::ranges::find(groups, variant.group) == groups.end()) groups.push_back(variant.group);
  }
  return groups;
}

bool has_failure(const Result& result) {
  const auto failed = [](const Point& point) { return point.error && !point.illegal; };
  return std::ranges::any_of(result.variants, [&](const Variant& variant) {
    return variant.error || std::ranges::any_of(variant.points, failed);
  });
}

}  // namespace warpmeter
