#include "guess/stated_launch.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "guess/argument_guess.hpp"
#include "guess/host_arithmetic.hpp"
#include "ptx/launch_hints.hpp"
#include "source/declarations.hpp"
#include "source/outline.hpp"
#include "text/demangle.hpp"
#include "text/strings.hpp"

namespace warpmeter::guess {
namespace {

std::string signature_of(const Code& code) { return replaced(demangled(code.symbol), "(anonymous namespace)::", ""); }

/// "float" and "32u" of "void tile<float, 32u>(float*)".
std::vector<std::string> template_arguments_of(const Code& code) {
  const std::string signature = signature_of(code);
  const std::size_t open = signature.find_first_of("<(");
  const std::size_t close = signature.rfind(">(");
  if (open == std::string::npos || close == std::string::npos || signature[open] != '<' || close < open) return {};
  return spelled_list(code_tokens(std::string_view(signature).substr(open + 1, close - open - 1)));
}

std::optional<Number> constant_in(const std::string& code, const LaunchSite& site) {
  return host_term(code, site, {}).value_or(Term{}).value;
}

/// The site with its launcher's template parameters as this instance has them. Nothing where it launches another.
std::optional<LaunchSite> for_instance(LaunchSite site, const std::vector<std::string>& arguments) {
  const std::size_t count = std::min(arguments.size(), site.template_arguments.size());
  for (std::size_t i = 0; i < count; ++i) {
    const auto parameter = site.template_parameters.find(site.template_arguments[i]);
    if (parameter != site.template_parameters.end()) parameter->second = arguments[i];
  }
  for (std::size_t i = 0; i < count; ++i) {
    const std::optional<Number> written = constant_in(site.template_arguments[i], site);
    const std::optional<Number> compiled = constant_in(arguments[i], {});
    if (written && compiled && *written != *compiled) return std::nullopt;
  }
  return site;
}

/// A depth that the data decides, such as an image's channels, may be 1.
std::optional<Dim3> block_at(const LaunchSite& site) {
  const std::vector<std::string> sides = host_sides(site.configuration[1], site);
  Dim3 block{1, 1, 1};
  for (std::size_t axis = 0; axis < sides.size(); ++axis) {
    const Number side = constant_in(sides[axis], site).value_or(axis == 2 ? 1 : 0);
    if (side < 1 || side > 1024) return std::nullopt;
    block.at(axis) = static_cast<std::uint64_t>(side);
  }
  return volume(block) <= 1024 ? std::optional(block) : std::nullopt;
}

Expression as_count(const Term& term) { return term.real ? "floor(" + term.text + ")" : term.text; }

/// As with a grid of batches and heads, whose sides may be anything: no index counts in blocks or tiles.
bool takes_a_problem_a_block(const Code& code) {
  return !code.mentions("%ntid") && ptx::launch_hints(code).tile == Dim3{};
}

class SiteReader {
 public:
  SiteReader(const LaunchSite& site, bool has_main) : site_(&site), has_main_(has_main) {}

  StatedLaunch read(const Code& code) {
    stated_ = {.launcher = site_->launcher, .branch = site_->branch, .block = block_at(*site_)};
    for (std::size_t i = 0; i < site_->arguments.size(); ++i) read_argument(code.parameters[i], site_->arguments[i]);
    bind_block();
    read_grid(code);
    if (site_->configuration.size() > 2) {
      const std::optional<Term> bytes = host_term(site_->configuration[2], *site_, bound_);
      if (bytes && bytes->value != 0) stated_.shared_bytes = as_count(*bytes);
    }
    return stated_;
  }

 private:
  void read_argument(const Parameter& parameter, const std::string& code) {
    if (!parameter.pointers.empty()) stated_.pointers[parameter.name] = code;
    if (!parameter.pointers.empty() || numbers_in(parameter.type) != 1) return;
    const Scalar scalar = parameter.type.fields.front().scalar;
    const bool size = is_size(role_of(parameter.name, scalar));
    const std::optional<Term> term = host_term(code, *site_, bound_);
    const bool constant = term && term->value;
    if (!term && code == host_sides(site_->configuration[1], *site_).front()) {
      stated_.numbers[parameter.name] = "block_x";
      return;
    }
    if (constant && size && !has_main_ && *term->value >= 1) {
      stated_.sizes[parameter.name] = static_cast<std::uint64_t>(*term->value);
    } else if (term && !(constant && has_main_)) {
      stated_.numbers[parameter.name] = is_real(scalar) ? term->text : as_count(*term);
      return;
    } else {
      has_free_size_ = has_free_size_ || size;
    }
    if (!is_real(scalar)) bound_[code] = "{" + parameter.name + "}";
  }

  /// So that the grid follows another block.
  void bind_block() {
    const std::string& block = site_->configuration[1];
    const std::vector<std::string> sides = host_sides(block, *site_);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::string name = fmt::format("block_{}", "xyz"[axis]);
      bound_.emplace(fmt::format("{}.{}", block, "xyz"[axis]), name);
      // One that also names a tile, in the kernel or its template arguments, is more than the block.
      const bool passed = axis < sides.size() && (std::ranges::count(site_->template_arguments, sides[axis]) > 0 ||
                                                  std::ranges::count(site_->arguments, sides[axis]) > 0);
      if (axis < sides.size() && is_identifier(sides[axis]) && !passed) bound_.emplace(sides[axis], name);
    }
  }

  void read_grid(const Code& code) {
    std::vector<Expression> grid;
    const std::vector<std::string> sides = host_sides(site_->configuration[0], *site_);
    for (const std::string& side : sides) {
      const std::optional<Term> term = host_term(side, *site_, bound_);
      if (!term && (sides.size() == 1 || !is_identifier(side) || !takes_a_problem_a_block(code))) return;
      grid.push_back(term ? as_count(*term) : "16");
    }
    // A fixed grid covers a size that was guessed only where its threads go on through it.
    const bool fixed = !contains(joined(grid, ""), "{");
    const bool covers =
        !has_free_size_ || !code.mentions("%ctaid") || code.mentions("%nctaid") || takes_a_problem_a_block(code);
    if (fixed && (has_main_ || !covers)) return;
    stated_.grid = std::move(grid);
  }

  const LaunchSite* site_;
  bool has_main_;
  bool has_free_size_ = false;
  Definitions bound_;
  StatedLaunch stated_;
};

}  // namespace

std::vector<StatedLaunch> stated_launches(const Code& code, std::span<const LaunchSite> sites, bool has_main) {
  const std::string name = bare_name(signature_of(code));
  const std::vector<std::string> arguments = template_arguments_of(code);
  std::vector<StatedLaunch> launches;
  for (std::size_t i = 0; i < sites.size(); ++i) {
    if (sites[i].kernel != name || sites[i].arguments.size() > code.parameters.size()) continue;
    const std::optional<LaunchSite> site = for_instance(sites[i], arguments);
    if (site) launches.emplace_back(SiteReader(*site, has_main).read(code)).site = i;
  }
  return launches;
}

Expression with_arguments(std::string_view stated, const NumberOf& number_of) {
  Expression text(until(stated, "{"));
  for (std::string_view rest = after(stated, "{"); !rest.empty(); rest = after(rest, "{")) {
    const Expression number = number_of(std::string(until(rest, "}")));
    text += contains(number, " ") && stated.size() > until(rest, "}").size() + 2 ? "(" + number + ")" : number;
    text += until(after(rest, "}"), "{");
  }
  return text;
}

}  // namespace warpmeter::guess
