#include "measure/address_space.hpp"

#include <algorithm>

#include "os/files.hpp"

namespace warpmeter::measure {
namespace {

constexpr std::uint64_t mapping_page = 2 * os::mebibyte;
/// The driver takes an address as a hint, and ignores one that is less aligned.
constexpr std::uint64_t reservation_grid = 32 * os::mebibyte;

using Range = std::pair<CUdeviceptr, CUdeviceptr>;

Range range_of(const BufferPlan& plan, std::uint64_t margin, std::uint64_t grid) {
  return {(plan.address - std::min(plan.address, margin)) / grid * grid,
          (plan.address + plan.bytes() + margin + grid - 1) / grid * grid};
}

std::map<CUdeviceptr, CUdeviceptr> merged(std::vector<Range> ranges) {
  std::ranges::sort(ranges);
  std::map<CUdeviceptr, CUdeviceptr> all;
  for (const auto& [start, end] : ranges) {
    CUdeviceptr& last_end = all.empty() || start > all.rbegin()->second ? all[start] : all.rbegin()->second;
    last_end = std::max(last_end, end);
  }
  return all;
}

bool is_in(const std::map<CUdeviceptr, CUdeviceptr>& ranges, CUdeviceptr address) {
  const auto after = ranges.upper_bound(address);
  return after != ranges.begin() && address < std::prev(after)->second;
}

}  // namespace

AddressSpace::AddressSpace(int ordinal, std::span<const BufferPlan* const> plans) : ordinal_(ordinal) {
  std::vector<Range> wanted;
  std::vector<Range> bare;
  std::vector<Range> pinned;
  for (const BufferPlan* plan : plans) {
    wanted.push_back(range_of(*plan, mapping_page, reservation_grid));
    // At the edge of a region that the driver keeps for itself, there is no room for a margin.
    bare.push_back(range_of(*plan, 0, reservation_grid));
    if (plan->on_host) pinned.push_back(range_of(*plan, 0, mapping_page));
  }
  on_host_ = merged(pinned);
  const auto reserve = [this](CUdeviceptr start, CUdeviceptr end) {
    CUdeviceptr got = 0;
    if (cu().cuMemAddressReserve(&got, end - start, 0, start, 0) != CUDA_SUCCESS) return false;
    if (got == start) reserved_[start] = end;
    if (got != start) cu().cuMemAddressFree(got, end - start);
    return got == start;
  };
  for (const auto& [start, end] : merged(wanted)) reserve(start, end);
  for (const auto& [start, end] : merged(bare)) {
    if (is_in(reserved_, start) || reserve(start, end)) continue;
    release();
    throw NeedsFreshProcess("the addresses of its memory are taken in this process");
  }
}

void AddressSpace::map(const BufferPlan& plan) {
  const auto reservation = std::prev(reserved_.upper_bound(plan.address));
  const auto [first, last] = range_of(plan, mapping_page, mapping_page);
  const CUdeviceptr end = std::min(last, reservation->second);
  for (CUdeviceptr start = std::max(first, reservation->first); start < end;) {
    const auto kind = [this](CUdeviceptr at) { return std::pair(is_in(mapped_, at), is_in(on_host_, at)); };
    CUdeviceptr stop = start + mapping_page;
    while (stop < end && kind(stop) == kind(start)) stop += mapping_page;
    if (!is_in(mapped_, start)) map_run(start, stop, is_in(on_host_, start));
    start = stop;
  }
}

void AddressSpace::map_run(CUdeviceptr start, CUdeviceptr end, bool on_host) {
  const CUmemLocation gpu{CU_MEM_LOCATION_TYPE_DEVICE, ordinal_};
  const CUmemAllocationProp properties{.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                       .location = on_host ? CUmemLocation{CU_MEM_LOCATION_TYPE_HOST_NUMA, 0} : gpu};
  CUmemGenericAllocationHandle memory = 0;
  check(cu().cuMemCreate(&memory, end - start, &properties, 0));
  const CUresult outcome = cu().cuMemMap(start, end - start, 0, memory, 0);
  // The memory lasts until it is unmapped.
  cu().cuMemRelease(memory);
  check(outcome);
  mapped_[start] = end;
  const CUmemAccessDesc access{gpu, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  check(cu().cuMemSetAccess(start, end - start, &access, 1));
}

void AddressSpace::keep_for(std::span<const BufferPlan* const> plans) {
  cu().cuCtxSynchronize();
  std::erase_if(mapped_, [&](const auto& run) {
    const bool needed = std::ranges::any_of(plans, [&](const BufferPlan* plan) {
      const auto [start, end] = range_of(*plan, mapping_page, mapping_page);
      return start < run.second && run.first < end;
    });
    return !needed && cu().cuMemUnmap(run.first, run.second - run.first) == CUDA_SUCCESS;
  });
}

void AddressSpace::release() noexcept {
  keep_for({});
  for (const auto& [start, end] : reserved_) cu().cuMemAddressFree(start, end - start);
}

}  // namespace warpmeter::measure
