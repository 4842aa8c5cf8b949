#include "capture/inject/snapshot.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstring>

#include "capture/cubin.hpp"
#include "os/errors.hpp"
#include "os/files.hpp"
#include "text/units.hpp"

namespace warpmeter::capture {
namespace {

constexpr std::uint64_t batch_pages = 256;
constexpr std::size_t most_allocations = 4096;

void require(CUresult code) {
  if (code != CUDA_SUCCESS)
    throw InputError(
        fmt::format("its memory could not be read (error {}). Update the driver.", static_cast<int>(code)));
}

void fetch(void* out, std::uint64_t address, std::uint64_t bytes) {
  require(cu().cuMemcpy(reinterpret_cast<CUdeviceptr>(out), address, bytes));
}

/// Any read moves managed memory to the GPU. This brings back the pages that were on the host, so that the program's
/// kernel still pays for their migration.
class KeptOnHost {
 public:
  explicit KeptOnHost(const CapturedMemory& memory) : start_(memory.address / page_ * page_) {
    if (memory.residence != Residence::managed) return;
    const std::uint64_t bytes = memory.address + memory.bytes - start_;
    resident_.resize((bytes + page_ - 1) / page_);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): managed memory has one address on both sides.
    if (::mincore(reinterpret_cast<void*>(start_), bytes, resident_.data()) != 0) resident_.clear();
  }
  KeptOnHost(const KeptOnHost&) = delete;
  KeptOnHost& operator=(const KeptOnHost&) = delete;

  ~KeptOnHost() {
    for (std::size_t i = 0; i < resident_.size(); ++i) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      if (resident_[i] % 2 == 1) [[maybe_unused]]
        const char byte = *reinterpret_cast<volatile char*>(start_ + (i * page_));
    }
  }

 private:
  std::uint64_t page_ = static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE));
  std::uint64_t start_;
  std::vector<unsigned char> resident_;
};

std::uint64_t texel_bytes(const CUDA_ARRAY3D_DESCRIPTOR& array) {
  switch (array.Format) {
    case CU_AD_FORMAT_UNSIGNED_INT8:
    case CU_AD_FORMAT_SIGNED_INT8: return array.NumChannels;
    case CU_AD_FORMAT_UNSIGNED_INT16:
    case CU_AD_FORMAT_SIGNED_INT16:
    case CU_AD_FORMAT_HALF: return std::uint64_t{2} * array.NumChannels;
    case CU_AD_FORMAT_UNSIGNED_INT32:
    case CU_AD_FORMAT_SIGNED_INT32:
    case CU_AD_FORMAT_FLOAT: return std::uint64_t{4} * array.NumChannels;
    default: throw InputError("its texture has a compressed or planar format. Use one of plain numbers.");
  }
}

}  // namespace

Snapshots::Snapshots(const Config& config, std::string_view name, const Allocations& allocations, Status& status)
    : hasher_path_(config.page_sums), allocations_(&allocations), status_(&status), pages_(config.folder, name) {}

void Snapshots::before(LaunchCall& call) {
  CapturedLaunch& launch = call.launch;
  pages_.put(launch.cubin, call.kernel->cubin->bytes);
  for (std::size_t offset = 0; offset < launch.arguments.size(); offset += sizeof(CUdeviceptr))
    reach(launch.word_at(offset), false, launch);
  for (Texture& texture : allocations_->textures_of(launch)) add_texture(std::move(texture), launch);
  add_variables(*call.kernel, launch);
  for (std::size_t i = 0; i < launch.memory.size(); ++i) {
    const Contents& contents = save(launch.memory[i]);
    launch.memory[i].before = contents.list;
    for (const std::uint64_t pointer : contents.pointers) {
      reach(pointer, true, launch);
      launch.memory[i].holds_pointers = launch.memory[i].holds_pointers || launch.memory_at(pointer);
    }
  }
}

void Snapshots::after(CapturedLaunch& launch) {
  for (CapturedMemory& memory : launch.memory) {
    // A variable that is reached by its address is replayed there, and its module's copy stays as it was.
    const bool by_address = !memory.symbol.empty() && launch.memory_at(memory.address);
    memory.after = by_address ? memory.before : save(memory).list;
  }
}

CapturedLaunch Snapshots::worth_logging(CapturedLaunch launch) const {
  std::erase_if(launch.memory, [&](const CapturedMemory& each) {
    const auto initial = initial_.find({launch.cubin, each.symbol});
    return initial != initial_.end() && each.before == initial->second &&
           each.after.value_or(each.before) == each.before;
  });
  return launch;
}

void Snapshots::reach(std::uint64_t address, bool indirect, CapturedLaunch& launch) const {
  if (!may_be_address(address) || launch.memory_at(address)) return;
  std::optional<CapturedMemory> memory = allocations_->at(address);
  if (!memory) return;
  if (launch.memory.size() >= most_allocations) {
    throw InputError(fmt::format("its pointers lead to more than {} allocations. Keep such a structure in a few.",
                                 grouped(most_allocations)));
  }
  memory->indirect = indirect;
  launch.memory.push_back(std::move(*memory));
}

void Snapshots::add_variables(const LoadedKernel& kernel, CapturedLaunch& launch) {
  for (const CubinVariable& variable : variables_in(kernel.cubin->bytes)) {
    CUdeviceptr address = 0;
    std::size_t bytes = 0;
    if (cu().cuModuleGetGlobal(&address, &bytes, kernel.module, variable.symbol.c_str()) != CUDA_SUCCESS ||
        bytes != variable.bytes)
      continue;
    initial_[{launch.cubin, variable.symbol}] = os::page_id(os::list_blob(os::page_ids(variable.initial)));
    const Residence residence = allocations_->at(address).value_or(CapturedMemory{}).residence;
    launch.memory.push_back({variable.symbol, address, bytes, residence});
  }
}

void Snapshots::add_texture(Texture texture, CapturedLaunch& launch) {
  CUDA_RESOURCE_DESC resource{};
  std::memcpy(&resource, texture.resource.data(), sizeof resource);
  if (resource.resType == CU_RESOURCE_TYPE_ARRAY) {
    CUDA_ARRAY3D_DESCRIPTOR array{};
    require(cu().cuArray3DGetDescriptor(&array, resource.res.array.hArray));
    texture.array.resize(sizeof array);
    std::memcpy(texture.array.data(), &array, sizeof array);
    texture.row_bytes = array.Width * texel_bytes(array);
    const std::size_t rows = std::max<std::size_t>(array.Height, 1);
    const std::size_t layers = std::max<std::size_t>(array.Depth, 1);
    std::string texels(texture.row_bytes * rows * layers, '\0');
    const CUDA_MEMCPY3D copy{.srcMemoryType = CU_MEMORYTYPE_ARRAY,
                             .srcArray = resource.res.array.hArray,
                             .dstMemoryType = CU_MEMORYTYPE_HOST,
                             .dstHost = texels.data(),
                             .dstPitch = texture.row_bytes,
                             .dstHeight = rows,
                             .WidthInBytes = texture.row_bytes,
                             .Height = rows,
                             .Depth = layers};
    require(cu().cuMemcpy3D(&copy));
    const std::vector<os::PageId> ids = os::page_ids(texels);
    for (std::size_t i = 0; i < ids.size(); ++i)
      pages_.put(ids[i], std::string_view(texels).substr(i * os::page_bytes, os::page_bytes));
    texture.texels = {.pages = pages_.put(os::list_blob(ids)), .bytes = texels.size()};
  } else {
    reach(resource.resType == CU_RESOURCE_TYPE_LINEAR ? resource.res.linear.devPtr : resource.res.pitch2D.devPtr, true,
          launch);
  }
  launch.attributes.textures.push_back(std::move(texture));
}

const Snapshots::Contents& Snapshots::save(const CapturedMemory& memory) {
  if (seen_.contains(memory.address)) return seen_.at(memory.address);
  auto started = std::chrono::steady_clock::now();
  const KeptOnHost residence(memory);
  std::vector<os::PageId> ids(os::pages_in(memory.bytes));
  for (std::uint64_t first = 0; first < ids.size(); first += batch_pages) {
    const std::uint64_t bytes =
        std::min<std::uint64_t>(batch_pages * os::page_bytes, memory.bytes - (first * os::page_bytes));
    save_batch(memory.address + (first * os::page_bytes), bytes, std::span(ids).subspan(first, os::pages_in(bytes)));
    const auto now = std::chrono::steady_clock::now();
    status_->saving_ns +=
        static_cast<std::uint64_t>(std::chrono::nanoseconds(now - std::exchange(started, now)).count());
  }
  Contents contents{pages_.put(os::list_blob(ids))};
  for (const os::PageId id : ids) std::ranges::copy(pointers_.at(id), std::back_inserter(contents.pointers));
  return seen_[memory.address] = std::move(contents);
}

const Snapshots::Hasher& Snapshots::hasher() {
  CUcontext context = nullptr;
  cu().cuCtxGetCurrent(&context);
  const auto [entry, added] = hashers_.try_emplace(context);
  CUmodule module = nullptr;
  if (added && cu().cuModuleLoadData(&module, os::read_file(hasher_path_).data()) == CUDA_SUCCESS &&
      cu().cuMemAlloc(&entry->second.sums, batch_pages * sizeof(os::PageId)) == CUDA_SUCCESS)
    cu().cuModuleGetFunction(&entry->second.kernel, module, "warpmeter_helper_page_sums");
  return entry->second;
}

void Snapshots::save_batch(std::uint64_t address, std::uint64_t bytes, std::span<os::PageId> ids) {
  constexpr std::uint64_t quicker_on_host = 64 << 10;
  const auto size_of_page = [&](std::size_t i) {
    return std::min<std::uint64_t>(os::page_bytes, bytes - (i * os::page_bytes));
  };
  const bool on_gpu = bytes > quicker_on_host && address % sizeof(os::PageId) == 0 && hasher().kernel != nullptr;
  if (on_gpu) {
    CUdeviceptr sums = hasher().sums;
    std::array<void*, 3> arguments{&address, &bytes, &sums};
    require(cu().cuMemsetD8(sums, 0, ids.size_bytes()));
    require(cu().cuLaunchKernel(hasher().kernel, static_cast<unsigned>(ids.size()), 16, 1, 256, 1, 1, 0, nullptr,
                                arguments.data(), nullptr));
    fetch(ids.data(), sums, ids.size_bytes());
    for (std::size_t i = 0; i < ids.size(); ++i) ids[i] = os::page_id(ids[i], size_of_page(i));
  }
  std::vector<std::pair<std::size_t, std::string>> fresh;
  std::set<os::PageId> fetched;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (on_gpu && (pointers_.contains(ids[i]) || !fetched.insert(ids[i]).second)) continue;
    std::string& page = fresh.emplace_back(i, std::string(size_of_page(i), '\0')).second;
    fetch(page.data(), address + (i * os::page_bytes), page.size());
  }
  os::for_each_in_parallel(fresh.size(), [&](std::size_t k) {
    const auto& [i, page] = fresh[k];
    if (!on_gpu) ids[i] = os::page_id(page);
    save_page(ids[i], page);
  });
}

void Snapshots::save_page(os::PageId id, std::string_view bytes) {
  pages_.put(id, bytes);
  std::vector<std::uint64_t> pointers = allocations_->pointers_in(bytes);
  const std::scoped_lock lock(mutex_);
  pointers_[id] = std::move(pointers);
}

}  // namespace warpmeter::capture
