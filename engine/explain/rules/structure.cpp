// Causes in how a kernel is built. No cut can remove them, so they are always estimated.
#include <algorithm>

#include "explain/rules/rule.hpp"

namespace warpmeter::explain {
namespace {

bool multiplies(const Step& step) {
  return step.pipe == Pipe::fp32 || step.pipe == Pipe::fp16 || step.pipe == Pipe::fp64 || step.pipe == Pipe::multiply;
}

bool packs(const Subject& subject) {
  return std::ranges::any_of(subject.code().ptx, [](const PtxLine& line) {
    return contains(line.text, "dp4a") || contains(line.text, "dp2a") || contains(line.text, "vabsdiff4") ||
           (contains(line.text, "f16x2") && !contains(line.text, "cvt"));
  });
}

double gap_share(const Pair& pair) { return pair.gap_ns() / pair.slow->ns(); }

/// Of the instructions that ran.
std::uint64_t code_bytes(const Subject& subject) {
  constexpr std::uint64_t instruction_bytes = 16;
  const auto ran = std::ranges::count_if(subject.work.steps, [](const Step& step) { return step.length > 0; });
  return instruction_bytes * static_cast<std::uint64_t>(ran);
}

}  // namespace

Found tensor_cores(const Pair& pair) {
  const Subject& slow = *pair.slow;
  const auto [own, rival] = pair.sums(&Step::warps, of(InstructionClass::tensor));
  const auto [products, rival_products] = pair.sums(&Step::warps, multiplies);
  if (own > 0.1 * rival || rival == 0 || products < std::max(0.2 * slow.work.warps(), 2 * rival_products))
    return std::nullopt;
  return pair.blame(
      gap_share(pair),
      {.id = FindingId::tensor_cores,
       .text = fmt::format("{} multiplies with {} {}, where {} needs {} on the tensor cores.", slow.name(),
                           with_prefix(products), slow.unit(), pair.fast->name(), with_prefix(rival)),
       .evidence = {pair.count_evidence("Tensor-core instructions", of(InstructionClass::tensor)),
                    pair.count_evidence("Other arithmetic", multiplies)},
       .places = slow.work.places(multiplies)});
}

Found packed_math(const Pair& pair) {
  const Subject& slow = *pair.slow;
  const auto is_packed = [](const Step& step) {
    return step.pipe == Pipe::fp16 || step.opcode == "IDP" || step.opcode.starts_with("dp") ||
           step.opcode.starts_with("vabs") || step.opcode == "VABSDIFF4";
  };
  const auto [own, rival] = pair.sums(&Step::warps);
  if (slow.code().ptx.empty() || packs(slow) || !packs(*pair.fast) || pair.fast->work.warps(is_packed) < 0.15 * rival ||
      own < 1.4 * rival || slow.bounds.pressure({Resource::issue, Resource::pipe}) < 0.4)
    return std::nullopt;
  return pair.blame(gap_share(pair),
                    {.id = FindingId::packed_math,
                     .text = fmt::format("{} executes {} {}{}, which works on packed numbers.", slow.name(),
                                         with_prefix(own), slow.unit(), pair.against(rival)),
                     .evidence = {pair.count_evidence("Instructions", {})},
                     .places = slow.work.places(multiplies)});
}

Found instruction_cache(const Pair& pair) {
  // The cache that an SM's four schedulers share holds about this much on each architecture since Volta.
  constexpr std::uint64_t cache_bytes = 32 << 10;
  const Subject& slow = *pair.slow;
  const auto [own, rival] = pair.sums(&Step::warps);
  if (code_bytes(slow) < std::max(cache_bytes, 3 * code_bytes(*pair.fast)) ||
      slow.bounds.pressure({Resource::dram, Resource::l1}) > 0.7)
    return std::nullopt;
  const auto size = [](const Subject& each) { return size_text(code_bytes(each)); };
  return pair.blame(1 - (pair.fast->ns() * std::max(1.0, own / rival) / slow.ns()),
                    {.id = FindingId::instruction_cache,
                     .text = fmt::format("{} runs through {} of machine code{}, and takes longer for each instruction.",
                                         slow.name(), size(slow), pair.against(size)),
                     .evidence = {pair.evidence("Code that runs", size), pair.count_evidence("Instructions", {})},
                     .places = slow.work.places({})});
}

// A cut of the barriers leaves the rounds between them, through which every warp of the block still goes.
Found exchange_rounds(const Pair& pair) {
  const Subject& slow = *pair.slow;
  const auto is_shuffle = [](const Step& step) { return step.opcode == "SHFL" || step.opcode.starts_with("shfl"); };
  const auto [barriers, rival_barriers] = pair.sums(&Step::warps, is_barrier);
  const auto [shuffles, rival_shuffles] = pair.sums(&Step::warps, is_shuffle);
  const auto [own, rival] = pair.sums(&Step::warps);
  if (barriers < std::max(2.5 * rival_barriers, 0.02 * own) ||
      rival_shuffles < std::max(2 * shuffles, 0.2 * barriers) || own < 1.3 * rival)
    return std::nullopt;
  return pair.blame(
      gap_share(pair),
      {.id = FindingId::barriers,
       .title = "It exchanges values in rounds between barriers",
       .text =
           fmt::format("The warps of {} go through {} rounds of shared memory and a barrier{}, which uses shuffles.",
                       slow.name(), with_prefix(barriers), pair.against(rival_barriers)),
       .evidence = {pair.count_evidence("Barriers", is_barrier), pair.count_evidence("Shuffles", is_shuffle)},
       .places = slow.work.places(is_barrier)});
}

}  // namespace warpmeter::explain
