#include "lineup/names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "guess/name_words.hpp"
#include "lineup/groups.hpp"
#include "text/demangle.hpp"
#include "text/strings.hpp"
#include "text/units.hpp"

namespace warpmeter::lineup {
namespace {

constexpr std::size_t longest_name = 44;

/// The names in a text, without the namespaces in front of them.
std::vector<std::string_view> names_in(std::string_view text) {
  std::vector<std::string_view> names;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t start = at;
    while (at < text.size() && is_word_character(text[at])) ++at;
    const bool is_scope = text.substr(at).starts_with("::");
    if (at > start && !is_scope && std::isdigit(static_cast<unsigned char>(text[start])) == 0)
      names.push_back(text.substr(start, at - start));
  }
  return names;
}

/// PyTorch and Thrust run most operations through a few kernels, and name each in a template argument.
std::string operation_in(std::string_view arguments) {
  for (const std::string_view name : names_in(arguments)) {
    std::string plain(name);
    for (const char* noise : {"CUDAFunctorOnSelf_", "CUDAFunctorOnOther_", "CUDAFunctor_", "_kernel_cuda",
                              "_kernel_impl", "_kernel", "_functor", "Functor", "_cuda", "Ops", "launch_"})
      plain = replaced(plain, noise, "");
    if (plain != name && !is_among(plain, "Binary AUnary BUnary gpu gpu_nocast")) return plain;
  }
  return {};
}

std::string chain_name(const Unit& unit) {
  if (!unit.name.empty()) return unit.name;
  const auto& launches = unit.launches;
  std::vector<std::string> parts;
  for (auto run = launches.begin(); run != launches.end();) {
    const auto end =
        std::find_if(run, launches.end(), [&](const Observed* each) { return each->name != (*run)->name; });
    parts.push_back((*run)->name + (end - run > 1 ? fmt::format(" × {}", end - run) : ""));
    run = end;
  }
  std::string all = joined(parts, " + ");
  if (parts.size() <= 2 || all.size() <= longest_name) return all;
  const Observed* longest = std::ranges::max(launches, {}, [](const Observed* each) {
    return each->launch->times_ns.empty() ? 0 : std::ranges::min(each->launch->times_ns);
  });
  return fmt::format("{} + {} more", longest->name, launches.size() - 1);
}

/// What could tell one run of a kernel from another, the most telling first.
std::vector<std::string> traits_of(const Unit& unit, std::span<const std::string> commands) {
  const Observed& first = *unit.launches.front();
  const CapturedLaunch& launch = *first.launch;
  std::vector<std::string> traits{launch.command < commands.size() ? commands[launch.command] : "",
                                  launch.attributes.window ? "L2 window" : "no L2 window",
                                  "block " + extent_text(launch.block)};
  for (const PassedValue& value :
       first.own != nullptr ? passed_values(launch, *first.own->code) : std::vector<PassedValue>())
    traits.push_back(fmt::format("{} = {}", value.name,
                                 value.numbers.empty() ? "" : number_text(static_cast<double>(value.numbers.front()))));
  traits.push_back("grid " + extent_text(launch.grid));
  traits.push_back(fmt::format("{} shared bytes", launch.shared_bytes));
  const std::vector<const Touch*> inputs = unit.inputs();
  const auto made = std::ranges::max_element(
      inputs, {}, [](const Touch* each) { return each->producer == nullptr ? 0 : each->producer->number; });
  traits.push_back(made == inputs.end() || (*made)->producer == nullptr ? "on the host's data"
                                                                        : "after " + (*made)->producer->name);
  traits.push_back(fmt::format("launch {}", launch.sequence + 1));
  return traits;
}

std::string distinct_name(const Candidate& own, std::span<const Candidate> all, std::span<const std::string> commands) {
  std::string name = chain_name(own.unit());
  std::vector<std::vector<std::string>> namesakes;
  for (const Candidate& other : all) {
    if (other.group == own.group && chain_name(other.unit()) == name)
      namesakes.push_back(traits_of(other.unit(), commands));
  }
  const std::vector<std::string> traits = traits_of(own.unit(), commands);
  for (std::size_t i = 0; namesakes.size() > 1 && i < traits.size(); ++i) {
    std::set<std::string> different;
    for (const std::vector<std::string>& each : namesakes) different.insert(i < each.size() ? each[i] : "");
    if (different.size() == namesakes.size()) return fmt::format("{} ({})", name, traits[i]);
  }
  return name;
}

}  // namespace

std::string readable_name(const std::string& symbol) {
  std::string text = replaced(demangled(symbol), "(anonymous namespace)::", "");
  // The return type may be a template too, so the name is the last word outside all brackets.
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t i = 0; i < text.size() && (depth > 0 || text[i] != '('); ++i) {
    depth += static_cast<int>(text[i] == '<') - static_cast<int>(text[i] == '>');
    if (depth == 0 && text[i] == ' ') start = i + 1;
  }
  text.erase(0, start);
  const std::string_view head = until(text, "<(");
  const std::vector<std::string_view> scopes = split(head, ':');
  const bool says_nothing = scopes.size() > 2 && is_among(scopes.back(), "kernel Kernel");
  std::string name(scopes[scopes.size() - (says_nothing ? 3 : 1)]);
  const std::string_view arguments = std::string_view(text).substr(head.size());
  if (head.starts_with("cutlass::") && !names_in(arguments).empty()) name = names_in(arguments).front();
  name = replaced(name, "cudnn_generated_fort_native_", "cuDNN ");
  if (name.starts_with("nvjet") || contains(text, "cublas")) name = "cuBLAS " + name;
  if (arguments.starts_with('<')) {
    const std::string_view plain = until(arguments, "(");
    const std::string operation = operation_in(arguments);
    if (!operation.empty()) {
      name = contains(name, "elementwise") && !contains(name, "distribution")
                 ? operation
                 : fmt::format("{}<{}>", until(name, "_"), operation);
    } else if (name.size() + plain.size() <= longest_name && plain.ends_with('>')) {
      name += plain;
    }
  }
  if (name.size() > longest_name) name.resize(std::min(longest_name, name.rfind('_', longest_name)));
  return name.empty() ? symbol.substr(0, longest_name) : name;
}

bool has_word(const Observed& observed, std::string_view words) { return guess::has_word(observed.name, words); }

std::vector<std::string> variant_names(std::span<const Candidate> candidates, std::span<const std::string> commands) {
  std::set<std::pair<std::string, std::string>> taken;
  std::vector<std::string> names;
  for (const Candidate& each : candidates) {
    const std::string plain =
        distinct_name(each, candidates, commands) + (each.unit().overlaps_copies() ? ", copies not timed" : "");
    std::string name = plain;
    for (int copy = 2; !taken.emplace(each.group, name).second; ++copy) name = fmt::format("{} ({})", plain, copy);
    names.push_back(std::move(name));
  }
  return names;
}

}  // namespace warpmeter::lineup
