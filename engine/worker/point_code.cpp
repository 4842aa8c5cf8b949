#include "worker/point_code.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "os/errors.hpp"
#include "plan/shape.hpp"
#include "plan/sweep.hpp"
#include "source/placeholders.hpp"
#include "text/strings.hpp"
#include "worker/inputs.hpp"

namespace warpmeter::worker {
namespace {

std::string compiled_text(const VariantSpec& spec) {
  std::string text = spec.kernel + "\n" + joined(spec.flags, "\n");
  for (const LaterLaunch& later : spec.then) text += "\n" + later.kernel;
  return text;
}

}  // namespace

// Code that is only inspected is compiled for a GPU of some usual size.
PointCode::PointCode(CodeSource source, const Result& result)
    : source_(std::move(source)),
      experiment_(&source_.request->experiment.parsed),
      axes_(result.axes),
      sm_count_(result.device ? result.device->sm_count : 132) {}

bool PointCode::varies() const { return !by_point_.empty(); }

VariantSpec PointCode::at(const VariantSpec& variant, std::size_t point) const try {
  return plan::specialised(*experiment_, variant, plan::options_at(source_.request->options, axes_, point), sm_count_);
} catch (const plan::BadValue&) {
  // Planning meets the same value, and gives the point its error.
  return with_placeholders_filled(*experiment_, variant, [](const std::string&) { return "1"; });
}

std::vector<VariantSpec> PointCode::at_every_point(std::span<const Configuration> configurations) const {
  std::vector<VariantSpec> all;
  for (const Configuration& configuration : configurations) {
    std::set<std::string> seen;
    const VariantSpec variant = plan::variant_of(*experiment_, configuration);
    for (std::size_t point = 0; point < point_count(axes_); ++point) {
      if (VariantSpec own = at(variant, point); seen.insert(compiled_text(own)).second) all.push_back(std::move(own));
    }
  }
  return all;
}

std::vector<Planned> PointCode::find_first() {
  const protocol::Request& request = *source_.request;
  std::vector<VariantSpec> variants = experiment_->variants;
  if (!request.options.configurations.empty()) {
    variants.resize(request.options.configurations.size());
    std::ranges::transform(request.options.configurations, variants.begin(),
                           [&](const Configuration& each) { return plan::variant_of(*experiment_, each); });
    compile_ahead(source_, at_every_point(request.options.configurations));
    compile_ahead(source_, at_every_point(request.ahead));
  }
  std::vector<VariantSpec> firsts(variants.size());
  std::ranges::transform(variants, firsts.begin(), [&](const VariantSpec& each) { return at(each, 0); });
  std::vector<Planned> all = find_code(source_, firsts);
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (!all[i].spec.specialised || is_skipped(all[i].spec, request.options)) continue;
    VariantSpec variant = variants[std::min(i, variants.size() - 1)];
    if (variant.kernel == any_kernel) {
      variant.name = all[i].spec.name;
      variant.kernel = all[i].spec.kernel;
    }
    all[i].compile_time = placeholders_of(*experiment_, variant);
    if (!variant.kernel.empty()) list_builds(variant, all[i]);
  }
  for (std::size_t point = 0; point < point_count(axes_); ++point) {
    for (const auto& [key, builds] : by_point_) {
      if (std::ranges::count(order_, builds[point]) == 0) order_.push_back(builds[point]);
    }
  }
  for (Planned& planned : all) {
    const auto own = by_point_.find({planned.spec.group, planned.spec.name});
    if (own == by_point_.end()) continue;
    const auto good = std::ranges::find_if(own->second, [&](std::size_t build) { return !wait_for(build).error; });
    if (good == own->second.end()) {
      by_point_.erase(own);
      continue;
    }
    builds_[*good].announced = true;
    planned = wait_for(*good);
  }
  return all;
}

void PointCode::list_builds(const VariantSpec& variant, const Planned& first) {
  std::map<std::string, std::size_t> known{{compiled_text(first.spec), builds_.size()}};
  builds_.push_back({first.spec, first});
  std::vector<std::size_t> by_point;
  for (std::size_t point = 0; point < point_count(axes_); ++point) {
    VariantSpec spec = at(variant, point);
    const auto [found, is_new] = known.try_emplace(compiled_text(spec), builds_.size());
    if (is_new) builds_.push_back({std::move(spec)});
    by_point.push_back(found->second);
    if (builds_.size() > most_builds) {
      throw InputError(
          fmt::format("The sweep would compile more than {} kernels. Use fewer values, or search them with "
                      "warpmeter-cli tune.",
                      most_builds));
    }
  }
  if (known.size() > 1) by_point_[{variant.group, variant.name}] = std::move(by_point);
}

const Planned& PointCode::wait_for(std::size_t build) {
  // Compiles take the cores in no order, so only the next few are started.
  const auto place = static_cast<std::size_t>(std::ranges::find(order_, build) - order_.begin());
  const std::size_t window = std::clamp(std::thread::hardware_concurrency(), 2U, 24U);
  for (; started_ < std::min(order_.size(), place + 1 + window); ++started_)
    compile_ahead(source_, {builds_[order_[started_]].spec});
  if (builds_[build].found) return *builds_[build].found;
  source_.link->check_cancelled();
  Planned planned{builds_[build].spec};
  try {
    planned = find_code(source_, {planned.spec}).front();
  } catch (const InputError& error) {
    planned.error = error.what();
  }
  const auto is_own = [&](const auto& entry) { return std::ranges::count(entry.second, build) > 0; };
  planned.compile_time = builds_[std::ranges::find_if(by_point_, is_own)->second.front()].found->compile_time;
  return builds_[build].found.emplace(std::move(planned));
}

void PointCode::compile_through(std::size_t point, std::span<const Planned> firsts, Preparation& preparation) {
  for (; next_point_ <= point; ++next_point_) compile_point(next_point_, firsts, preparation);
}

void PointCode::compile_point(std::size_t point, std::span<const Planned> firsts, Preparation& preparation) {
  std::vector<Planned> all(firsts.begin(), firsts.end());
  std::vector<Build*> builds(all.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    const auto own = by_point_.find(preparation.result.variants[i].key());
    if (own == by_point_.end()) continue;
    all[i] = wait_for(own->second[point]);
    builds[i] = &builds_[own->second[point]];
  }
  plan_point_again(point, all, content_finder(*source_.request, source_.capture), source_.capture, preparation);
  for (std::size_t i = 0; i < all.size(); ++i) {
    Variant& variant = preparation.result.variants[i];
    PreparedVariant& prepared = preparation.variants[i];
    protocol::Compiled event{{i, point}};
    if (Build* build = builds[i]; build != nullptr && !all[i].error) {
      if (!std::exchange(build->announced, true)) {
        build->index = variant.builds.size();
        event.code = variant.builds.emplace_back(codes_of(all[i]));
        prepared.builds.push_back(all[i].code);
      }
      variant.points[point].build = build->index;
      if (build->index) prepared.build_at[point] = *build->index;
    }
    event.point = variant.points[point];
    source_.link->send(event);
  }
}

}  // namespace warpmeter::worker
