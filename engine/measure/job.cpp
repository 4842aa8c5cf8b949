#include "measure/job.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <numeric>

#include "os/output_tap.hpp"
#include "text/printed.hpp"
#include "text/strings.hpp"
#include "text/units.hpp"

namespace warpmeter::measure {

Job::Job(const JobContext& context, Kernel& kernel, const Launches& launches) : context_(context), kernel_(&kernel) {
  for (std::size_t i = 0; i < launches.size(); ++i) {
    if (const auto problem = refusal(*context.device, kernel.entry(i).limits, launches[i].shape))
      throw LaunchFailure(variant(), Severity::illegal, *problem);
  }
  try {
    for (const Launch& launch : launches) add_step(launch);
  } catch (const CudaError& error) {
    throw failure_from(error, variant());
  }
}

void Job::add_step(const Launch& launch) {
  const Kernel::Entry& entry = kernel_->entry(steps_.size());
  Step& step = steps_.emplace_back(
      Step{launch.shape, {}, launch.packed, {launch.attributes, launch.cooperative, entry.function}});
  for (const ArgumentPlan& argument : launch.arguments) {
    std::vector<std::byte>& bytes = step.arguments.emplace_back(argument.bytes);
    // Packed arguments hold addresses too, which differ between rivals that do the same work.
    for (const std::byte byte : std::span(bytes).first(launch.packed ? 0 : bytes.size()))
      scalars_ = (scalars_ + 1 + static_cast<std::uint8_t>(byte)) * 0x100000001b3;
    for (const PointerPlan& pointer : argument.pointers) {
      const std::shared_ptr<Buffer> buffer = allocate(pointer.buffer);
      bind(buffer, {step.arguments.size() - 1, pointer.offset});
      const CUdeviceptr address = buffer->address() + pointer.into_buffer;
      std::memcpy(&bytes.at(pointer.offset), &address, sizeof address);
    }
  }
  for (std::size_t i = 0; i < launch.symbols.size(); ++i)
    bind(kernel_->variable(steps_.size() - 1, launch.symbols[i], *context_.helpers), {launch.arguments.size() + i, 0});
  for (std::size_t i = 0; i < launch.placed.size(); ++i) {
    const PlacedBuffer& placed = launch.placed[i];
    bind(placed.symbol.empty()
             ? allocate(placed.buffer)
             : kernel_->variable(steps_.size() - 1, {placed.symbol, placed.buffer, true}, *context_.helpers),
         {Kernel::first_placed + i, 0});
  }
  // Beyond 48 KiB, a kernel must ask for its dynamic shared memory.
  constexpr std::uint64_t granted = 48 << 10;
  if (launch.shape.shared_bytes + entry.limits.static_shared_bytes > granted) {
    check(cu().cuFuncSetAttribute(
        entry.function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
        static_cast<int>(context_.device->shared_bytes_per_block - entry.limits.static_shared_bytes)));
  }
}

void Job::bind(const std::shared_ptr<Buffer>& buffer, PointerSite site) {
  if (!buffer) return;
  auto binding = std::ranges::find(bindings_, buffer, &Binding::buffer);
  if (binding == bindings_.end()) binding = bindings_.insert(binding, {buffer});
  binding->sites.emplace_back(steps_.size() - 1, site);
}

std::shared_ptr<Buffer> Job::allocate(const BufferPlan& plan) const {
  try {
    return context_.pool->get(plan);
  } catch (const CudaError& error) {
    if (error.code() != CUDA_ERROR_OUT_OF_MEMORY) throw;
    std::size_t free = 0;
    std::size_t total = 0;
    cu().cuMemGetInfo(&free, &total);
    throw LaunchFailure(variant(), Severity::failed,
                        fmt::format("The GPU has {} of memory free, and {} needs {}{}. Lower its count.",
                                    size_text(free), in_quotes(plan.name), size_text(plan.bytes()),
                                    plan.fill == Fill::zero ? "" : " twice, since a copy restores it"));
  }
}

Job Job::with(Cache cache) const {
  Job copy = *this;
  copy.context_.cache = cache;
  return copy;
}

void Job::start(std::size_t index, CUstream stream) {
  Step& step = steps_[index];
  std::vector<void*> pointers;
  pointers.reserve(step.arguments.size());
  for (auto& bytes : step.arguments) pointers.push_back(bytes.data());
  std::size_t packed_bytes = step.packed ? step.arguments.front().size() : 0;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver's keys are numbers cast to pointers.
  if (packed_bytes > 0)
    pointers = {CU_LAUNCH_PARAM_BUFFER_POINTER, pointers.front(), CU_LAUNCH_PARAM_BUFFER_SIZE, &packed_bytes,
                CU_LAUNCH_PARAM_END};
  const auto side = [](std::uint64_t size) { return static_cast<unsigned>(size); };
  const auto& [grid, block] = std::tie(step.shape.grid, step.shape.block);
  std::vector<CUlaunchAttribute> attributes = step.setting.for_the_driver();
  const CUlaunchConfig config{side(grid[0]),
                              side(grid[1]),
                              side(grid[2]),
                              side(block[0]),
                              side(block[1]),
                              side(block[2]),
                              side(step.shape.shared_bytes),
                              stream,
                              attributes.data(),
                              side(attributes.size())};
  check(cu().cuLaunchKernelEx(&config, kernel_->entry(index).function, step.packed ? nullptr : pointers.data(),
                              packed_bytes > 0 ? pointers.data() : nullptr));
}

void Job::note_times(std::span<const double> each) { rough_seconds_ = 1e-9 * std::reduce(each.begin(), each.end()); }

void Job::launch_on(std::span<const CUstream> streams, const Wrapper& wrapper, double slowdown) {
  const Supervised watched(*context_.supervisor, variant(), slowdown);
  launches_ += steps_.size();
  for (const Binding& binding : bindings_) {
    if (binding.written || !warmed_up_) binding.buffer->mark_written();
  }
  try {
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      const LaunchSetting::Active active(steps_[i].setting);
      const auto start_it = [&] { start(i, streams.empty() ? nullptr : streams[i]); };
      wrapper ? wrapper(i, start_it) : start_it();
      if (steps_[i].setting.is_exclusive()) check(cu().cuCtxSynchronize());
    }
    check(cu().cuCtxSynchronize());
  } catch (const CudaError& error) {
    throw failure_from(error, variant());
  }
}

void Job::restore() {
  for (const Binding& binding : bindings_) binding.buffer->restore();
}

std::size_t Job::preparing_launches() const {
  constexpr double longest_worth_warming = 0.005;
  if (context_.cache == Cache::cold) return 1;
  return rough_seconds_ < longest_worth_warming ? length() : 0;
}

void Job::prepare() {
  restore();
  if (context_.cache == Cache::cold) {
    context_.helpers->flush_l2();
  } else if (preparing_launches() > 0) {
    // Another variant ran last, and left its own code and data in the caches.
    launch();
    restore();
  }
}

void Job::launch_and_listen() {
  const os::OutputTap tap;
  try {
    launch();
  } catch (const LaunchFailure& failure) {
    const std::string assertion = first_assertion(tap.text());
    if (assertion.empty()) throw;
    throw LaunchFailure(variant(), failure.severity(), fmt::format("{} {}", assertion, failure.what()));
  }
  printed_ = capped_output(tap.text(), 32);
}

void Job::warm_up() {
  restore();
  check(cu().cuCtxSynchronize());
  const auto started = std::chrono::steady_clock::now();
  if (prints() && !warmed_up_) {
    launch_and_listen();
  } else {
    launch();
  }
  rough_seconds_ = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
  note_writes();
}

void Job::check_guards() const {
  for (const Binding& binding : bindings_) {
    if (const auto problem = binding.buffer->overrun()) throw LaunchFailure(variant(), Severity::failed, *problem);
  }
}

void Job::note_writes() {
  check_guards();
  for (Binding& binding : bindings_) {
    binding.written = binding.written || binding.buffer->digest() != binding.buffer->initial_digest();
    if (binding.written) binding.buffer->mark_written();
  }
  warmed_up_ = true;
}

}  // namespace warpmeter::measure
