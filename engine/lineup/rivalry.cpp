#include "lineup/rivalry.hpp"

#include <algorithm>

namespace warpmeter::lineup {
namespace {

/// Memory that is freed comes back at the same address for the next problem.
bool is_same_buffer(const Touch& a, const Touch& b) {
  return a.address == b.address && a.memory->bytes == b.memory->bytes;
}

/// One of at least that many bytes.
bool share_an_input(const Unit& a, const Unit& b, std::uint64_t least_bytes = 0) {
  const std::vector<const Touch*> others = b.inputs();
  return std::ranges::any_of(a.inputs(), [&](const Touch* own) {
    return own->bytes >= least_bytes && std::ranges::any_of(others, [&](const Touch* other) {
             return is_same_buffer(*own, *other) || (own->found != 0 && own->found == other->found);
           });
  });
}

/// Each pointer among its arguments, with the allocation that it leads to.
std::set<std::pair<std::uint64_t, std::uint64_t>> passed_to(const Unit& unit) {
  std::set<std::pair<std::uint64_t, std::uint64_t>> passed;
  for (const Observed* each : unit.launches) {
    const CapturedLaunch& launch = *each->launch;
    for (const std::uint64_t pointer : pointers_of(launch))
      passed.emplace(pointer, launch.memory[launch.memory_at(pointer).value()].id);
  }
  return passed;
}

/// What it would have read and written does not show, but what it was passed does.
bool is_passed_like(const Unit& idle, const Unit& other) {
  const auto own = passed_to(idle);
  const auto others = passed_to(other);
  return own == others || std::ranges::find_first_of(own, others) != own.end() ||
         std::ranges::count(idle.launches.front()->launch->memory, other.output_bytes(), &CapturedMemory::bytes) > 0;
}

}  // namespace

Rivalry::Rivalry(std::span<const Series> all, const os::PageReader& pages) : pages_(&pages) {
  constexpr std::size_t fewest_extents = 3;
  std::map<std::uint64_t, std::set<std::uint64_t>> extents;
  for (const Series& series : all) {
    for (const Unit* unit : series) {
      if (const Touch* output = unit->output(); output != nullptr && output->use->name.empty())
        extents[output->address].insert(output->bytes);
      for (const Unit* other : series) note_sizes(*unit, *other);
    }
  }
  several_sizes_ = !size_names_.empty() ||
                   std::ranges::any_of(extents, [](const auto& each) { return each.second.size() >= fewest_extents; });
}

std::string_view Rivalry::between(const Unit& a, const Unit& b) const {
  const auto is_refused = [](const Unit& each) { return !each.launches.front()->launch->refusal.empty(); };
  if ((is_refused(a) || is_refused(b)) && (a.output() == nullptr || b.output() == nullptr))
    return "what one of them writes is not known";
  // The compiler may have removed the work of a kernel, which its author will want to hear of.
  if ((a.output() == nullptr && is_passed_like(a, b)) || (b.output() == nullptr && is_passed_like(b, a)))
    return "they take the same kinds of buffers, though one writes nothing";
  // A library's largest output may be its workspace, so each counts.
  for (const Touch* own : a.outputs()) {
    for (const Touch* other : b.outputs()) {
      if (const std::string_view why = by_output(a, *own, b, *other); !why.empty()) return why;
    }
  }
  return {};
}

/// An argument is a size where a kernel gets more threads as it grows.
void Rivalry::note_sizes(const Unit& larger, const Unit& smaller) {
  if (larger.threads() <= smaller.threads()) return;
  const auto own = counters_of(larger);
  const auto others = counters_of(smaller);
  // The last is the size of the output, and a block's size may be an argument too.
  for (std::size_t i = 0; i + 1 < std::min(own.size(), others.size()); ++i) {
    if (own[i].second <= others[i].second || own[i].second == volume(larger.launches.front()->launch->block)) continue;
    size_names_.insert(own[i].first);
    if (larger.output() != nullptr && smaller.output() != nullptr &&
        is_same_buffer(*larger.output(), *smaller.output()))
      reused_.emplace(larger.output()->address, larger.output()->bytes);
  }
}

/// In a buffer that serves for several sizes, only a change shows how far a kernel with source wrote.
std::optional<std::uint64_t> Rivalry::extent_of(const Touch& output) const {
  const bool hidden = !output.use->name.empty() && output.use->changed == 0;
  return hidden && reused_.contains({output.address, output.bytes}) ? std::nullopt : std::optional(output.extent());
}

/// The last few numbers may have stayed as they were.
bool Rivalry::write_as_much(const Touch& own, const Touch& other) const {
  const auto [less, more] = std::minmax({extent_of(own).value_or(0), extent_of(other).value_or(0)});
  return less > 0 && more - less <= more / 64;
}

bool Rivalry::sizes_differ(const Unit& a, const Touch& own, const Unit& b, const Touch& other) const {
  const auto others = counters_of(b);
  bool named = false;
  for (const auto& [name, value] : counters_of(a)) {
    const auto twin = std::ranges::find(others, name, &std::pair<std::string, double>::first);
    if (!size_names_.contains(name) || twin == others.end()) continue;
    if (twin->second != value) return true;
    named = true;
  }
  return several_sizes_ && !named && !write_as_much(own, other);
}

std::string_view Rivalry::by_output(const Unit& a, const Touch& own, const Unit& b, const Touch& other) const {
  if (own.bytes != other.bytes && share_an_input(a, b) && write_alike(own, other, *pages_))
    return "they compute the same numbers, in types of their own";
  if (sizes_differ(a, own, b, other)) return {};
  const bool one_process = a.launches.front()->launch->process == b.launches.front()->launch->process;
  if (one_process && own.address == other.address &&
      (own.bytes == other.bytes || (is_same_buffer(own, other) && share_an_input(a, b))))
    return "they write the same buffer";
  // Partial sums differ in number, and totals are alike whatever the size of the problem.
  const bool both_reduce = a.data_bytes() >= 16 * own.bytes && b.data_bytes() >= 16 * other.bytes;
  const bool are_main = &own == a.output() && &other == b.output();
  if (both_reduce && are_main && share_an_input(a, b, 16 * std::max(own.bytes, other.bytes)))
    return "they reduce the same input";
  if (own.bytes == other.bytes && (both_reduce ? are_main && a.data_bytes() == b.data_bytes() : true))
    return "they write buffers of one size";
  if (!share_an_input(a, b)) return {};
  if (several_sizes_ && write_as_much(own, other)) return "they write as much, from the same input";
  return a.name.empty() ? "" : "they are NVTX ranges that read the same input";
}

}  // namespace warpmeter::lineup
