#include <algorithm>

#include "capture/launch_log.hpp"
#include "formats/json.hpp"
#include "formats/result_file.hpp"
#include "fuzz/seeds.hpp"
#include "library/library.hpp"
#include "os/files.hpp"
#include "protocol/messages.hpp"
#include "support/altered_runs.hpp"
#include "support/made_up_program.hpp"

namespace warpmeter::fuzz::seeds {
namespace {

using namespace protocol;

Result recorded(const std::string& name) { return load_result(WARPMETER_TEST_DATA "/" + name + ".json"); }

void thin_out(Variant& variant, std::size_t points) {
  variant.points.resize(std::min(points, variant.points.size()));
  variant.build_log.clear();
  for (Point& point : variant.points) {
    if (point.timing && point.timing->samples_ns.size() > 6) point.timing->samples_ns.resize(6);
  }
  if (variant.code && !variant.points.empty() && !variant.points.front().ptx_executed)
    test::own_code(variant).ptx.clear();
}

/// Two neighbouring variants at no more than two points, since the time for an input grows with its size.
Result excerpt(Result result, std::size_t first) {
  result.variants = {result.variants.at(first), result.variants.at(first + 1)};
  for (Axis& axis : result.axes) axis.values.resize(&axis == &result.axes.back() ? 2 : 1);
  for (Variant& variant : result.variants) thin_out(variant, point_count(result.axes));
  if (result.differences.size() > 1) result.differences.resize(1);
  for (TextFile& source : result.experiment.sources) source.text.clear();
  return result;
}

/// The first pair as the two rows of an instruction table.
Result as_table(Result result) {
  result.experiment.toml.text = "source = 'k.cu'\n";
  for (const Variant& variant : result.variants) {
    result.experiment.toml.text += "[[variant]]\nname = '" + variant.name + "'\ngroup = '" + variant.group +
                                   "'\nrow = { steps = 8, expects = 'FADD|IADD3', stands_for = '" + variant.name +
                                   "' }\n";
  }
  for (Variant& variant : result.variants) variant.points.front().shape.work_items = 4096;
  return result;
}

std::vector<Result> small_results() {
  constexpr std::size_t most_instructions = 130;
  std::vector<Result> all;
  for (const Result& whole : {recorded("no-counters"), recorded("stalls"), recorded("sweep"),
                              recorded("recorded/case-01"), recorded("recorded/case-07"), recorded("recorded/case-10"),
                              recorded("recorded/case-16"), recorded("recorded/causes"), recorded("recorded/trials")}) {
    for (std::size_t i = 0; i + 1 < whole.variants.size(); i += 2) {
      const auto length = [&](std::size_t at) {
        return whole.variants[at].code ? whole.variants[at].code->instructions.size() : 0;
      };
      if (length(i) + length(i + 1) <= most_instructions) all.push_back(excerpt(whole, i));
    }
  }
  all.push_back(as_table(all.back()));
  return all;
}

/// What a worker would have said on the way to the result.
std::string events_of(const Result& result) {
  Result planned = result;
  std::string later = encode(MethodKnown{result.method}) + encode(Compared{std::move(planned.differences)});
  for (std::size_t v = 0; v < planned.variants.size(); ++v) {
    Variant& variant = planned.variants[v];
    if (variant.code) later += encode(Disassembled{{{v, 0}}, std::move(test::own_code(variant).instructions)});
    for (std::size_t p = 0; p < variant.points.size(); ++p) {
      const Point point = std::exchange(variant.points[p], Point{{.shape = variant.points[p].shape}});
      later += point.timing ? encode(Timed{{v, p}, {*point.timing}}) + encode(OutputsChecked{{v, p}, point.outputs})
                            : encode(Failed{{v, p}, "refused"});
      later += encode(Counted{{v, p}, {point.counters}});
      if (point.executed) later += encode(InstructionsCounted{{v, p}, {*point.executed}});
      if (point.ptx_executed) later += encode(InstructionsCounted{{v, p}, {*point.ptx_executed}, true});
      if (point.stalls) later += encode(Sampled{{v, p}, {*point.stalls}});
    }
  }
  return encode(Hello{}) + encode(Started{planned}) + later + encode(Finished{});
}

}  // namespace

Seeds results() {
  Seeds all;
  for (const Result& result : small_results()) {
    Json json = result;
    json["format"] = result_format;
    all.push_back(dump(json));
  }
  return all;
}

Seeds events() {
  const Result bare{.device = Device{},
                    .variants = {{.name = "a", .code = std::make_shared<Code>(), .points = {Point{}}}}};
  Seeds all{encode(Started{bare}) + encode(Disassembled{{{0, 0}}, {{.opcode = "BRA", .target = 0}}}) +
                encode(Timed{{}, {Timing{{1000}}}}) + encode(CopyTimed{{64, {{1000}}}}) +
                encode(NotCounted{{}, "long"}) + encode(Sampled{{}, {{StallSamples{0, "wait", 1}}}}) +
                encode(InstructionsCounted{{}, {Executed{.instructions = {{1, 1, 1}}, .accesses = {{0, 2, 1}}}}}),
            encode(Progress{"Timing", 0.5}) + encode(Diagnosis{{{"GPU"}}, {Device{}}, {"sm_90"}}) +
                encode(Captured{"toml"}) + encode(Wanted{{"digest"}}) +
                encode(Restart{{3, {{1, 2}}, {}, {}, {{0, Probe::extras}}}})};
  std::ranges::transform(small_results(), std::back_inserter(all), events_of);
  return all;
}

Seeds requests() {
  const Bundle bundle{{"k.toml", os::read_file(WARPMETER_TEST_DATA "/wave/wave.toml")}, {{"wave.cu", ""}}};
  const std::string lease = encode_lease(first_lease);
  return {lease.substr(0, lease.size() - 1),
          encode(Request{.experiment = bundle,
                         .options = {.grid = "8", .set = {{"n", "64"}}, .sweeps = {{"block", {"32", "8x8"}}}},
                         .resume = Resume{3, {{1, 2}}, {}, {}, {{0, Probe::extras}}},
                         .upload = Upload{"digest", 4, "00ff", true}})};
}

Seeds launch_logs() {
  test::MadeUpProgram program;
  const std::uint64_t partial = program.allocate();
  program.launch_own("sum_partial", program.allocate(1), partial, 4096);
  program.enter_range("last");
  program.launch_own("sum_cub", partial, program.allocate(), 256);
  const os::ScratchFolder folder;
  const capture::LaunchLog log(folder.path(), "1");
  for (const CapturedLaunch& launch : program.capture.launches) {
    log.add(launch);
    log.add_time(launch.sequence, 1000);
    log.launched(launch.symbol);
  }
  log.close_range(2, 1);
  log.note("A note.");
  return {os::read_file(folder.path() / "launches-1")};
}

}  // namespace warpmeter::fuzz::seeds
