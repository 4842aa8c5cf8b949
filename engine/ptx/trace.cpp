#include "ptx/trace.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/trace.hpp"

namespace warpmeter::ptx {
namespace {

/// A warp has this many slots for each watch, and its clock picks one.
constexpr std::size_t slots = 2;
/// A lane writes its value, and the clock, which tells the lanes of one execution from what earlier ones left.
constexpr std::size_t slot_words = 2 * warp_lanes;
constexpr std::size_t most_trace_words = 1 << 20;
constexpr std::size_t most_warps = 64;

/// An odd stride picks different warps of their blocks.
std::string warp_choice(std::size_t warps) {
  return fmt::format(R"(.reg .pred %wm_traced;
.reg .b64 %wm_trace;
{{ .reg .b32 %wm_warp, %wm_stride, %wm_rest;
sub.u32 %wm_warp, %wm_thread, %wm_lane; shr.u32 %wm_warp, %wm_warp, 5;
div.u32 %wm_stride, %wm_threads, {0}; or.b32 %wm_stride, %wm_stride, 1;
rem.u32 %wm_rest, %wm_warp, %wm_stride; div.u32 %wm_warp, %wm_warp, %wm_stride;
setp.lt.u32 %wm_traced, %wm_warp, {1}; setp.eq.and.u32 %wm_traced, %wm_rest, 0, %wm_traced;
mad.lo.u32 %wm_warp, %wm_warp, {2}, %wm_lane;
mov.u64 %wm_trace, {3}; mad.wide.u32 %wm_trace, %wm_warp, 16, %wm_trace; }}
)",
                     warp_lanes * warps, warps, slots * warp_lanes, Tracer::variable);
}

std::string value_of(const Program& program, const Watch& watch) {
  const Statement& instruction = program.at(watch.site);
  if (watch.what != Watched::address) {
    const std::string& name =
        watch.what == Watched::result ? instruction.operands.front() : instruction.operands.back();
    const unsigned bits = program.bits_of(watch.site, name);
    return fmt::format("{} %wm_value, {};\n", bits == 64 ? "mov.b64" : fmt::format("cvt.u64.u{}", bits), name);
  }
  std::string code = address_into("%wm_value", program.address_at(watch.site));
  // Eight lanes at a time each fetch a row of the matrix.
  if (instruction.is("wmma") && !is_bracketed(instruction.operands.back())) {
    code +=
        fmt::format("and.b32 %wm_now, %wm_lane, 7; mul.lo.u32 %wm_now, %wm_now, {};\n", instruction.operands.back());
    code += "mad.wide.u32 %wm_value, %wm_now, 2, %wm_value;\n";
  }
  return code;
}

std::string note(const Program& program, const Watch& watch, std::size_t first_byte) {
  const std::string& guard = program.at(watch.site).guard;
  return fmt::format(R"(
{{ .reg .b64 %wm_value, %wm_stamp, %wm_slot; .reg .b32 %wm_now; .reg .pred %wm_notes;
{}setp.eq.and.u32 %wm_notes, 0, 0, {}; and.pred %wm_notes, %wm_notes, %wm_traced;
mov.u32 %wm_now, %clock; mov.b64 %wm_stamp, {{%wm_now, 1}};
and.b32 %wm_now, %wm_now, {}; cvt.u64.u32 %wm_slot, %wm_now; add.s64 %wm_slot, %wm_slot, %wm_trace;
@%wm_notes st.global.v2.b64 [%wm_slot+{}], {{%wm_value, %wm_stamp}}; }}
)",
                     value_of(program, watch), guard.empty() ? "%wm_traced" : guard,
                     (slots - 1) * slot_words * sizeof(std::uint64_t), first_byte);
}

}  // namespace

Tracer::Tracer(std::vector<Watch> watches) : watches_(std::move(watches)) {
  constexpr std::size_t fewest_warps = 4;
  watches_.resize(std::min(watches_.size(), most_trace_words / (fewest_warps * slots * slot_words)));
  warps_ = std::min(most_warps, most_trace_words / (std::max<std::size_t>(watches_.size(), 1) * slots * slot_words));
}

std::size_t Tracer::words() const { return std::max<std::size_t>(watches_.size(), 1) * warps_ * slots * slot_words; }

Statements Tracer::traced(const Program& program) const {
  Statements module = program.with_prologue(warp_choice(warps_));
  for (std::size_t i = 0; i < watches_.size(); ++i) {
    std::string& text = module[program.sites()[watches_[i].site].statement].text;
    text.insert(watches_[i].what == Watched::result ? text.size() : 0,
                note(program, watches_[i], i * warps_ * slots * slot_words * sizeof(std::uint64_t)));
  }
  declare_words(module, variable, words());
  return module;
}

Traces Tracer::read(std::span<const std::uint64_t> words) const {
  Traces traces;
  for (std::size_t slot = 0; slot < watches_.size() * warps_ * slots; ++slot) {
    const auto own = words.subspan(slot * slot_words, slot_words);
    std::uint64_t newest = 0;
    for (std::size_t lane = 0; lane < warp_lanes; ++lane) newest = std::max(newest, own[(2 * lane) + 1]);
    if (newest == 0) continue;
    WarpValues& values = traces[watches_[slot / (warps_ * slots)]].emplace_back();
    for (std::size_t lane = 0; lane < warp_lanes; ++lane) {
      if (own[(2 * lane) + 1] == newest) values.at(lane) = own[2 * lane];
    }
  }
  return traces;
}

Statements with_block_spans(const Program& program, std::uint64_t blocks) {
  const std::string own_span = fmt::format(
      "\n{{ .reg .b64 %wm_span, %wm_now; .reg .b32 %wm_a; .reg .pred %wm_notes;\n"
      "mov.u64 %wm_span, {}; mad.wide.u32 %wm_span, %wm_block, {}, %wm_span; mov.u64 %wm_now, %globaltimer;\n",
      block_spans_variable, sizeof(BlockSpan));
  Statements module = program.with_prologue("");
  for (const Function& function : program.functions()) {
    if (!function.kernel) continue;
    module[function.opening].text += own_span + R"(mov.u32 %wm_a, %tid.x; setp.eq.u32 %wm_notes, %wm_a, 0;
mov.u32 %wm_a, %tid.y; setp.eq.and.u32 %wm_notes, %wm_a, 0, %wm_notes;
@%wm_notes st.global.u64 [%wm_span], %wm_now;
mov.u32 %wm_a, %smid; @%wm_notes st.global.u32 [%wm_span+16], %wm_a; }
)";
  }
  for (const Site& site : program.sites()) {
    Statement& last = module[site.statement];
    if (!last.is(program.functions()[site.function].kernel ? "ret exit" : "exit") || !last.guard.empty()) continue;
    last.text.insert(0,
                     own_span + R"(activemask.b32 %wm_a; bfind.u32 %wm_a, %wm_a; setp.eq.u32 %wm_notes, %wm_a, %wm_lane;
@%wm_notes red.global.max.u64 [%wm_span+8], %wm_now; }
)");
  }
  declare_words(module, block_spans_variable, blocks * sizeof(BlockSpan) / sizeof(std::uint64_t));
  return module;
}

}  // namespace warpmeter::ptx
