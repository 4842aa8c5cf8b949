#include "measure/buffer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <thread>

#include "measure/fill.hpp"
#include "model/text.hpp"
#include "model/units.hpp"
#include "os/files.hpp"

namespace warpmeter::measure {
namespace {

constexpr std::uint8_t guard_pattern = 0xa5;
constexpr std::uint64_t leading_guard_bytes = 64 << 10;

void fill_in_parallel(const BufferPlan& plan, std::uint64_t first, std::span<std::byte> out) {
  const std::uint64_t elements = out.size() / plan.element.size;
  const std::uint64_t share =
      std::max<std::uint64_t>(1 << 16, (elements / std::max(1U, std::thread::hardware_concurrency())) + 1);
  std::vector<std::future<void>> tasks;
  for (std::uint64_t at = 0; at < elements; at += share) {
    const auto part = out.subspan(at * plan.element.size, std::min(share, elements - at) * plan.element.size);
    tasks.push_back(std::async(at == 0 ? std::launch::deferred : std::launch::async, fill_elements, std::cref(plan),
                               first + at, part));
  }
  for (auto& task : tasks) task.get();
}

bool uses(const Launch& launch, const BufferPlan& plan) {
  return std::ranges::any_of(launch.arguments, [&](const ArgumentPlan& argument) {
    return std::ranges::find(argument.pointers, plan, &PointerPlan::buffer) != argument.pointers.end();
  });
}

}  // namespace

// Raising the grid often multiplies the range written, so the trailing guard grows with the buffer.
Buffer::Buffer(BufferPlan plan, const Helpers& helpers)
    : plan_(std::move(plan)),
      helpers_(&helpers),
      guard_bytes_(std::clamp(4 * plan_.bytes(), 2 * os::mebibyte, 64 * os::mebibyte)),
      memory_(leading_guard_bytes + plan_.bytes() + guard_bytes_),
      address_(memory_.get() + leading_guard_bytes) {
  check(cu().cuMemsetD8(memory_.get(), guard_pattern, leading_guard_bytes));
  check(cu().cuMemsetD8(address_ + plan_.bytes(), guard_pattern, guard_bytes_));
  fill();
  if (plan_.fill != Fill::zero) remember();
  initial_digest_ = digest();
}

Buffer::Buffer(const SymbolPlan& plan, CUdeviceptr address, const Helpers& helpers)
    : plan_(plan.buffer), helpers_(&helpers), address_(address) {
  if (plan.filled) fill();
  remember();
  initial_digest_ = digest();
}

void Buffer::fill() {
  if (plan_.fill == Fill::zero) {
    check(cu().cuMemsetD8(address_, 0, plan_.bytes()));
    return;
  }
  const std::uint64_t piece = std::min(plan_.count, 1 + (64 * os::mebibyte / plan_.element.size));
  std::vector<std::byte> staging(piece * plan_.element.size);
  for (std::uint64_t first = 0; first < plan_.count; first += piece) {
    const auto part = std::span(staging).first(std::min(piece, plan_.count - first) * plan_.element.size);
    fill_in_parallel(plan_, first, part);
    check(cu().cuMemcpyHtoD(address_ + (first * plan_.element.size), part.data(), part.size()));
  }
}

void Buffer::remember() {
  original_ = DeviceMemory(plan_.bytes());
  // compute-sanitizer's initcheck does not count a copy from a module's variable as a write.
  if (memory_.get() == 0) check(cu().cuMemsetD8(original_.get(), 0, plan_.bytes()));
  check(cu().cuMemcpyDtoD(original_.get(), address_, plan_.bytes()));
}

void Buffer::restore() {
  if (!std::exchange(written_, false)) return;
  check(original_.get() == 0 ? cu().cuMemsetD8(address_, 0, plan_.bytes())
                             : cu().cuMemcpyDtoD(address_, original_.get(), plan_.bytes()));
}

std::vector<std::byte> Buffer::download(std::uint64_t most_bytes) const {
  std::vector<std::byte> bytes(std::min(plan_.count, most_bytes / plan_.element.size) * plan_.element.size);
  check(cu().cuMemcpyDtoH(bytes.data(), address_, bytes.size()));
  return bytes;
}

std::optional<std::string> Buffer::overrun() const {
  if (guard_bytes_ == 0) return std::nullopt;
  if (const std::uint64_t end = helpers_->damage(address_ + plan_.bytes(), guard_bytes_, guard_pattern); end != 0) {
    const std::uint64_t needed = plan_.count + ((end + plan_.element.size - 1) / plan_.element.size);
    return fmt::format(
        "It wrote past the end of {}, which holds {} elements. Raise its count to {}{}, check the index in the kernel, "
        "or use a smaller launch.",
        in_quotes(plan_.name), grouped(plan_.count), end > guard_bytes_ / 2 ? "at least " : "", needed);
  }
  if (helpers_->damage(memory_.get(), leading_guard_bytes, guard_pattern) == 0) return std::nullopt;
  return fmt::format("It wrote before the start of {}. Look for a negative index.", in_quotes(plan_.name));
}

std::shared_ptr<Buffer> BufferPool::get(const BufferPlan& plan) {
  const auto found = std::ranges::find_if(buffers_, [&](const auto& buffer) { return buffer->plan() == plan; });
  return found != buffers_.end() ? *found : buffers_.emplace_back(std::make_shared<Buffer>(plan, *helpers_));
}

void BufferPool::keep_for(std::span<const Launch* const> launches) {
  std::erase_if(buffers_, [&](const auto& buffer) {
    return std::ranges::none_of(launches, [&](const Launch* launch) { return uses(*launch, buffer->plan()); });
  });
}

void BufferPool::limit_to(std::uint64_t bytes) {
  std::uint64_t held = 0;
  for (const auto& buffer : buffers_) held += buffer->plan().bytes();
  if (held > bytes) buffers_.clear();
}

}  // namespace warpmeter::measure
