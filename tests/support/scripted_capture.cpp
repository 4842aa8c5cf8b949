#include "support/scripted_capture.hpp"

#include <algorithm>

#include "formats/experiment_file.hpp"
#include "stats/interval.hpp"
#include "support/altered_runs.hpp"
#include "support/service.hpp"
#include "text/strings.hpp"

namespace warpmeter::test {
namespace {

constexpr const char* script_text = R"py(import triton
import triton.language as tl

@triton.jit
def add(x, n):  # it's // no comment
    """Adds one, n times."""
    for i in range(n):
        x += 1.0
)py";

constexpr const char* worker_script = R"sh(cd "$(dirname "$0")"
cat hello
while read -r line; do
  case $line in
    '' | '{"lease'*) continue ;;
    *'"task":"doctor"'*) cat doctor; continue ;;
  esac
  printf '%s\n' "$line" >>requests
  case $line in
    *'"task":"capture"'*) cat running; [ -e waits ] || cat captured ;;
    *'"task":"enough"'*) cat captured ;;
    *'"task":"cancel"'*) ;;
    *'"task":"keep"'* | *'"task":"forget"'*) cat stored ;;
    *) cat measured ;;
  esac
done
)sh";

}  // namespace

Result captured_result(const std::string& more_toml) {
  Result result = first_group_of("three-loops");
  std::string toml = "title = 'python bench.py'\ncapture = '" + capture_name +
                     "'\n[program]\ncommands = ['python bench.py']\n" + more_toml;
  const std::vector<std::string> names{"torch", "triton", "compiled"};
  for (std::size_t i = 0; i < names.size(); ++i) {
    Variant& variant = result.variants.at(i);
    variant.name = variant.kernel = names[i];
    variant.group = variant.source = "";
    toml += "\n[[variant]]\nname = '" + names[i] + "'\nreplay = " + std::to_string(i + 1) + "\n";
    Code& code = own_code(variant);
    code.ptx.clear();
    code.parameters.clear();
    for (Instruction& instruction : code.instructions) instruction.source = {0, i == 0 ? 0U : 8U};
    Point& point = variant.points.front();
    point.in_program = {.time_ns = stats::median(point.timing->samples_ns), .bytes = ReplayedBytes::identical};
  }
  result.title = "python bench.py";
  result.experiment = parse_bundle({"bench.toml", toml}, {{"/somewhere/bench.py", script_text}});
  return result;
}

ScriptedWorker::ScriptedWorker(const Result& result, bool waits) {
  using namespace protocol;
  const std::string done = encode(Finished{});
  folder_.put("hello", encode(Hello{}));
  folder_.put("doctor", encode(Diagnosis{.devices = {result.device.value()}}) + done);
  folder_.put("running",
              encode(Progress{"Running the program: 3 launches, 3 saved", 0.1, true, "step 1\033[2J of 9\n"}));
  folder_.put("captured", encode(Progress{"Surveying", 0.5}) + encode(Captured{result.experiment.toml.text}) + done);
  folder_.put("measured", encode(Started{result}) + done);
  folder_.put("stored", encode(Finished{.message = "Done there."}));
  folder_.put("requests", "");
  folder_.put("cache/warpmeter/captures/" + capture_name + "/launches", "data");
  if (waits) folder_.put("waits", "");
  put_script(folder_, "warpmeter-worker", worker_script);
}

std::vector<protocol::Request> ScriptedWorker::requests() const {
  std::vector<protocol::Request> all;
  const std::string lines = os::read_file(folder_.path() / "requests");
  for (const std::string_view line : split(lines, '\n')) {
    if (!line.empty()) all.push_back(protocol::decode_request(line));
  }
  return all;
}

std::vector<protocol::Task> ScriptedWorker::tasks() const {
  const std::vector<protocol::Request> all = requests();
  std::vector<protocol::Task> tasks(all.size());
  std::ranges::transform(all, tasks.begin(), &protocol::Request::task);
  return tasks;
}

}  // namespace warpmeter::test
