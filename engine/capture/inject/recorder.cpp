#include "capture/inject/recorder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "os/errors.hpp"
#include "text/demangle.hpp"
#include "text/strings.hpp"
#include "text/units.hpp"

namespace warpmeter::capture {
namespace {

constexpr std::uint64_t most_written_bytes = std::uint64_t{16} << 30;
constexpr std::uint32_t most_times = 32;

std::string why_refused(const CapturedLaunch& launch, CUresult outcome) {
  constexpr double most_threads = 1024;
  constexpr std::uint64_t granted_shared_bytes = 48 << 10;
  if (volume(launch.block) > most_threads)
    return fmt::format("its block has {} threads, and CUDA allows 1,024",
                       grouped(static_cast<std::uint64_t>(volume(launch.block))));
  if (volume(launch.grid) * volume(launch.block) == 0) return "a side of its grid or block is 0";
  if (launch.block[2] > 64) return "its block is over 64 threads deep in z";
  if (std::max(launch.grid[1], launch.grid[2]) > 65535) return "its grid has over 65,535 blocks in y or z";
  if (outcome == CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES) return "its block needs more registers than an SM has";
  if (outcome == CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE) return "its blocks do not all fit on the GPU at once";
  if (launch.shared_bytes > granted_shared_bytes)
    return "it asks for more shared memory than it was granted; over 48 KiB needs cudaFuncSetAttribute";
  return fmt::format("the driver refused its block, shared memory or arguments (error {})", static_cast<int>(outcome));
}

bool builds_graph(CUstream stream) {
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  const CUresult code = cu().cuStreamIsCapturing(stream, &status);
  return code == CUDA_SUCCESS ? status != CU_STREAM_CAPTURE_STATUS_NONE : code == CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
}

template <class Step>
void unless_refused(CapturedLaunch& launch, const Step& step) {
  try {
    if (launch.refusal.empty()) step();
  } catch (const InputError& error) {
    launch.refusal = error.what();
    launch.memory.clear();
  }
}

}  // namespace

Recorder::Recorder(Config config, const Cupti& cupti, const std::string& name)
    : config_(std::move(config)),
      status_(shared_status(config_.folder)),
      log_(config_.folder, name),
      snapshots_(config_, name, allocations_, *status_),
      times_(cupti, log_) {
  if (!config_.kernel.empty()) wanted_.emplace(config_.kernel, std::regex::ECMAScript | std::regex::icase);
}

bool Recorder::is_on_chosen_gpu(CUcontext context) {
  const auto [entry, added] = contexts_.try_emplace(context);
  CUdevice device = 0;
  CUuuid uuid{};
  if (added && cu().cuCtxGetDevice(&device) == CUDA_SUCCESS && cu().cuDeviceGetUuid_v2(&uuid, device) == CUDA_SUCCESS) {
    std::string digits;
    for (const char byte : uuid.bytes) digits += fmt::format("{:02x}", static_cast<unsigned char>(byte));
    entry->second = digits == config_.gpu_uuid;
  }
  return entry->second;
}

bool Recorder::passes_filter(const CapturedLaunch& launch) {
  // The matcher recurses at each character.
  constexpr std::size_t longest = 2000;
  const auto is_wanted = [&](const std::string& name) {
    return !wanted_ || std::regex_search(name.substr(0, longest), *wanted_);
  };
  const auto [entry, added] = kernels_.try_emplace(launch.symbol);
  if (added) {
    entry->second = is_wanted(demangled(launch.symbol));
    log_.launched(launch.symbol);
  }
  return entry->second || std::ranges::any_of(launch.ranges, is_wanted, &RangeMark::name);
}

bool Recorder::consider(LaunchCall& call, std::uint64_t arguments) {
  CapturedLaunch& launch = call.launch;
  ++status_->launches;
  launch.command = config_.command;
  launch.sequence = sequence_++;
  launch.follows_copy = std::exchange(copied_, false);
  launch.beside_copy = copying_;
  launch.attributes.waits = std::exchange(waited_, false);
  if (call.stream != nullptr && call.stream != CU_STREAM_LEGACY)
    launch.attributes.stream = streams_.try_emplace(call.stream, streams_.size() + 1).first->second;
  const std::vector<std::shared_ptr<OpenRange>> ranges = open_ranges();
  for (const auto& range : ranges) launch.ranges.push_back({range->name, range->instance});
  if (!passes_filter(launch)) {
    filter_.note_other_work(launch.family());
    return false;
  }

  const RepeatFilter::Choice choice = filter_.consider(os::page_id(launch.symbol), launch.family(), arguments);
  bool wanted = choice != RepeatFilter::Choice::repeat;
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    OpenRange& range = *ranges[i];
    launch.ranges[i].position = range.launches++;
    if (range.launches == 1 && (filter_.wants_range(range.name) || choice == RepeatFilter::Choice::save_as_new)) {
      range.saved_whole = true;
      range.on_close = [this](const OpenRange& closed) { log_.close_range(closed.instance, closed.launches); };
    }
    wanted = wanted || (range.saved_whole && range.launches <= most_launches);
  }
  return wanted;
}

std::optional<Recorder::Pending> Recorder::enter(CUcontext context, std::vector<LaunchCall> calls, bool graph) {
  std::unique_lock lock(mutex_);
  if (calls.empty() || (graphs_being_built_ > 0 && builds_graph(calls.front().stream))) return std::nullopt;
  const bool other_gpu = !is_on_chosen_gpu(context);
  used_chosen_gpu_ = used_chosen_gpu_ || !other_gpu;
  std::pair<std::uint64_t, std::uint64_t> key;
  bool saving = false;
  for (LaunchCall& call : calls) {
    const std::uint64_t arguments =
        call.launch.argument_key([this](std::uint64_t word) { return allocations_.may_hold(word); });
    key = {key.first + call.launch.family(), key.second + arguments};
    saving = consider(call, arguments) || saving;
    call.launch.other_gpu = other_gpu;
    if (graph) call.launch.graph = calls.front().launch.sequence;
  }
  if (saving && calls.size() > most_launches) {
    note_once(
        fmt::format("A graph of {} kernels is not measured, since a variant has at most {} launches. Launch "
                    "those of interest directly.",
                    grouped(calls.size()), most_launches));
  }
  const bool is_full = filter_.is_full() || snapshots_.written() > most_written_bytes;
  if (is_full) {
    note_once(
        fmt::format("The capture is full, at {} launches or {}. To reach later launches, name them with --kernel.",
                    grouped(RepeatFilter::most_in_all), size_text(most_written_bytes)));
  }
  // Waiting for the GPU would spoil a graph that is being built.
  saving = saving && !is_full && calls.size() <= most_launches && graphs_being_built_ == 0 &&
           !(other_gpu && used_chosen_gpu_);
  if (saving) save(calls);
  // CUPTI reports a whole graph as its first kernel.
  const CapturedLaunch& first = calls.front().launch;
  if (saving) owners_[key] = {first.sequence};
  const auto owner = owners_.find(key);
  const bool counts = owner != owners_.end() && ++owner->second.times <= most_times;
  times_.expect(first.symbol, counts ? std::optional(owner->second.sequence) : std::nullopt);
  if (!saving) lock.unlock();
  return Pending{std::move(calls), std::move(lock)};
}

void Recorder::save(std::vector<LaunchCall>& calls) {
  const bool idle = cu().cuCtxSynchronize() == CUDA_SUCCESS;
  times_.resume();
  snapshots_.memory_changed();
  for (LaunchCall& call : calls) {
    if (!idle)
      call.launch.refusal =
          "an earlier launch had already faulted, so its inputs could not be read. Mend that one first.";
    add_resources(*call.kernel, call.launch);
    unless_refused(call.launch, [&] { snapshots_.before(call); });
    log_.add(snapshots_.worth_logging(call.launch));
    filter_.note_saved();
    ++status_->saved;
  }
}

void Recorder::leave(Pending pending, CUresult outcome) {
  const bool saving = pending.saving.owns_lock();
  if (outcome != CUDA_SUCCESS) {
    times_.retract(pending.calls.front().launch.symbol);
    // Memory that no kernel has touched must not stand as the program's output.
    for (const LaunchCall& call : saving ? pending.calls : std::vector<LaunchCall>()) {
      log_.remove(call.launch.sequence);
      note_once(fmt::format("The program's own launch of {} failed: {}. Check cudaGetLastError() after it.",
                            demangled(call.launch.symbol), why_refused(call.launch, outcome)));
    }
    return;
  }
  if (!saving || cu().cuCtxSynchronize() != CUDA_SUCCESS) return;
  times_.flush();
  snapshots_.memory_changed();
  for (LaunchCall& call : pending.calls) {
    unless_refused(call.launch, [&] { snapshots_.after(call.launch); });
    log_.add(snapshots_.worth_logging(call.launch));
  }
}

void Recorder::observe(CUcontext context, std::string_view function, const void* parameters) {
  const std::string_view plain = until(function, "_");
  const bool copies = plain.starts_with("cuMemcpy") || plain.starts_with("cuMemset");
  const bool waits = copies || plain.ends_with("Synchronize") || plain == "cuStreamWaitEvent";
  if (!waits && !plain.starts_with("cuMem") && !plain.starts_with("cuGraph") && !contains(plain, "Object") &&
      !contains(plain, "Capture"))
    return;
  const std::scoped_lock lock(mutex_);
  waited_ = waited_ || waits;
  if (plain.starts_with("cuMemcpy") || plain.ends_with("Synchronize")) copying_ = plain.ends_with("Async");
  if (copies && !plain.starts_with("cuMemcpyDtoH")) {
    filter_.note_other_work(os::page_id(plain));
    copied_ = true;
  }
  if (plain.starts_with("cuStreamBeginCapture")) ++graphs_being_built_;
  if (plain == "cuStreamEndCapture") graphs_being_built_ = std::max(0, graphs_being_built_ - 1);
  allocations_.observe(function, parameters);
  observe_graphs(context, plain, parameters);
}

void Recorder::observe_graphs(CUcontext context, std::string_view function, const void* parameters) {
  // The parameters of each of these families start alike.
  if (function.starts_with("cuGraphInstantiate")) {
    const auto& params = *static_cast<const cuGraphInstantiateWithFlags_params*>(parameters);
    graphs_[*params.phGraphExec] = kernels_of_graph(code_, context, params.hGraph);
  } else if (function == "cuGraphExecUpdate") {
    const auto& params = *static_cast<const cuGraphExecUpdate_v2_params*>(parameters);
    graphs_[params.hGraphExec] = kernels_of_graph(code_, context, params.hGraph);
  } else if (is_among(function, "cuGraphExecKernelNodeSetParams cuGraphExecNodeSetParams cuGraphNodeSetEnabled")) {
    for (LaunchCall& call : graphs_[static_cast<const cuGraphExecDestroy_params*>(parameters)->hGraphExec])
      call.launch.refusal = "its graph was changed node by node. Change it with cudaGraphExecUpdate.";
  } else if (function == "cuGraphExecDestroy") {
    graphs_.erase(static_cast<const cuGraphExecDestroy_params*>(parameters)->hGraphExec);
  }
}

std::vector<LaunchCall> Recorder::kernels_of(CUgraphExec graph) {
  const std::scoped_lock lock(mutex_);
  waited_ = true;
  return graphs_[graph];
}

void Recorder::context_ends() {
  times_.flush();
  code_.forget_handles();
  const std::scoped_lock lock(mutex_);
  snapshots_.forget_contexts();
  contexts_.clear();
}

void Recorder::note(const std::string& text) {
  const std::scoped_lock lock(mutex_);
  note_once(text);
}

void Recorder::note_once(const std::string& text) {
  if (notes_.insert(text).second) log_.note(text);
}

}  // namespace warpmeter::capture
