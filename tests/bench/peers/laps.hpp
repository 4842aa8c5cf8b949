#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace warpmeter::bench {

using Clock = std::chrono::steady_clock;

struct Lap {
  Clock::time_point start = Clock::now();
  Clock::time_point end = start;

  [[nodiscard]] double ms() const { return std::chrono::duration<double, std::milli>(end - start).count(); }
  [[nodiscard]] Lap until_now() const { return {start, Clock::now()}; }
};

using Laps = std::vector<Lap>;

Laps repeated(int times, const std::function<Lap()>& lap);
Lap median_of(Laps laps);

struct ProgramLaps {
  Lap answer;  ///< Up to the last of its output.
  Lap exit;
};

/// Runs a program. Throws unless it succeeds and prints `expected`.
ProgramLaps run_program(const std::vector<std::string>& arguments, const std::string& expected = {});

/// The median and the range, and how many times sooner that is than the median of `peer`, if there is one.
void print_row(const std::string& name, const Laps& laps, const Laps& peer = {});

/// What the trace holds of a lap, summed by name, longest first. Threads overlap, and spans nest.
void print_profile(const std::filesystem::path& trace, const Lap& lap);

/// The end of the first span of that name to end within the lap, if any has.
std::optional<Clock::time_point> first_end(const std::filesystem::path& trace, const std::string& name, const Lap& lap);

}  // namespace warpmeter::bench
