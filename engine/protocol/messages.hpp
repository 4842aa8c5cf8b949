#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "model/result.hpp"

/// What a client and a worker say to each other, one JSON object a line. The worker greets with Hello, then answers
/// each Request with events, of which the last is Finished or Restart.
namespace warpmeter::protocol {

constexpr int version = 6;

/// One variant at one point.
struct Cell {
  std::size_t variant = 0;
  std::size_t point = 0;

  auto operator<=>(const Cell&) const = default;
};

/// Where a new worker takes up a run whose kernel ruined the last one.
struct Resume {
  std::size_t step = 0;
  std::set<Cell> dropped;
  std::set<Cell> too_long;  ///< To be run patched.
  Method method;
  std::map<std::size_t, Probe> failed_probes;  ///< By variant, the first that it did not survive.
  std::uint32_t attempts = 0;  ///< Of workers that could not take on a replayed program's addresses or limits.
  std::string capture;         ///< Of a program that has run, and whose launches are being surveyed.
  std::size_t cut_groups = 0;  ///< Those whose cuts are done.
  std::set<Cell> untraced;     ///< Those whose traced copies failed.
  std::set<std::pair<std::size_t, CutKind>> fatal_cuts;  ///< By variant: those that ruined a worker.
};

enum class Task : std::uint8_t {
  run,
  inspect,
  doctor,
  cancel,
  capture,
  offer,
  upload,
  enough,  ///< Like `cancel`, it comes during a request: a capture stops its program, and goes on with what it has.
  keep,    ///< Moves the experiment's capture to where nothing evicts it, on the worker's machine.
  forget,  ///< Deletes the experiment's capture there; with no experiment, every capture in the cache.
};
constexpr auto enum_names(Task) {
  return spelled("run", "inspect", "doctor", "cancel", "capture", "offer", "upload", "enough", "keep", "forget");
}

/// A piece of an input file, on its way to a worker that lacks it. On the line, its bytes follow the JSON and a tab, as
/// one zstd frame in which line breaks are escaped.
struct Upload {
  static constexpr std::size_t most_bytes = 4 << 20;

  std::string digest;
  std::uint64_t offset = 0;
  std::string bytes;
  bool last = false;
};

struct Request {
  Task task = Task::run;
  Bundle experiment;
  RunOptions options;
  std::string arch;  ///< For inspect. Empty: the GPU's, or sm_90 where there is none.
  std::optional<Resume> resume;
  std::string folder;                         ///< The experiment's, on the client's machine. Empty while it has none.
  std::map<std::string, std::string> inputs;  ///< The digest of each file that a fill reads. The client sets it.
  std::optional<Upload> upload;
  std::vector<std::string> program_arguments;  ///< For capture.
  std::string program_output;                  ///< From an earlier capture, to keep in the result.
  std::vector<Configuration> ahead;            ///< Those of the next request, to compile while this one is measured.
  std::set<std::string> measured;              ///< In a screening: the digests of points that need no second measuring.
};

struct Hello {
  int protocol = version;
  std::string warpmeter;
};

struct Progress {
  std::string text;
  double fraction = 0;
  bool in_program = false;  ///< A program is running, which Task::enough would stop.
  std::string output;       ///< Whole lines that it has printed since the last event.
};

/// The variants are compiled, and their launches planned.
struct Started {
  Result result;
};

/// A point of a compile-time axis has its own code now, and is planned for that.
struct Compiled {
  Cell cell;
  Point point;                ///< With nothing measured yet.
  std::vector<CodePtr> code;  ///< Of the build that it names, if no point before it has named that.
};

/// A point's code and launches are those of an earlier one, so what that has measured so far holds for it too.
struct Repeated {
  Cell cell;
  std::size_t earlier = 0;
};

/// A launch that runs some code.
struct Holder {
  std::size_t variant = 0;
  std::size_t launch = 0;
  std::optional<std::size_t> build;
};

/// One kernel's SASS.
struct Disassembled {
  std::vector<Holder> holders;
  std::vector<Instruction> instructions;
  std::optional<std::string> missing;
};

struct MethodKnown {
  Method method;
};

/// This and the counts have an entry for each of the variant's launches.
struct Timed {
  Cell cell;
  std::vector<Timing> launches;
};

struct OutputsChecked {
  Cell cell;
  std::vector<Output> outputs;
  std::optional<CheckFacts> check;
  std::string printed;
};

/// A program's own launches have been held against their replay.
struct ReplayChecked {
  Cell cell;
  InProgram facts;
  std::optional<Timing> span;  ///< Where they overlap.
};

struct CopyTimed {
  DeviceCopy copy;
};

struct Compared {
  std::vector<OutputDifference> differences;
};

struct Counted {
  Cell cell;
  std::vector<Counters> launches;
};

struct InstructionsCounted {
  Cell cell;
  std::vector<Executed> launches;
  bool ptx = false;  ///< Whether it counts PTX, for lack of counters.
};

struct Sampled {
  Cell cell;
  std::vector<std::vector<StallSamples>> launches;
};

/// The warps or the timelines of each of its launches.
struct Traced {
  Cell cell;
  std::vector<Trace> launches;
};

/// All that is known of a variant's cuts so far.
struct CutsTimed {
  Cell cell;
  CutStudy study;
};

struct Failed {
  Cell cell;
  std::string message;
  bool illegal = false;
};

/// The launch was timed, and could not be counted.
struct NotCounted {
  Cell cell;
  std::string message;
};

enum class Health : std::uint8_t { ok, limited, missing };
constexpr auto enum_names(Health) { return spelled("ok", "limited", "missing"); }

struct Check {
  std::string name;
  Health health = Health::ok;
  std::string detail;  ///< With the remedy, unless all is well.
};

struct Diagnosis {
  std::vector<Check> checks;
  std::vector<Device> devices;
  std::vector<std::string> archs;         ///< Those that the toolkit compiles for.
  std::optional<std::string> cannot_run;  ///< Why nothing can be measured, with the remedy.
};

/// A program has run, and its launches are now an experiment.
struct Captured {
  std::string toml;  ///< Empty where no launch could be captured. The compiled kernels have come in its place.
  std::string output;
  std::vector<std::string> notes;  ///< What is not measured, and why.
};

/// What the worker lacks.
struct Wanted {
  std::vector<std::string> digests;   ///< In answer to an offer: those of input files.
  std::optional<std::size_t> header;  ///< A withheld source that the compiler reads. The request must come again.
};

/// The worker is about to exit, and asks for a successor.
struct Restart {
  Resume resume;
};

enum class Outcome : std::uint8_t { done, cancelled, bad_input, no_setup };
constexpr auto enum_names(Outcome) { return spelled("done", "cancelled", "bad-input", "no-setup"); }

struct Finished {
  Outcome outcome = Outcome::done;
  std::string message;
};

using Event =
    std::variant<Hello, Progress, Started, Disassembled, MethodKnown, Timed, Compared, Counted, InstructionsCounted,
                 Sampled, Failed, NotCounted, Diagnosis, Restart, Finished, OutputsChecked, CopyTimed, Captured, Wanted,
                 ReplayChecked, CutsTimed, Compiled, Repeated, Traced>;

/// Each gives one line, with its line end.
std::string encode(const Request& request);
std::string encode(const Event& event);

/// Both throw SetupError for a line that is no such message.
Request decode_request(std::string_view line);
Event decode_event(std::string_view line);

// The lines beside requests and events, by which each side knows that the other is still there. A dead connection
// closes nothing, so silence is the only sign of it.

/// How long a worker stays without hearing from its client. Zero is for ever. While it is not, the worker writes an
/// empty line now and then.
using Lease = std::chrono::seconds;

/// What a worker assumes until it is told.
constexpr Lease first_lease{60};

/// One line, with its line end.
std::string encode_lease(Lease lease);
/// Nothing for any other line.
std::optional<Lease> decode_lease(std::string_view line);

/// A successor inherits the connection, with whatever was on its way. It skips all that comes before this line, which
/// is the client's answer to its Hello.
constexpr std::string_view fresh_start = R"({"fresh":true})";

}  // namespace warpmeter::protocol
