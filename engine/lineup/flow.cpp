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

/// What lies further in is most often the next tensor.
bool is_written_at(const Touch& written, const Touch& found) {
  return written.writes && found.address - written.address < written.bytes;
}

const Observed* producer_of(const os::PageReader& pages, std::span<const Observed> earlier, const Observed& reader,
                            const Touch& found) {
  for (const Observed& each : std::views::reverse(earlier)) {
    if (each.launch->process != reader.launch->process) break;
    const auto written =
        std::ranges::find_if(each.touches, [&](const Touch& touch) { return is_written_at(touch, found); });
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

/// Its producer's touch; null if it has none.
const Touch* origin_of(const Touch& touch) {
  if (touch.producer == nullptr) return nullptr;
  return &*std::ranges::find_if(touch.producer->touches, [&](const Touch& each) { return is_written_at(each, touch); });
}

}  // namespace

std::uint64_t Touch::seen_extent() const {
  if (use->changed != 0 || use->name.empty()) return extent();
  return producer == nullptr ? 0 : origin_of(*this)->seen_extent();
}

const Touch* Observed::main_output() const {
  const auto size = [](const Touch& touch) { return touch.writes ? touch.bytes : 0; };
  const auto largest = std::ranges::max_element(touches, {}, size);
  return largest == touches.end() || !largest->writes ? nullptr : &*largest;
}

bool completes(const Observed& earlier, const Observed& later) {
  const auto goes_on = [&](const Touch& touch) {
    if (!touch.writes || touch.producer != &earlier) return false;
    const Touch& before = *origin_of(touch);
    // Where nothing changed, each thread is taken to have written a byte at least.
    const std::uint64_t end = before.use->changed != 0 ? before.address + before.use->changed
                                                       : before.start + static_cast<std::uint64_t>(earlier.threads());
    return before.memory->id == touch.memory->id && touch.start >= end;
  };
  return std::ranges::any_of(later.touches, goes_on) && std::ranges::any_of(later.touches, [](const Touch& each) {
           return each.is_input() && each.start > each.address;
         });
}

bool host_waits_between(const Observed& earlier, const Observed& later) {
  return std::any_of(&earlier + 1, &later + 1, [](const Observed& each) { return each.launch->attributes.waits; });
}

Link link_between(const Observed& earlier, const Observed& later) {
  if (completes(earlier, later)) return Link::feeds;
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

std::set<const Observed*> producers_of(const Observed& observed, Link least) {
  std::set<const Observed*> producers;
  for (const Touch& touch : observed.touches) {
    if (touch.producer != nullptr && link_between(*touch.producer, observed) >= least) producers.insert(touch.producer);
  }
  return producers;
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
    observed.follows_gap = i > 0 && capture.launches[i - 1].sequence + 1 < launch.sequence && !launch.attributes.waits;
    // It is no repeat of a sound launch.
    if (own != nullptr && !launch.refusal.empty() && launch.refusal == host_pointer_refusal(launch, *own->code)) {
      observed.name += " on host pointers";
      ++observed.scalars;
    }
    const std::set<std::uint64_t> pointers = pointers_of(launch);
    for (const MemoryUse& use : launch.uses) {
      const CapturedMemory& memory = launch.memory[use.memory];
      const std::uint64_t address = memory.address + use.offset;
      const auto pointer = pointers.lower_bound(address);
      const std::uint64_t start = pointer != pointers.end() && *pointer - address < use.bytes ? *pointer : address;
      observed.touches.push_back({&memory, &use, address, use.bytes, start, use.access.reads(), use.access.writes()});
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

bool only_clears(const Observed& observed, const os::PageReader& pages) {
  const auto is_cleared = [&](std::uint64_t pointer) {
    return std::ranges::any_of(observed.touches, [&](const Touch& each) {
      return each.writes && pointer - each.address < each.bytes && each.memory->after &&
             digest_of(pages, *each.memory, *each.memory->after, each.address, each.bytes) == 0;
    });
  };
  const std::set<std::uint64_t> pointers = pointers_of(*observed.launch);
  return !pointers.empty() && std::ranges::none_of(observed.touches, &Touch::reads) &&
         std::ranges::all_of(pointers, is_cleared);
}

bool write_alike(const Touch& a, const Touch& b, const os::PageReader& pages) {
  const auto sample = [&](const Touch& each) {
    return sample_of(*each.memory, true, each.use->offset, each.bytes, pages);
  };
  const auto [less, more] = std::minmax({a.bytes, b.bytes});
  if (!a.writes || !b.writes || (more != less && more != 2 * less && more != 4 * less)) return false;
  const std::string own = sample(a);
  const std::string other = sample(b);
  return a.bytes * number_bytes(other) == b.bytes * number_bytes(own) && are_nearly_equal(own, other);
}

bool write_alike(const Observed& a, const Observed& b, const os::PageReader& pages) {
  return std::ranges::any_of(a.touches, [&](const Touch& own) {
    return std::ranges::any_of(b.touches, [&](const Touch& other) { return write_alike(own, other, pages); });
  });
}

}  // namespace warpmeter::lineup
