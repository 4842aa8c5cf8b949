#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <string>

#include "capture/recording.hpp"

/// The files in a capture's folder, through which the worker and the library in the user's program speak.
namespace warpmeter::capture {

/// The environment variable that holds the Config.
constexpr const char* config_variable = "WARPMETER_CAPTURE_CONFIG";

struct Config {
  std::string folder;
  std::string cupti;
  std::string page_sums;  ///< The path of the cubin of page_sums.cu.
  std::string gpu_uuid;
  std::string kernel;  ///< As in ProgramSpec.
  std::uint32_t command = 0;
};

std::string encode(const Config& config);
Config decode_config(const std::string& text);

/// What all the program's processes have done so far.
struct Status {
  std::atomic<std::uint64_t> launches;
  std::atomic<std::uint64_t> saved;
  std::atomic<std::uint64_t> saving_ns;  ///< Which does not count against the time limit.
};

/// Maps the folder's one Status. Throws InputError.
std::shared_ptr<Status> shared_status(const std::filesystem::path& folder);

/// One process's facts. It writes a line for each at once, so that a program that crashes or is killed loses nothing.
class LaunchLog {
 public:
  /// Logs are read in the order of their names.
  LaunchLog(const std::filesystem::path& folder, std::string_view name);

  /// A second entry for one launch replaces the first.
  void add(const CapturedLaunch& launch) const;
  void remove(std::uint64_t sequence) const;
  void add_time(std::uint64_t sequence, double nanoseconds) const;
  void close_range(std::uint64_t instance, std::uint64_t launches) const;
  void launched(const std::string& symbol) const;
  void note(const std::string& text) const;

 private:
  void write(const std::string& line) const;

  os::Descriptor file_;
};

/// Gathers the folder's logs. The program can write anywhere, so a launch that makes no sense is left out, with a note.
Capture read_launch_logs(const std::filesystem::path& folder);

/// The finished capture takes the place of the logs. Both throw InputError.
void save_capture(const Capture& capture, const std::filesystem::path& folder);
Capture load_capture(const std::filesystem::path& folder);

}  // namespace warpmeter::capture
