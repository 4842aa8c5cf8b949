#include "lineup/uses.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "ptx/kernel_traits.hpp"
#include "text/strings.hpp"

namespace warpmeter::lineup {
namespace {

/// A pointer among the parameters, or a variable, with the memory that it leads to.
struct Way {
  std::string name;
  PointerSite site;
  const Layout* element = nullptr;
  std::optional<std::size_t> memory;
  std::uint64_t address = 0;
};

std::vector<Way> ways_of(const CapturedLaunch& launch, const Code& code) {
  std::vector<Way> ways;
  for (std::size_t i = 0; i < code.parameters.size(); ++i) {
    for (const PointerField& pointer : code.parameters[i].pointers) {
      const std::uint64_t address = launch.word_at(launch.parameters[i].offset + pointer.offset);
      ways.push_back({code.parameters[i].name + pointer.path,
                      {i, pointer.offset},
                      &pointer.pointee,
                      launch.memory_at(address),
                      address});
    }
  }
  for (std::size_t i = 0; i < code.symbols.size(); ++i) {
    const auto saved = std::ranges::find(launch.memory, code.symbols[i].linkage_name, &CapturedMemory::symbol);
    if (saved == launch.memory.end()) continue;
    ways.push_back({code.symbols[i].name,
                    {code.parameters.size() + i, 0},
                    &code.symbols[i].element,
                    static_cast<std::size_t>(saved - launch.memory.begin()),
                    saved->address});
  }
  return ways;
}

std::uint64_t changed_bytes(const CapturedMemory& memory, const os::PageReader& pages) {
  if (memory.after.value_or(memory.before) == memory.before) return 0;
  const std::vector<os::PageId> before = pages.list(memory.before, memory.bytes);
  const std::vector<os::PageId> after = pages.list(*memory.after, memory.bytes);
  const auto differing = std::mismatch(before.rbegin(), before.rend(), after.rbegin()).first;
  if (differing == before.rend()) return 0;
  const std::uint64_t start = static_cast<std::uint64_t>(before.rend() - differing - 1) * os::page_bytes;
  const std::uint64_t bytes = std::min<std::uint64_t>(os::page_bytes, memory.bytes - start);
  const std::string was = pages.read(memory.before, start, bytes);
  const std::string is = pages.read(*memory.after, start, bytes);
  return start + static_cast<std::uint64_t>(was.rend() - std::mismatch(was.rbegin(), was.rend(), is.rbegin()).first);
}

void join_split_outputs(std::vector<MemoryUse>& uses) {
  for (std::size_t i = uses.size(); i-- > 1;) {
    MemoryUse& first = uses[i - 1];
    if (first.memory != uses[i].memory || first.offset + first.bytes != uses[i].offset || !first.access.writes() ||
        first.access != uses[i].access)
      continue;
    first.bytes += uses[i].bytes;
    uses.erase(uses.begin() + static_cast<std::ptrdiff_t>(i));
  }
}

void name_uses(CapturedLaunch& launch, const Code& code) {
  for (const Way& way : ways_of(launch, code)) {
    for (MemoryUse& use : launch.uses) {
      if (use.name.empty() && use.memory == way.memory && launch.memory[use.memory].address + use.offset == way.address)
        use.name = way.name;
    }
  }
}

}  // namespace

std::set<std::uint64_t> pointers_of(const CapturedLaunch& launch) {
  std::set<std::uint64_t> pointers;
  for (std::size_t offset = 0; offset < launch.arguments.size(); offset += sizeof(std::uint64_t)) {
    if (launch.memory_at(launch.word_at(offset))) pointers.insert(launch.word_at(offset));
  }
  return pointers;
}

const OwnKernel* kernel_of(const OwnKernels& kernels, const CapturedLaunch& launch) {
  const auto found = kernels.find(launch.symbol);
  const auto fits = [](const ParameterPlace& place, const Parameter& each) { return place.bytes == each.type.size; };
  return found != kernels.end() && std::ranges::equal(launch.parameters, found->second.code->parameters, fits)
             ? &found->second
             : nullptr;
}

bool is_describable(const CapturedLaunch& launch, const Code& code) {
  const LaunchAttributes& attributes = launch.attributes;
  if (!launch.refusal.empty() || why_not_replayable(code) || attributes.window || !attributes.textures.empty())
    return false;
  const std::vector<Way> ways = ways_of(launch, code);
  for (const Way& way : ways) {
    if (!way.memory && way.address != 0) return false;
    if (!way.memory) continue;
    const CapturedMemory& memory = launch.memory[*way.memory];
    if (way.element->size == 0 || memory.bytes % way.element->size != 0 || memory.holds_pointers ||
        memory.residence == Residence::host || (!memory.symbol.empty() && launch.memory_at(memory.address)))
      return false;
  }
  return std::ranges::all_of(
      pointers_of(launch), [&](std::uint64_t pointer) { return std::ranges::count(ways, pointer, &Way::address) > 0; });
}

std::string host_pointer_refusal(const CapturedLaunch& launch, const Code& code) {
  std::vector<Way> strays = ways_of(launch, code);
  // The end of a range is one past its last byte.
  std::erase_if(strays,
                [&](const Way& way) { return way.memory || way.address == 0 || launch.memory_at(way.address - 1); });
  if (strays.empty()) return {};
  const KernelTraits traits = ptx::traits_of(code);
  std::vector<std::string> names;
  for (const Way& way : strays) {
    if (traits.access(way.site).reads() || traits.access(way.site).writes()) names.push_back(in_quotes(way.name));
  }
  if (names.empty()) return {};
  return fmt::format("{} {} not point to device memory. Pass what cudaMalloc returned.", joined(names, ", "),
                     names.size() == 1 ? "does" : "do");
}

std::vector<MemoryUse> declared_uses(const CapturedLaunch& launch, const Code& code, const os::PageReader& pages) {
  const KernelTraits traits = ptx::traits_of(code);
  std::vector<MemoryUse> uses;
  for (const Way& way : ways_of(launch, code)) {
    if (!way.memory) continue;
    const CapturedMemory& memory = launch.memory[*way.memory];
    auto use = std::ranges::find(uses, *way.memory, &MemoryUse::memory);
    if (use == uses.end())
      use = uses.insert(use, {*way.memory, 0, memory.bytes, {}, way.name, changed_bytes(memory, pages)});
    const PointerAccess access = traits.access(way.site);
    use->access = {use->access.loads || access.loads, use->access.stores || access.stores,
                   use->access.updates || access.updates};
  }
  return uses;
}

std::vector<MemoryUse> pieces_of(const CapturedLaunch& launch, const os::PageReader& pages) {
  const std::set<std::uint64_t> pointers = pointers_of(launch);
  std::vector<MemoryUse> pieces;
  for (std::size_t i = 0; i < launch.memory.size(); ++i) {
    const CapturedMemory& memory = launch.memory[i];
    const bool whole = !memory.symbol.empty() || memory.holds_pointers || memory.indirect;
    for (std::uint64_t offset = 0; offset < memory.bytes; offset += pieces.back().bytes) {
      const auto next = pointers.upper_bound(memory.address + offset);
      const std::uint64_t end = whole || next == pointers.end() ? memory.bytes : *next - memory.address;
      const std::uint64_t bytes = std::min(end, memory.bytes) - offset;
      const os::PageId after = memory.after.value_or(memory.before);
      const bool changed =
          after != memory.before && pages.digest(after, offset, bytes) != pages.digest(memory.before, offset, bytes);
      const bool reached = whole || changed || pointers.contains(memory.address + offset);
      pieces.push_back({i, offset, bytes, {.loads = reached, .stores = changed}});
    }
  }
  return pieces;
}

void settle_uses(std::vector<CapturedLaunch>& launches, const OwnKernels& kernels) {
  // By process and allocation: one that was freed says nothing of the next at its address.
  std::map<std::pair<std::uint32_t, std::uint64_t>, std::set<std::uint64_t>> pointers;
  for (const CapturedLaunch& launch : launches) {
    for (const std::uint64_t pointer : pointers_of(launch))
      pointers[{launch.process, launch.memory[launch.memory_at(pointer).value()].id}].insert(pointer);
  }
  for (CapturedLaunch& launch : launches) {
    const OwnKernel* own = kernel_of(kernels, launch);
    if (own != nullptr && is_describable(launch, *own->code)) continue;
    std::erase_if(launch.uses, [](const MemoryUse& use) { return !use.access.reads() && !use.access.writes(); });
    join_split_outputs(launch.uses);
    for (MemoryUse& use : launch.uses) {
      const CapturedMemory& memory = launch.memory[use.memory];
      const std::set<std::uint64_t>& known = pointers[{launch.process, memory.id}];
      const auto next = known.upper_bound(memory.address + use.offset);
      if (!use.access.writes() && memory.symbol.empty() && next != known.end())
        use.bytes = std::min(use.bytes, *next - memory.address - use.offset);
    }
    if (own != nullptr) name_uses(launch, *own->code);
  }
}

const Layout* element_named(const Code& code, const std::string& name) {
  for (const Parameter& parameter : code.parameters) {
    for (const PointerField& pointer : parameter.pointers) {
      if (parameter.name + pointer.path == name) return &pointer.pointee;
    }
  }
  const auto symbol = std::ranges::find(code.symbols, name, &Symbol::name);
  return symbol == code.symbols.end() ? nullptr : &symbol->element;
}

std::string sample_of(const CapturedMemory& memory, bool after, std::uint64_t offset, std::uint64_t bytes,
                      const os::PageReader& pages) {
  constexpr std::uint64_t sampled_bytes = 16384;
  return pages.read(after ? memory.after.value_or(memory.before) : memory.before, offset,
                    std::min(bytes, sampled_bytes));
}

std::uint64_t number_bytes(std::string_view sample) {
  return size_of(likely_real(std::as_bytes(std::span(sample))).value_or(Scalar::i32));
}

bool are_nearly_equal(std::string_view first, std::string_view second) {
  constexpr std::size_t least_bytes = 256;
  const std::size_t bytes = std::min(first.size(), second.size());
  if (bytes < least_bytes) return false;
  const auto a = std::as_bytes(std::span(first).first(bytes));
  const auto b = std::as_bytes(std::span(second).first(bytes));
  const std::optional<Scalar> own = likely_real(a);
  if (!own) return std::ranges::equal(a, b) && !std::ranges::equal(a.subspan(4), a.first(a.size() - 4));
  const auto agree_as = [&](Scalar other) {
    double size = 0;
    double distance = 0;
    double roughness = 0;
    for (std::size_t i = 1; i < bytes / std::max(size_of(*own), size_of(other)); ++i) {
      const auto value = static_cast<double>(load(*own, &a[i * size_of(*own)]));
      size += std::abs(value);
      distance += std::abs(value - static_cast<double>(load(other, &b[i * size_of(other)])));
      roughness += std::abs(value - static_cast<double>(load(*own, &a[(i - 1) * size_of(*own)])));
    }
    return distance < 0.02 * size && distance < 0.1 * roughness;
  };
  return agree_as(*own) || agree_as(likely_real(b).value_or(*own));
}

std::vector<PassedValue> passed_values(const CapturedLaunch& launch, const Code& code) {
  std::vector<PassedValue> values;
  for (std::size_t i = 0; i < code.parameters.size(); ++i) {
    const Parameter& parameter = code.parameters[i];
    const auto bytes = std::as_bytes(std::span(launch.arguments)).subspan(launch.parameters.at(i).offset);
    for (const Field& field : parameter.type.fields) {
      PassedValue& value = values.emplace_back(PassedValue{parameter.name + field.path, field.scalar});
      for (std::uint64_t at = 0; at < field.count; ++at)
        value.numbers.push_back(load(field.scalar, &bytes[field.offset + (at * size_of(field.scalar))]));
    }
  }
  return values;
}

}  // namespace warpmeter::lineup
