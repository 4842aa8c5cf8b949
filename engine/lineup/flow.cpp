#include "lineup/flow.hpp"

#include <algorithm>
#include <ranges>

#include "lineup/names.hpp"

namespace warpmeter::lineup {
namespace {

std::uint64_t scalars_of(const CapturedLaunch& launch, const OwnKernel* own) {
  std::uint64_t digest = 0;
  const auto add = [&](std::uint64_t offset, std::uint64_t bytes) {
    if (bytes != sizeof digest || !launch.memory_at(launch.word_at(offset)))
      digest += os::word_hash(os::page_id({reinterpret_cast<const char*>(&launch.arguments[offset]), bytes}), offset);
  };
  for (std::size_t i = 0; i < launch.parameters.size(); ++i) {
    const auto [offset, bytes] = launch.parameters[i];
    // An empty struct takes one byte, a larger one has padding, and a lambda may hold an address of the host.
    const std::uint64_t word = launch.word_at(offset);
    const bool may_be_noise =
        bytes == 1 || bytes > sizeof word || (bytes == sizeof word && word >> 24 != 0 && word >> 47 == 0);
    if (own == nullptr && !may_be_noise && bytes > 0) add(offset, bytes);
    for (const Field& field : own == nullptr ? std::span<const Field>() : own->code->parameters[i].type.fields) {
      if (field.count > 0) add(offset + field.offset, field.count * size_of(field.scalar));
    }
  }
  return digest;
}

os::PageId digest_of(const os::PageReader& pages, const CapturedMemory& memory, os::PageId list, std::uint64_t address,
                     std::uint64_t bytes) {
  return bytes == memory.bytes ? list : pages.digest(list, address - memory.address, bytes);
}

bool is_still_there(const os::PageReader& pages, const Touch& written, const Touch& found) {
  const CapturedMemory& was = *written.memory;
  const CapturedMemory& is = *found.memory;
  if (!was.after || was.address != is.address || was.bytes != is.bytes) return false;
  const std::uint64_t first = std::max(written.address, found.address);
  const std::uint64_t bytes = std::min(written.address + written.bytes, found.address + found.bytes) - first;
  return *was.after == is.before ||
         digest_of(pages, was, *was.after, first, bytes) == digest_of(pages, is, is.before, first, bytes);
}

const Observed* producer_of(const os::PageReader& pages, std::span<const Observed> earlier, const Observed& reader,
                            const Touch& found) {
  for (const Observed& each : std::views::reverse(earlier)) {
    if (each.launch->process != reader.launch->process) break;
    // What lies further in is most often the next tensor.
    const auto written = std::ranges::find_if(
        each.touches, [&](const Touch& touch) { return touch.writes && found.address - touch.address < touch.bytes; });
    if (written == each.touches.end()) continue;
    // A benchmark that never fills its inputs finds there what the memory's last owner left.
    if (found.is_input() && written->memory->id != found.memory->id) return nullptr;
    const bool one_graph = each.launch->graph && each.launch->graph == reader.launch->graph;
    return one_graph || is_still_there(pages, *written, found) ? &each : nullptr;
  }
  return nullptr;
}

/// An input with no type is as long as it was written.
void take_producers_length(Touch& touch) {
  if (!touch.is_input() || touch.producer == nullptr || !touch.use->name.empty()) return;
  for (const Touch& written : touch.producer->touches) {
    if (written.writes && written.address == touch.address && written.bytes <= touch.memory->bytes - touch.use->offset)
      touch.bytes = written.bytes;
  }
}

bool reads_at(const Observed& observed, const Touch& place) {
  return std::ranges::any_of(observed.touches, [&](const Touch& each) { return each.reads && each.overlaps(place); });
}

}  // namespace

const Touch* Observed::main_output() const {
  const auto size = [](const Touch& touch) { return touch.writes ? touch.bytes : 0; };
  const auto largest = std::ranges::max_element(touches, {}, size);
  return largest == touches.end() || !largest->writes ? nullptr : &*largest;
}

Link link_between(const Observed& earlier, const Observed& later) {
  const bool has_inputs = std::ranges::any_of(earlier.touches, &Touch::is_input);
  const bool same_inputs = has_inputs && std::ranges::all_of(earlier.touches, [&](const Touch& each) {
                             return !each.is_input() || reads_at(later, each);
                           });
  Link link = Link::none;
  for (const Touch& touch : later.touches) {
    if (!touch.reads || touch.producer != &earlier) continue;
    link = std::max(link, touch.writes && (same_inputs || reads_at(earlier, touch)) ? Link::in_turn : Link::feeds);
  }
  return link;
}

std::vector<Observed> observe_launches(const Capture& capture, const OwnKernels& kernels) {
  const bool any_on_chosen = !std::ranges::all_of(capture.launches, &CapturedLaunch::other_gpu);
  std::vector<Observed> all;
  for (std::uint32_t i = 0; i < capture.launches.size(); ++i) {
    const CapturedLaunch& launch = capture.launches[i];
    if (launch.other_gpu && any_on_chosen) continue;
    const OwnKernel* own = kernel_of(kernels, launch);
    Observed& observed =
        all.emplace_back(Observed{i + 1, &launch, own, own != nullptr ? own->name : readable_name(launch.symbol),
                                  launch.family(), scalars_of(launch, own)});
    // It is no repeat of a sound launch.
    if (own != nullptr && !launch.refusal.empty() && launch.refusal == host_pointer_refusal(launch, *own->code)) {
      observed.name += " on host pointers";
      ++observed.scalars;
    }
    for (const MemoryUse& use : launch.uses) {
      const CapturedMemory& memory = launch.memory[use.memory];
      observed.touches.push_back(
          {&memory, &use, memory.address + use.offset, use.bytes, use.access.reads(), use.access.writes()});
    }
  }
  return all;
}

std::vector<Observed> observe(const Capture& capture, const OwnKernels& kernels, const os::PageReader& pages) {
  std::vector<Observed> all = observe_launches(capture, kernels);
  os::for_each_in_parallel(all.size(), [&](std::size_t i) {
    for (Touch& touch : all[i].touches) {
      touch.producer = producer_of(pages, std::span(all).first(i), all[i], touch);
    }
  });
  for (Observed& observed : all) {
    for (Touch& touch : observed.touches) take_producers_length(touch);
  }
  os::for_each_in_parallel(all.size(), [&](std::size_t i) {
    for (Touch& touch : all[i].touches) {
      if (touch.reads) touch.found = digest_of(pages, *touch.memory, touch.memory->before, touch.address, touch.bytes);
    }
  });
  return all;
}

bool compares_results(const Observed& observed, const os::PageReader& pages) {
  const auto sample = [&](const Touch& each) {
    return sample_of(*each.memory, false, each.use->offset, each.bytes, pages);
  };
  for (const Touch& a : observed.touches) {
    for (const Touch& b : observed.touches) {
      if (&a == &b || !a.is_input() || !b.is_input() || a.producer == nullptr || a.producer == b.producer ||
          std::ranges::none_of(a.producer->touches, &Touch::reads))
        continue;
      // A residual connection adds a result to what it was computed from, which may be much like it.
      if (reads_at(*a.producer, b) || (b.producer != nullptr && reads_at(*b.producer, a))) continue;
      if (are_nearly_equal(sample(a), sample(b))) return true;
    }
  }
  return false;
}

bool write_alike(const Observed& a, const Observed& b, const os::PageReader& pages) {
  const auto sample = [&](const Touch& each) {
    return sample_of(*each.memory, true, each.use->offset, each.bytes, pages);
  };
  return std::ranges::any_of(a.touches, [&](const Touch& own) {
    return own.writes && std::ranges::any_of(b.touches, [&](const Touch& other) {
             return other.writes && other.bytes == own.bytes && are_nearly_equal(sample(own), sample(other));
           });
  });
}

}  // namespace warpmeter::lineup
