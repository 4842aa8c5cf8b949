#include "support/made_up_program.hpp"

#include <cstring>
#include <random>

#include "formats/experiment_file.hpp"
#include "formats/proposal_file.hpp"
#include "formats/result_file.hpp"
#include "lineup/captured_proposal.hpp"

namespace warpmeter::test {
namespace {

template <class T>
void pass(T value, CapturedLaunch& launch) {
  const auto offset = static_cast<std::uint32_t>(launch.arguments.size());
  launch.parameters.push_back({offset, sizeof value});
  launch.arguments.resize(offset + sizeof value);
  std::memcpy(&launch.arguments[offset], &value, sizeof value);
}

}  // namespace

template <class Real>
os::PageId MadeUpProgram::contents(std::uint32_t seed, std::uint64_t bytes) {
  std::vector<Real> numbers(bytes / sizeof(Real));
  std::mt19937 random(seed);
  for (Real& number : numbers) number = seed == 0 ? 0 : std::normal_distribution<float>()(random);
  const std::array pages{writer_.put({reinterpret_cast<const char*>(numbers.data()), bytes})};
  return writer_.put(os::list_blob(pages));
}

template os::PageId MadeUpProgram::contents<double>(std::uint32_t seed, std::uint64_t bytes);

std::uint64_t MadeUpProgram::allocate(std::uint32_t seed, std::uint64_t bytes) {
  const std::uint64_t address = 0x7f0000000000 + (memory_.size() << 30);
  memory_[address] = {.address = address, .bytes = bytes, .before = contents(seed, bytes)};
  return address;
}

void MadeUpProgram::copy_to(std::uint64_t buffer, std::uint32_t seed) {
  memory_.at(buffer).before = contents(seed, memory_.at(buffer).bytes);
  copied_ = true;
}

CapturedLaunch& MadeUpProgram::launch(const std::string& symbol, const Call& call) {
  CapturedLaunch made{.sequence = capture.launches.size(),
                      .symbol = symbol,
                      .grid = {call.blocks, 1, 1},
                      .block = {256, 1, 1},
                      .follows_copy = std::exchange(copied_, false),
                      .times_ns = {1000}};
  for (const bool writes : {false, true}) {
    for (const std::uint64_t buffer : writes ? call.writes : call.reads) {
      if (!made.memory_at(buffer)) {
        pass(buffer, made);
        made.uses.push_back({made.memory.size(), 0, memory_.at(buffer).bytes});
        made.memory.push_back(memory_.at(buffer));
      }
      const std::size_t index = made.memory_at(buffer).value();
      (writes ? made.uses[index].access.stores : made.uses[index].access.loads) = true;
      const auto seed = call.result != 0 ? call.result : static_cast<std::uint32_t>(1000 + made.sequence);
      if (writes) memory_.at(buffer).before = contents(seed, memory_.at(buffer).bytes);
      made.memory[index].after = memory_.at(buffer).before;
    }
  }
  pass(call.number, made);
  capture.launched.insert(symbol);
  if (range_) {
    made.ranges = {*range_};
    ++range_->position;
  }
  capture.launches.push_back(made);
  for (CapturedLaunch& each : capture.launches) {
    if (range_ && !each.ranges.empty() && each.ranges[0].instance == range_->instance)
      each.ranges[0].launches = range_->position;
  }
  return capture.launches.back();
}

CapturedLaunch& MadeUpProgram::launch_own(const std::string& kernel, std::uint64_t in, std::uint64_t out,
                                          std::int32_t n) {
  static const Result compiled = load_result(WARPMETER_TEST_DATA "/recorded/case-14.json");
  const CodePtr& code = std::ranges::find(compiled.variants, kernel, &Variant::kernel)->code;
  kernels[code->symbol] = {kernel, "k.cu", "", code};
  CapturedLaunch& made = launch(code->symbol, {{in}, {out}, n, 0, static_cast<std::uint64_t>(n) / 256});
  made.uses = lineup::declared_uses(made, *code, *source().pages);
  return made;
}

void MadeUpProgram::enter_range(const std::string& name) {
  range_ = name.empty() ? std::nullopt : std::optional(RangeMark{name, capture.launches.size() + 1});
}

lineup::ReplaySource MadeUpProgram::source() { return {folder_.path(), &reader_.emplace(folder_.path()), &kernels}; }

Bundle MadeUpProgram::proposed() {
  const Bundle lone = parse_bundle({"k.toml", "source = 'k.cu'"});
  Proposal proposal = lineup::propose_from_capture(capture, kernels, *source().pages, lone.parsed);
  proposal.capture = "k.capture";
  notes = proposal.notes;
  Bundle bundle = parse_bundle(proposal_toml(proposal, lone));
  check_parsed(bundle);
  return bundle;
}

std::vector<std::string> MadeUpProgram::ticked() {
  std::vector<std::string> names;
  for (const Bundle bundle = proposed(); const VariantSpec& variant : bundle.parsed.variants) {
    if (variant.ticked) names.push_back((variant.group.empty() ? "" : variant.group + ": ") + variant.name);
  }
  return names;
}

}  // namespace warpmeter::test
