#include "guess/groups.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "guess/name_words.hpp"
#include "guess/proposal.hpp"
#include "ptx/kernel_traits.hpp"
#include "source/outline.hpp"
#include "text/strings.hpp"

namespace warpmeter::guess {
namespace {

struct Call {
  std::size_t variant = 0;
  const KernelGuess* kernel = nullptr;
  const StatedLaunch* launch = nullptr;
};

/// By site, in the order of the source.
using Calls = std::map<std::size_t, Call>;

bool one_feeds_another(std::span<const Call> calls) {
  std::set<std::string> written;
  for (const Call& call : calls) {
    const auto& memory = call.kernel->footprint.memory;
    for (const auto& [name, passed] : call.launch->pointers) {
      if (memory.contains(name) && memory.at(name).read && written.contains(passed)) return true;
    }
    for (const auto& [name, passed] : call.launch->pointers) {
      if (memory.contains(name) && memory.at(name).written) written.insert(passed);
    }
  }
  return false;
}

/// A launcher that times rivals calls them in turn too, on the same kinds of arguments, and none needs another's
/// output.
bool are_rivals(std::span<const Call> calls) {
  const auto is_like_first = [&](const Call& call) {
    const auto size_and_kind = [](const Parameter& each) { return std::pair(each.type.size, each.pointers.size()); };
    return std::ranges::equal(call.kernel->code->parameters, calls.front().kernel->code->parameters, {}, size_and_kind,
                              size_and_kind);
  };
  return std::ranges::all_of(calls, is_like_first) && !one_feeds_another(calls);
}

/// Returns the variants that are steps, in order.
std::vector<std::size_t> group_steps(std::span<const KernelGuess> kernels, Proposal& proposal) {
  std::map<int, Calls> branches;
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    for (const StatedLaunch& launch : kernels[i].launches)
      branches[launch.branch].emplace(launch.site, Call{i, &kernels[i], &launch});
  }
  std::vector<std::size_t> steps;
  for (const auto& [branch, sites] : branches) {
    std::vector<Call> calls;
    std::set<std::string> names;
    for (const auto& [site, call] : sites) {
      if (std::ranges::count(steps, call.variant) == 0 &&
          names.insert(bare_name(proposal.variants[call.variant].name)).second)
        calls.push_back(call);
    }
    if (calls.size() < 2 || are_rivals(calls)) continue;
    const std::string& launcher = calls.front().launch->launcher;
    std::string name = launcher;
    for (int number = 2; std::ranges::count(proposal.groups, name, &GroupSpec::name) > 0; ++number)
      name = fmt::format("{} {}", launcher, number);
    proposal.groups.push_back({name, GroupKind::steps, fmt::format("{}() launches them one after another.", launcher)});
    for (const Call& call : calls) {
      steps.push_back(call.variant);
      proposal.variants[call.variant].group = name;
    }
  }
  return steps;
}

/// A kernel that reads nothing and is named so prepares data, unless the file has no other kind.
void set_preparations_aside(std::span<const KernelGuess> kernels, Proposal& proposal) {
  std::vector<ProposedVariant*> preparing;
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    if (is_set_up_name(bare_name(proposal.variants[i].name)) &&
        std::ranges::none_of(kernels[i].footprint.memory, [](const auto& each) { return each.second.read; }))
      preparing.push_back(&proposal.variants[i]);
  }
  if (preparing.size() == kernels.size()) return;
  for (ProposedVariant* variant : preparing) {
    if (!variant->group.empty()) continue;
    variant->group = set_aside_group;
    variant->why_unticked = "only prepares data";
  }
}

/// That of its first buffer.
std::string data_type_of(const Code& code) {
  for (const Parameter& parameter : code.parameters) {
    for (const PointerField& pointer : parameter.pointers) {
      if (!pointer.pointee.fields.empty()) return std::string(name_of(pointer.pointee.fields.front().scalar));
    }
  }
  return "other";
}

/// What a kernel does with the buffers that it is passed.
struct Job {
  std::size_t reads = 0;
  std::size_t only_reads = 0;
  std::set<std::string> outputs;
  bool goes_backward = false;

  /// A rival may work in place, add to its output, or have scratch memory.
  [[nodiscard]] bool is_like(const Job& other) const {
    return goes_backward == other.goes_backward &&
           ((reads == other.reads && outputs.size() == other.outputs.size()) || only_reads == other.only_reads ||
            outputs.empty() || other.outputs.empty() ||
            std::ranges::find_first_of(outputs, other.outputs) != outputs.end());
  }
};

Job job_of(const Code& code, const std::string& name) {
  const KernelTraits traits = ptx::traits_of(code);
  Job job{.goes_backward = has_word(bare_name(name), "backward bwd backprop")};
  for (std::size_t i = 0; i < code.parameters.size(); ++i) {
    for (const PointerField& pointer : code.parameters[i].pointers) {
      const PointerAccess access = traits.access({i, pointer.offset});
      job.reads += access.reads() ? 1 : 0;
      job.only_reads += access.reads() && !access.writes() ? 1 : 0;
      if (access.writes()) job.outputs.insert(code.parameters[i].name + pointer.path);
    }
  }
  return job;
}

/// The variants that have no group yet, by the job that they do.
std::vector<std::vector<std::size_t>> by_job(std::span<const KernelGuess> kernels, const Proposal& proposal) {
  std::map<std::size_t, Job> jobs;
  std::vector<std::vector<std::size_t>> all;
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    if (!proposal.variants[i].group.empty()) continue;
    const Job& job = jobs[i] = job_of(*kernels[i].code, proposal.variants[i].name);
    const auto known = std::ranges::find_if(all, [&](const std::vector<std::size_t>& each) {
      return std::ranges::any_of(each, [&](std::size_t other) { return jobs.at(other).is_like(job); });
    });
    (known == all.end() ? all.emplace_back() : *known).push_back(i);
  }
  return all;
}

/// One kernel for each type is a comparison of the types.
void group_by_type(std::span<const KernelGuess> kernels, std::span<const std::size_t> rivals, const std::string& job,
                   Proposal& proposal) {
  std::map<std::string, std::vector<std::size_t>> types;
  for (const std::size_t i : rivals) types[data_type_of(*kernels[i].code)].push_back(i);
  if (std::ranges::count_if(types, [](const auto& type) { return type.second.size() > 1; }) < 2) {
    if (!job.empty())
      proposal.groups.push_back(
          {job, GroupKind::rivals, "The file's other kernels seem to do other jobs, by their buffers or their names."});
    for (const std::size_t variant : rivals) proposal.variants[variant].group = job;
    return;
  }
  for (const auto& [type, variants] : types) {
    const std::string name = job.empty() ? type : fmt::format("{}, {}", job, type);
    proposal.groups.push_back({name, GroupKind::rivals, "They work on the same type of data."});
    for (const std::size_t variant : variants) proposal.variants[variant].group = name;
  }
}

void group_rivals(std::span<const KernelGuess> kernels, Proposal& proposal) {
  const std::vector<std::vector<std::size_t>> jobs = by_job(kernels, proposal);
  for (const std::vector<std::size_t>& rivals : jobs) {
    std::string name = proposal.variants[rivals.front()].name + (rivals.size() > 1 ? " and rivals" : "");
    while (std::ranges::count(proposal.groups, name, &GroupSpec::name) > 0) name += " again";
    group_by_type(kernels, rivals, jobs.size() == 1 ? "" : name, proposal);
  }
}

}  // namespace

void group_kernels(std::span<const KernelGuess> kernels, Proposal& proposal) {
  const std::vector<std::size_t> steps = group_steps(kernels, proposal);
  set_preparations_aside(kernels, proposal);
  group_rivals(kernels, proposal);
  std::vector<ProposedVariant> ordered;
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    if (std::ranges::count(steps, i) == 0) ordered.push_back(std::move(proposal.variants[i]));
  }
  for (const std::size_t step : steps) ordered.push_back(std::move(proposal.variants[step]));
  proposal.variants = std::move(ordered);
}

}  // namespace warpmeter::guess
