#include "model/metrics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "text/units.hpp"

namespace warpmeter {
namespace {

using enum MetricUnit;

constexpr Metric tensor_ops(std::string_view id, std::string_view label, std::string_view names) {
  return {id, names, count, label, "Operations on the tensor cores, with a multiply-add as two.", true, true};
}

/// The names go from the newest instruction to the oldest, since a chip's newest sets its peak. Without
/// _sparsity_off they would give the doubled peak of sparse matrices.
constexpr Metric tensor_peak(std::string_view id, std::string_view label, std::string_view names) {
  return {id, names, per_clock, label, "The most dense operations that one SM can do in a clock.", true, true};
}

// clang-format off
constexpr std::array table{
  Metric{"warp_instructions", "smsp__inst_executed.sum", count, "Warp instructions",
         "Instructions issued, each counted once for its warp of 32 threads.", true},
  Metric{"thread_instructions", "smsp__thread_inst_executed.sum", count, "Thread instructions",
         "Instructions issued, each counted once for every active thread.", true},
  Metric{"occupancy", "sm__warps_active.avg.pct_of_peak_sustained_active", percent, "Achieved occupancy",
         "Warps resident on a busy SM, as a share of the most that it can hold.", true},
  Metric{"dram_read", "dram__bytes_read.sum|dram__bytes_op_read.sum", bytes, "DRAM read",
         "Bytes that came from the GPU's memory chips.", true},
  Metric{"dram_written", "dram__bytes_write.sum|dram__bytes_op_write.sum", bytes, "DRAM written",
         "Bytes that reached the memory chips during the kernel. Recent stores may still be in L2.", true},
  Metric{"issue_use", "smsp__issue_active.avg.pct_of_peak_sustained_active", percent, "Issue slots used",
         "The share of cycles in which a busy scheduler issued an instruction."},
  Metric{"load_requests", "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum", count, "Global load requests",
         "Loads from global memory, one for each warp."},
  Metric{"load_sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum", count, "Global load sectors",
         "The 32-byte pieces that those loads touched."},
  Metric{"store_requests", "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum", count, "Global store requests",
         "Stores to global memory, one for each warp."},
  Metric{"store_sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum", count, "Global store sectors",
         "The 32-byte pieces that those stores touched."},
  Metric{"bank_conflicts", "l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum", count, "Bank conflicts",
         "Extra turns that shared memory took because threads wanted different words of one bank."},
  Metric{"shared_wavefronts", "l1tex__data_pipe_lsu_wavefronts_mem_shared.sum", count, "Shared-memory turns",
         "All the turns that shared memory took, conflicts included."},
  Metric{"l1_hit_rate", "l1tex__t_sector_hit_rate.pct", percent, "L1 hit rate",
         "The share of sectors found in the SM's own cache."},
  Metric{"l2_hit_rate", "lts__t_sector_hit_rate.pct", percent, "L2 hit rate",
         "The share of sectors found in the cache that all SMs share."},
  Metric{"l2_sectors", "lts__t_sectors.sum", count, "L2 sectors", "The 32-byte pieces that passed through L2."},
  Metric{"l1_use", "l1tex__data_pipe_lsu_wavefronts.avg.pct_of_peak_sustained_elapsed", percent, "L1 and shared memory use",
         "The share of cycles in which the SM's cache served a load or a store, shared memory's included."},
  Metric{"l1_link_use", "l1tex__m_l1tex2xbar_req_cycles_active.avg.pct_of_peak_sustained_elapsed", percent, "Link to L2 use",
         "The share of cycles in which an SM sent a request or stored data to L2."},
  Metric{"l2_use", "lts__t_sectors.avg.pct_of_peak_sustained_elapsed", percent, "L2 use",
         "The sectors that passed through L2, as a share of the most that can."},
  Metric{"l2_lookup_use", "lts__t_tag_requests.avg.pct_of_peak_sustained_elapsed", percent, "L2 lookups",
         "The cache lines that L2 looked up, as a share of the most that it can."},
  Metric{"atomic_use", "lts__d_atomic_input_cycles_active.max.pct_of_peak_sustained_elapsed", percent, "Busiest atomic unit",
         "How busy the busiest of L2's units for atomics was. One address always goes to one unit."},
  Metric{"constant_requests", "idc__requests.sum", count, "Constant cache turns",
         "Lookups for indexed constant loads: one for each different address in a warp."},
  Metric{"constant_use", "idc__request_cycles_active.avg.pct_of_peak_sustained_elapsed", percent, "Constant cache use",
         "The share of cycles in which the cache for indexed constant loads was busy."},
  Metric{"sm_use", "sm__cycles_active.avg.pct_of_peak_sustained_elapsed", percent, "SMs busy",
         "The share of the kernel's time in which an average SM had any warp to run."},
  Metric{"pipe_fma", "sm__inst_executed_pipe_fma.avg.pct_of_peak_sustained_active", percent, "FMA pipe use",
         "How busy the unit for FP32 arithmetic and integer multiplies was."},
  Metric{"pipe_alu", "sm__inst_executed_pipe_alu.avg.pct_of_peak_sustained_active", percent, "ALU pipe use",
         "How busy the unit for integer adds, logic and compares was."},
  Metric{"pipe_fp64", "sm__inst_executed_pipe_fp64.avg.pct_of_peak_sustained_active", percent, "FP64 pipe use",
         "How busy the double-precision unit was."},
  Metric{"pipe_special", "sm__inst_executed_pipe_xu.avg.pct_of_peak_sustained_active", percent, "Special pipe use",
         "How busy the unit for reciprocals, roots, sines and conversions was."},
  Metric{"pipe_memory", "sm__inst_executed_pipe_lsu.avg.pct_of_peak_sustained_active", percent, "Load/store pipe use",
         "How busy the unit that issues memory instructions was."},
  Metric{"stall_memory", "smsp__average_warps_issue_stalled_long_scoreboard_per_issue_active.ratio", cycles,
         "Waiting for global memory", "Cycles a warp waited for global or local memory, for each instruction issued."},
  Metric{"stall_shared", "smsp__average_warps_issue_stalled_short_scoreboard_per_issue_active.ratio", cycles,
         "Waiting for shared memory", "Cycles a warp waited for shared memory or the special unit, for each instruction issued."},
  Metric{"stall_dependency", "smsp__average_warps_issue_stalled_wait_per_issue_active.ratio", cycles,
         "Waiting for a result", "Cycles a warp waited out the fixed delay of an earlier instruction, for each instruction issued."},
  Metric{"stall_pipe", "smsp__average_warps_issue_stalled_math_pipe_throttle_per_issue_active.ratio", cycles,
         "Waiting for a busy pipe", "Cycles a warp waited for an arithmetic unit to be free, for each instruction issued."},
  Metric{"stall_branch", "smsp__average_warps_issue_stalled_branch_resolving_per_issue_active.ratio", cycles,
         "Waiting for a branch", "Cycles a warp waited to learn where a branch goes, for each instruction issued."},
  Metric{"stall_barrier", "smsp__average_warps_issue_stalled_barrier_per_issue_active.ratio", cycles,
         "Waiting at a barrier", "Cycles a warp waited for the rest of its block, for each instruction issued."},
  Metric{"stall_global_queue", "smsp__average_warps_issue_stalled_lg_throttle_per_issue_active.ratio", cycles,
         "Global queue full", "Cycles a warp waited for room in the queue to global and local memory, for each instruction issued."},
  Metric{"stall_shared_queue", "smsp__average_warps_issue_stalled_mio_throttle_per_issue_active.ratio", cycles,
         "Shared queue full", "Cycles a warp waited for room in the queue to shared memory and the special unit, for each instruction issued."},
  tensor_ops("tensor_fp16", "Tensor operations, FP16",
         "sm__ops_path_tensor_src_fp16.sum|"
         "sm__ops_path_tensor_src_fp16_dst_fp32.sum|"
         "sm__ops_path_tensor_src_fp16_bf16_tf32_dst_fp32.sum"),
  tensor_peak("peak_fp16", "Tensor peak, FP16",
         "sm__ops_path_tensor_op_utchmma_src_fp16_dst_fp32_sparsity_off.avg.peak_sustained|"
         "sm__ops_path_tensor_op_hgmma_src_fp16_sparsity_off.avg.peak_sustained|"
         "sm__ops_path_tensor_op_hmma_src_fp16_dst_fp32_sparsity_off.avg.peak_sustained|"
         "sm__ops_path_tensor_src_fp16_dst_fp32_sparsity_off.avg.peak_sustained|"
         "sm__ops_path_tensor_src_fp16_bf16_tf32_dst_fp32.avg.peak_sustained"),
  tensor_ops("tensor_fp16_narrow", "Tensor operations, FP16 into FP16",
         "sm__ops_path_tensor_src_fp16_dst_fp16.sum"),
  tensor_peak("peak_fp16_narrow", "Tensor peak, FP16 into FP16",
         "sm__ops_path_tensor_op_utchmma_src_fp16_dst_fp16_sparsity_off.avg.peak_sustained|"
         "sm__ops_path_tensor_op_hgmma_src_fp16_sparsity_off.avg.peak_sustained|"
         "sm__ops_path_tensor_op_hmma_src_fp16_dst_fp16_sparsity_off.avg.peak_sustained|"
         "sm__ops_path_tensor_src_fp16_dst_fp16_sparsity_off.avg.peak_sustained"),
  tensor_ops("tensor_bf16", "Tensor operations, BF16",
         "sm__ops_path_tensor_src_bf16_dst_fp32.sum"),
  tensor_peak("peak_bf16", "Tensor peak, BF16",
         "sm__ops_path_tensor_op_utchmma_src_bf16_dst_fp32_sparsity_off.avg.peak_sustained|"
         "sm__ops_path_tensor_op_hgmma_src_bf16_dst_fp32_sparsity_off.avg.peak_sustained|"
         "sm__ops_path_tensor_op_hmma_src_bf16_dst_fp32_sparsity_off.avg.peak_sustained|"
         "sm__ops_path_tensor_src_bf16_dst_fp32_sparsity_off.avg.peak_sustained"),
  tensor_ops("tensor_tf32", "Tensor operations, TF32",
         "sm__ops_path_tensor_src_tf32_dst_fp32.sum"),
  tensor_peak("peak_tf32", "Tensor peak, TF32",
         "sm__ops_path_tensor_op_utchmma_src_tf32_dst_fp32_sparsity_off.avg.peak_sustained|"
         "sm__ops_path_tensor_op_hgmma_src_tf32_dst_fp32_sparsity_off.avg.peak_sustained|"
         "sm__ops_path_tensor_op_hmma_src_tf32_dst_fp32_sparsity_off.avg.peak_sustained|"
         "sm__ops_path_tensor_src_tf32_dst_fp32_sparsity_off.avg.peak_sustained"),
  tensor_ops("tensor_fp8", "Tensor operations, FP8",
         "sm__ops_path_tensor_src_fp8.sum|"
         "sm__ops_path_tensor_src_fp8_dst_fp32.sum|"
         "sm__ops_path_tensor_src_fp4_fp6_fp8_dst_fp32.sum"),
  tensor_peak("peak_fp8", "Tensor peak, FP8",
         "sm__ops_path_tensor_op_utcqmma_src_fp4_fp6_fp8_dst_fp32_sparsity_off.avg.peak_sustained|"
         "sm__ops_path_tensor_src_fp8_sparsity_off.avg.peak_sustained|"
         "sm__ops_path_tensor_src_fp8_dst_fp32_sparsity_off.avg.peak_sustained"),
  tensor_ops("tensor_fp8_narrow", "Tensor operations, FP8 into FP16",
         "sm__ops_path_tensor_src_fp8_dst_fp16.sum|"
         "sm__ops_path_tensor_src_fp4_fp6_fp8_dst_fp16.sum"),
  tensor_peak("peak_fp8_narrow", "Tensor peak, FP8 into FP16",
         "sm__ops_path_tensor_op_utcqmma_src_fp4_fp6_fp8_dst_fp16_sparsity_off.avg.peak_sustained|"
         "sm__ops_path_tensor_src_fp8_dst_fp16_sparsity_off.avg.peak_sustained"),
  tensor_ops("tensor_int8", "Tensor operations, INT8",
         "sm__ops_path_tensor_src_int8.sum"),
  tensor_peak("peak_int8", "Tensor peak, INT8",
         "sm__ops_path_tensor_op_utcimma_src_int8_sparsity_off.avg.peak_sustained|"
         "sm__ops_path_tensor_op_igmma_src_int8_sparsity_off.avg.peak_sustained|"
         "sm__ops_path_tensor_op_imma_src_int8_sparsity_off.avg.peak_sustained|"
         "sm__ops_path_tensor_src_int8_sparsity_off.avg.peak_sustained"),
  tensor_ops("tensor_fp64", "Tensor operations, FP64",
         "sm__ops_path_tensor_src_fp64.sum"),
  tensor_peak("peak_fp64", "Tensor peak, FP64",
         "sm__ops_path_tensor_src_fp64.avg.peak_sustained"),
  Metric{"bulk_loaded", "l1tex__m_xbar2l1tex_read_bytes_mem_global_op_tma_ld.sum", bytes, "Bulk copies in",
         "Bytes that the tensor memory accelerator (TMA) brought from global into shared memory.", true, true},
  Metric{"bulk_stored", "l1tex__m_l1tex2xbar_write_bytes_mem_global_op_tma_st.sum", bytes, "Bulk copies out",
         "Bytes that the tensor memory accelerator (TMA) took from shared to global memory.", true, true},
};
// clang-format on

}  // namespace

std::span<const Metric> metric_table() { return table; }

const Metric* find_metric(std::string_view id) {
  const auto* found = std::ranges::find(table, id, &Metric::id);
  return found == table.end() ? nullptr : found;
}

std::string metric_text(double value, MetricUnit unit) {
  switch (unit) {
    case MetricUnit::bytes: return size_text(static_cast<std::uint64_t>(std::max(value, 0.0)));
    case MetricUnit::percent: return percent_text(value / 100);
    case MetricUnit::cycles: return fmt::format("{:.{}f} cycles", value, value < 99.95 ? 1 : 0);
    default: return with_prefix(value);
  }
}

}  // namespace warpmeter
