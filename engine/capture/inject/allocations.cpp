#include "capture/inject/allocations.hpp"

#include <cupti.h>

#include <algorithm>
#include <cstring>

#include "os/errors.hpp"
#include "text/strings.hpp"

namespace warpmeter::capture {
namespace {

template <class T>
std::vector<std::uint8_t> bytes_of(const T& value) {
  std::vector<std::uint8_t> bytes(sizeof value);
  std::memcpy(bytes.data(), &value, sizeof value);
  return bytes;
}

unsigned pointer_attribute(std::uint64_t address, CUpointer_attribute which) {
  unsigned value = 0;
  cu().cuPointerGetAttribute(&value, which, address);
  return value;
}

}  // namespace

void Allocations::observe(std::string_view function, const void* parameters) {
  function = until(function, "_");
  if (is_among(function,
               "cuMemAlloc cuMemAllocManaged cuMemAllocAsync cuMemAllocFromPoolAsync cuMemAllocHost "
               "cuMemHostAlloc")) {
    // The parameters of all these start alike.
    cuMemAlloc_v2_params params{};
    std::memcpy(&params, parameters, sizeof params);
    add(*params.dptr, params.bytesize);
  } else if (function == "cuMemAllocPitch") {
    const auto& params = *static_cast<const cuMemAllocPitch_v2_params*>(parameters);
    add(*params.dptr, *params.pPitch * params.Height);
  } else if (function == "cuMemHostRegister") {
    const auto& params = *static_cast<const cuMemHostRegister_v2_params*>(parameters);
    add(reinterpret_cast<std::uint64_t>(params.p), params.bytesize);
  } else if (function == "cuMemMap") {
    const auto& params = *static_cast<const cuMemMap_params*>(parameters);
    add(params.ptr, params.size, true);
  } else {
    observe_textures(function, parameters);
  }
}

void Allocations::observe_textures(std::string_view function, const void* parameters) {
  if (function == "cuTexObjectCreate") {
    const auto& params = *static_cast<const cuTexObjectCreate_params*>(parameters);
    const bool plain = params.pResViewDesc == nullptr && params.pResDesc->resType != CU_RESOURCE_TYPE_MIPMAPPED_ARRAY;
    textures_[*params.pTexObject] =
        plain ? std::optional(Texture{*params.pTexObject, bytes_of(*params.pResDesc), bytes_of(*params.pTexDesc)})
              : std::nullopt;
  } else if (function == "cuSurfObjectCreate") {
    textures_[*static_cast<const cuSurfObjectCreate_params*>(parameters)->pSurfObject] = std::nullopt;
  } else if (function == "cuTexObjectDestroy") {
    textures_.erase(static_cast<const cuTexObjectDestroy_params*>(parameters)->texObject);
  } else if (function == "cuSurfObjectDestroy") {
    textures_.erase(static_cast<const cuSurfObjectDestroy_params*>(parameters)->surfObject);
  }
}

void Allocations::add(std::uint64_t address, std::uint64_t bytes, bool mapped) {
  if (bytes == 0) return;
  const auto overlapped = entry_for(address);
  known_.erase(overlapped != known_.end() ? overlapped : known_.lower_bound(address),
               known_.lower_bound(address + bytes));
  known_[address] = {address + bytes, mapped};
}

Allocations::Table::const_iterator Allocations::entry_for(std::uint64_t word) const {
  const auto after = known_.upper_bound(word);
  return after != known_.begin() && word < std::prev(after)->second.end ? std::prev(after) : known_.end();
}

std::vector<std::uint64_t> Allocations::pointers_in(std::string_view bytes) const {
  if (known_.empty()) return {};
  const std::uint64_t lowest = known_.begin()->first;
  const std::uint64_t reach = known_.rbegin()->second.end - lowest;
  std::map<std::uint64_t, std::uint64_t> found;
  for (std::size_t at = 0; at + sizeof lowest <= bytes.size(); at += sizeof lowest) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[at], sizeof word);
    if (word - lowest >= reach) continue;
    if (const auto entry = entry_for(word); entry != known_.end()) found.emplace(entry->first, word);
  }
  std::vector<std::uint64_t> words;
  words.reserve(found.size());
  for (const auto& [start, word] : found) words.push_back(word);
  return words;
}

std::optional<CapturedMemory> Allocations::at(std::uint64_t address) const {
  CUdeviceptr start = 0;
  std::size_t bytes = 0;
  const auto is_live = [&](std::uint64_t at) { return cu().cuMemGetAddressRange(&start, &bytes, at) == CUDA_SUCCESS; };
  const auto is_mapped = [&](std::uint64_t at) { return may_hold(at) && entry_for(at)->second.mapped && is_live(at); };
  if (!is_live(address) || bytes == 0) return std::nullopt;
  std::uint64_t first = start;
  std::uint64_t end = start + bytes;
  if (is_mapped(address)) {
    while (is_mapped(first - 1)) first = start;
    while (is_mapped(end)) end = start + bytes;
  }
  CapturedMemory memory{.address = first, .bytes = end - first};
  cu().cuPointerGetAttribute(&memory.id, CU_POINTER_ATTRIBUTE_BUFFER_ID, first);
  if (pointer_attribute(address, CU_POINTER_ATTRIBUTE_MEMORY_TYPE) == CU_MEMORYTYPE_HOST)
    memory.residence = Residence::host;
  if (pointer_attribute(address, CU_POINTER_ATTRIBUTE_IS_MANAGED) != 0) memory.residence = Residence::managed;
  return memory;
}

std::vector<Texture> Allocations::textures_of(const CapturedLaunch& launch) const {
  std::vector<Texture> used;
  for (const auto [offset, bytes] : launch.parameters) {
    for (std::uint32_t at = offset; at + sizeof(CUtexObject) <= offset + bytes; at += sizeof(CUtexObject)) {
      const auto found = textures_.find(launch.word_at(at));
      if (found == textures_.end() || std::ranges::count(used, found->first, &Texture::handle) > 0) continue;
      if (!found->second)
        throw InputError("it uses a surface, a mipmap or a texture view. Use a plain array or texture in its place.");
      used.push_back(*found->second);
    }
  }
  return used;
}

}  // namespace warpmeter::capture
