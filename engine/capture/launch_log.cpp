#include "capture/launch_log.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "formats/json.hpp"
#include "os/errors.hpp"
#include "os/files.hpp"

namespace warpmeter {

WARPMETER_JSON_DEFINE(SavedBytes, pages, offset, bytes)
WARPMETER_JSON_DEFINE(CacheWindow, address, bytes, hit_ratio, on_hit, on_miss)
WARPMETER_JSON_DEFINE(Texture, handle, resource, sampling, array, texels, row_bytes)
WARPMETER_JSON_DEFINE(ContextLimits, stack, heap)
WARPMETER_JSON_DEFINE(LaunchAttributes, cluster, cluster_policy, carveout, window, persisting_bytes, textures, limits,
                      stream, waits)
WARPMETER_JSON_DEFINE(PointerAccess, loads, stores, updates)
WARPMETER_JSON_DEFINE(CapturedMemory, symbol, address, bytes, residence, before, after, holds_pointers, indirect, id)
WARPMETER_JSON_DEFINE(MemoryUse, memory, offset, bytes, access, name, changed)
WARPMETER_JSON_DEFINE(RangeMark, name, instance, position, launches)
WARPMETER_JSON_DEFINE(ParameterPlace, offset, bytes)
WARPMETER_JSON_DEFINE(CapturedLaunch, process, command, sequence, symbol, cubin, registers, stack_bytes,
                      static_shared_bytes, grid, block, shared_bytes, cooperative, attributes, arguments, parameters,
                      memory, ranges, graph, follows_copy, beside_copy, other_gpu, refusal, times_ns, uses)
WARPMETER_JSON_DEFINE(BuiltSource, source, arch, ptx, log, debug_cubin)

namespace capture {

WARPMETER_JSON_DEFINE(Config, folder, cupti, page_sums, gpu_uuid, kernel, command)

namespace {

namespace fs = std::filesystem;

constexpr int capture_format = 1;
constexpr std::string_view log_prefix = "launches-";
constexpr const char* finished_file = "capture.json";
constexpr const char* status_file = "status";

bool is_sound(const CapturedLaunch& launch) {
  constexpr std::uint64_t most_bytes = std::uint64_t{1} << 40;
  const auto is_side = [](std::uint64_t side) { return side > 0 && side >> 31 == 0; };
  const auto is_parameter = [&](const ParameterPlace& each) {
    return std::uint64_t{each.offset} + each.bytes <= launch.arguments.size();
  };
  const auto is_memory = [](const CapturedMemory& each) {
    return each.bytes > 0 && each.bytes < most_bytes && each.address >> 57 == 0;
  };
  const auto is_use = [&](const MemoryUse& each) {
    return each.memory < launch.memory.size() && each.bytes > 0 && each.offset < launch.memory[each.memory].bytes &&
           each.bytes <= launch.memory[each.memory].bytes - each.offset;
  };
  using std::ranges::all_of;
  return all_of(launch.grid, is_side) && all_of(launch.block, is_side) && volume(launch.block) < 1e6 &&
         all_of(launch.parameters, is_parameter) && all_of(launch.memory, is_memory) && all_of(launch.uses, is_use) &&
         all_of(launch.times_ns, [](double time) { return time >= 1 && time < 1e13; });
}

class LogReader {
 public:
  explicit LogReader(Capture& capture) : capture_(&capture) {}

  void read(const fs::path& path, std::uint32_t process) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
      try {
        take(Json::parse(line));
      } catch (const std::exception&) {
        // The program may have been killed in the middle of a line.
        continue;
      }
    }
    for (auto& [sequence, launch] : launches_) {
      launch.process = process;
      launch.times_ns = times_[sequence];
      for (RangeMark& range : launch.ranges) range.launches = range_lengths_[range.instance];
      if (is_sound(launch)) {
        capture_->launches.push_back(std::move(launch));
      } else {
        capture_->notes.insert(
            "The record of a launch is damaged, so it is not measured. Look for a stray write in the host code.");
      }
    }
  }

 private:
  void take(const Json& entry) {
    std::uint64_t number = 0;
    read_if_present(entry, "of", number);
    if (entry.contains("launch")) launches_[number] = entry["launch"].get<CapturedLaunch>();
    if (entry.contains("removed")) launches_.erase(number);
    if (entry.contains("ns")) times_[number].push_back(entry["ns"].get<double>());
    if (entry.contains("launches")) read_if_present(entry, "launches", range_lengths_[number]);
    if (entry.contains("kernel")) capture_->launched.insert(entry["kernel"].get<std::string>());
    if (entry.contains("note")) capture_->notes.insert(entry["note"].get<std::string>());
  }

  Capture* capture_;
  std::map<std::uint64_t, CapturedLaunch> launches_;
  std::map<std::uint64_t, std::vector<double>> times_;
  std::map<std::uint64_t, std::uint64_t> range_lengths_;
};

std::set<fs::path> logs_in(const fs::path& folder) {
  std::set<fs::path> logs;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    if (entry.path().filename().string().starts_with(log_prefix)) logs.insert(entry.path());
  }
  return logs;
}

}  // namespace

std::string encode(const Config& config) { return dump(config); }

Config decode_config(const std::string& text) { return Json::parse(text).get<Config>(); }

std::shared_ptr<Status> shared_status(const fs::path& folder) {
  const os::Descriptor file(::open((folder / status_file).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  void* memory = file.valid() && ::posix_fallocate(file.get(), 0, sizeof(Status)) == 0
                     ? ::mmap(nullptr, sizeof(Status), PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0)
                     : MAP_FAILED;
  if (memory == MAP_FAILED)
    throw InputError(
        fmt::format("Cannot write to {}. Make room there, or point XDG_CACHE_HOME elsewhere.", folder.string()));
  return {static_cast<Status*>(memory), [](Status* status) { ::munmap(status, sizeof(Status)); }};
}

LaunchLog::LaunchLog(const fs::path& folder, std::string_view name)
    : file_(::open((folder / fmt::format("{}{}", log_prefix, name)).c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC,
                   0600)) {}

// Pages leave room on the disk for these lines.
void LaunchLog::write(const std::string& line) const { static_cast<void>(file_.write_all(line + "\n")); }

void LaunchLog::add(const CapturedLaunch& launch) const { write(dump({{"of", launch.sequence}, {"launch", launch}})); }

void LaunchLog::remove(std::uint64_t sequence) const { write(dump({{"of", sequence}, {"removed", true}})); }

void LaunchLog::add_time(std::uint64_t sequence, double nanoseconds) const {
  write(dump({{"of", sequence}, {"ns", nanoseconds}}));
}

void LaunchLog::close_range(std::uint64_t instance, std::uint64_t launches) const {
  write(dump({{"of", instance}, {"launches", launches}}));
}

void LaunchLog::launched(const std::string& symbol) const { write(dump({{"kernel", symbol}})); }

void LaunchLog::note(const std::string& text) const { write(dump({{"note", text}})); }

Capture read_launch_logs(const fs::path& folder) {
  Capture capture;
  std::uint32_t process = 0;
  for (const fs::path& log : logs_in(folder)) LogReader(capture).read(log, process++);
  return capture;
}

void save_capture(const Capture& capture, const fs::path& folder) {
  const Capture& value = capture;  // As the macro calls it.
  Json out{{"format", capture_format}, {"sources", Json::array()}};
  NLOHMANN_JSON_PASTE(WARPMETER_JSON_WRITE, launches, launched, notes, output, source_paths, build_folder, flags, arch,
                      built)
  for (const TextFile& file : value.sources) out["sources"].push_back({{"path", file.path}, {"text", file.text}});
  os::write_file(folder / finished_file, dump(out));
  std::error_code error;
  fs::permissions(folder / finished_file, fs::perms::owner_read | fs::perms::owner_write, error);
  for (const fs::path& log : logs_in(folder)) fs::remove(log, error);
  fs::remove(folder / status_file, error);
}

Capture load_capture(const fs::path& folder) {
  Capture value;
  try {
    const Json in = Json::parse(os::read_file(folder / finished_file));
    if (in.at("format") != capture_format) throw std::invalid_argument("a newer Warpmeter made it");
    NLOHMANN_JSON_PASTE(WARPMETER_JSON_READ, launches, launched, notes, output, source_paths, build_folder, flags, arch,
                        built)
    for (const Json& file : in.at("sources")) value.sources.push_back({file.at("path"), file.at("text")});
    if (!std::ranges::all_of(value.launches, is_sound)) throw std::invalid_argument("a launch is damaged");
  } catch (const std::exception& error) {
    throw InputError(fmt::format("The capture {} cannot be read ({}). Capture the program's launches again.",
                                 folder.string(), error.what()));
  }
  return value;
}

}  // namespace capture
}  // namespace warpmeter
