#include "measure/buffer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <thread>

#include "measure/fill.hpp"
#include "measure/saved_bytes.hpp"
#include "os/files.hpp"
#include "text/strings.hpp"
#include "text/units.hpp"

namespace warpmeter::measure {
namespace {

constexpr std::uint8_t guard_byte = 0xa5;
constexpr std::uint64_t guard_pattern = 0x0101010101010101U * guard_byte;
constexpr std::uint64_t near_guard_bytes = 256 << 10;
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
  return std::ranges::count(launch.placed, plan, &PlacedBuffer::buffer) > 0 ||
         std::ranges::any_of(launch.arguments, [&](const ArgumentPlan& argument) {
           return std::ranges::find(argument.pointers, plan, &PointerPlan::buffer) != argument.pointers.end();
         });
}

std::vector<const BufferPlan*> placed_by(std::span<const Launch* const> launches) {
  std::vector<const BufferPlan*> plans;
  for (const Launch* launch : launches) {
    for (const PlacedBuffer& placed : launch->placed) {
      if (placed.symbol.empty()) plans.push_back(&placed.buffer);
    }
  }
  return plans;
}

}  // namespace

// Raising the grid often multiplies the range written, so the trailing guard grows with the buffer.
Buffer::Buffer(BufferPlan plan, const Helpers& helpers)
    : plan_(std::move(plan)),
      helpers_(&helpers),
      guard_bytes_(std::clamp(4 * plan_.bytes(), 2 * os::mebibyte, 64 * os::mebibyte)),
      memory_(leading_guard_bytes + plan_.bytes() + guard_bytes_ + sizeof guard_pattern),
      address_(memory_.get() + leading_guard_bytes) {
  fill_guards();
  fill();
  if (plan_.fill != Fill::zero) remember();
  initial_digest_ = digest();
}

Buffer::Buffer(BufferPlan plan, const Helpers& helpers, BufferPool& pool)
    : plan_(std::move(plan)), helpers_(&helpers), sharing_(&pool), address_(plan_.address) {
  pool.displace_others(*this);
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
  if (plan_.saved) {
    load_saved(*plan_.saved, address_, plan_.bytes());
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
  // A program's memory may fill the GPU, and only then is the host's slower memory worth its cost.
  original_.emplace(plan_.bytes(), plan_.saved.has_value());
  // compute-sanitizer's initcheck does not count a copy from a module's variable as a write.
  if (memory_.get() == 0 && sharing_ == nullptr) check(cu().cuMemsetD8(original(), 0, plan_.bytes()));
  check(cu().cuMemcpyDtoD(original(), address_, plan_.bytes()));
}

void Buffer::mark_written() {
  written_ = true;
  if (sharing_ != nullptr) sharing_->displace_others(*this);
}

void Buffer::fill_guards() const {
  check(cu().cuMemsetD8(memory_.get(), guard_byte, leading_guard_bytes));
  check(cu().cuMemsetD8(address_ + plan_.bytes(), guard_byte, guard_bytes_ + sizeof guard_pattern));
}

void Buffer::repair() {
  if (has_guards()) fill_guards();
  mark_written();
  restore();
}

void Buffer::restore_guards() {
  if (std::exchange(surroundings_, std::nullopt)) fill_near_guards(guard_pattern);
}

void Buffer::restore() {
  restore_guards();
  if (written_) overwrite(original());
  written_ = false;
}

void Buffer::overwrite(CUdeviceptr source) {
  mark_written();
  check(source == 0 ? cu().cuMemsetD8(address_, 0, plan_.bytes()) : cu().cuMemcpyDtoD(address_, source, plan_.bytes()));
}

void Buffer::poison(std::uint8_t byte) {
  mark_written();
  check(cu().cuMemsetD8(address_, byte, plan_.bytes()));
}

void Buffer::surround_with(std::uint64_t pattern) {
  if (!has_guards()) return;
  surroundings_ = pattern;
  fill_near_guards(pattern);
}

void Buffer::fill_near_guards(std::uint64_t pattern) const {
  helpers_->fill(memory_.get(), leading_guard_bytes, pattern);
  helpers_->fill(address_ + plan_.bytes(), near_guard_bytes, pattern);
}

std::optional<std::string> Buffer::overrun() const {
  if (!has_guards()) return std::nullopt;
  const std::uint64_t pattern = surroundings_.value_or(guard_pattern);
  const std::uint64_t watched = surroundings_ ? near_guard_bytes : guard_bytes_;
  if (const std::uint64_t end = helpers_->damage(address_ + plan_.bytes(), watched, pattern); end != 0) {
    const std::uint64_t needed = plan_.count + ((end + plan_.element.size - 1) / plan_.element.size);
    return fmt::format(
        "It wrote past the end of {}, which holds {} elements. Raise its count to {}{}, check the index in the kernel, "
        "or use a smaller launch.",
        in_quotes(plan_.name), grouped(plan_.count), end > watched / 2 ? "at least " : "", needed);
  }
  if (helpers_->damage(memory_.get(), leading_guard_bytes, pattern) == 0) return std::nullopt;
  return fmt::format("It wrote before the start of {}. Look for a negative index.", in_quotes(plan_.name));
}

std::shared_ptr<Buffer> BufferPool::get(const BufferPlan& plan) {
  const auto found = std::ranges::find_if(buffers_, [&](const auto& buffer) { return buffer->plan() == plan; });
  if (found != buffers_.end()) return *found;
  if (plan.address == 0) return buffers_.emplace_back(std::make_shared<Buffer>(plan, *helpers_));
  addresses_.value().map(plan);
  return buffers_.emplace_back(std::make_shared<Buffer>(plan, *helpers_, *this));
}

bool BufferPool::keep_for(std::span<const Launch* const> launches) {
  const std::size_t freed = std::erase_if(buffers_, [&](const auto& buffer) {
    return std::ranges::none_of(launches, [&](const Launch* launch) { return uses(*launch, buffer->plan()); });
  });
  if (addresses_ && freed > 0) addresses_->keep_for(placed_by(launches));
  return freed > 0;
}

void BufferPool::reserve_for(int ordinal, std::span<const Launch* const> launches) {
  release_addresses();
  if (const std::vector<const BufferPlan*> plans = placed_by(launches); !plans.empty())
    addresses_.emplace(ordinal, plans);
}

void BufferPool::release_addresses() {
  std::erase_if(buffers_, [](const auto& buffer) { return buffer->plan().address != 0; });
  addresses_.reset();
}

void BufferPool::displace_others(const Buffer& written) {
  for (const auto& other : buffers_) {
    const BufferPlan& plan = other->plan();
    if (other.get() != &written && plan.address < written.address() + written.plan().bytes() &&
        written.address() < plan.address + plan.bytes() && plan.address != 0)
      other->mark_displaced();
  }
}

void BufferPool::limit_to(std::uint64_t bytes) {
  std::uint64_t held = 0;
  for (const auto& buffer : buffers_) held += buffer->plan().bytes();
  if (held > bytes) buffers_.clear();
}

}  // namespace warpmeter::measure
