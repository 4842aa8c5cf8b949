// Each cause in words. Those with a label alone are only ever estimated, and their rules have the words.
#include <algorithm>

#include "explain/rules/rule.hpp"

namespace warpmeter::explain {

const Mechanism& mechanism_of(FindingId id) {
  using enum FindingId;
  static constexpr std::array mechanisms{
      Mechanism{atomics, "Atomics", "Atomics queue up", "the atomics of {} queue up",
                "Atomics on one address are done one after another, however many threads wait.",
                "Combine values first, in a register, across the warp or in the block, and do one atomic for all of "
                "them. Or spread them over more addresses."},
      Mechanism{constant_cache, "Constant cache", "Constant memory serves one address at a time",
                "the threads of {} read different addresses of constant memory",
                "The constant cache is quick when a warp's 32 threads read one address, and takes a turn for each "
                "different one.",
                "Keep a table that threads index differently in shared or global memory."},
      Mechanism{local_memory, "Local memory", "An array lives in local memory", "{} keeps an array in local memory",
                "An instruction cannot choose its register at run time, so an array with a computed index goes to "
                "memory, however small it is.",
                "Use only indices that the compiler knows, by unrolling the loops over the array; or keep it in shared "
                "memory."},
      Mechanism{spills, "Register spills", "It ran out of registers", "{} spills registers to memory",
                "The compiler parks values in local memory and fetches them back. Local memory is as far away as "
                "global memory.",
                "Lift the cap that -maxrregcount or __launch_bounds__ sets, or keep fewer values alive at once."},
      Mechanism{uncoalesced, "Scattered accesses", "Its accesses are scattered", "{} scatters its accesses",
                "Global memory moves in 32-byte sectors, and when a warp's threads use addresses far apart, each "
                "brings a sector of its own.",
                "Where the threads' order sets the addresses, let threadIdx.x run along the fastest-changing index, "
                "keep each field in an array of its own, or turn the data round in shared memory. Where the data sets "
                "them, sort or group it."},
      Mechanism{misaligned, "Misaligned accesses", "Its accesses start inside a sector",
                "the accesses of {} are misaligned",
                "Global memory moves in 32-byte sectors, and a warp's run of addresses that starts inside one needs "
                "one more.",
                "Neighbouring threads already use neighbouring addresses. Start each row on a multiple of 32 bytes, by "
                "padding it, or give each thread several elements."},
      Mechanism{bank_conflicts, "Bank conflicts", "Threads collide in shared memory's banks",
                "{} has bank conflicts in shared memory",
                "Shared memory has 32 banks, each a word wide, and threads of a warp that want different words of one "
                "bank must take turns.",
                "Let neighbouring threads use neighbouring words."},
      Mechanism{aliasing, "Aliasing", "Its pointers might overlap",
                "the compiler must assume that the pointers of {} overlap",
                "For all that the compiler knows, a store changes what a later load reads. So it keeps no value in a "
                "register, and starts no load early.",
                "Mark the pointers __restrict__, or keep the running value in a local variable and store it once."},
      Mechanism{divergence, "Divergence", "The threads of a warp take different paths", "the warps of {} diverge",
                "A warp runs every path that any of its threads takes, one after another, and the rest sit idle.",
                "Give neighbouring threads the same branch and the same number of loop trips, by sorting or regrouping "
                "the work."},
      Mechanism{wide_index, "64-bit indices", "It computes indices in 64 bits", "{} computes its indices in 64 bits",
                "A GPU's integer units are 32 bits wide, so a 64-bit add takes two instructions, a multiply four, and "
                "a division dozens.",
                "Use int or unsigned for indices and sizes that fit, and widen only the final offset."},
      Mechanism{
          fp64, "Double precision", "It computes in double precision", "{} computes in double precision",
          "A GPU does fewer FP64 operations in a cycle than FP32 ones, and converts between the two more slowly still.",
          "Use float where its seven digits are enough."},
      Mechanism{math_library, "Math functions", "Math functions are long routines",
                "{} spends its time in math functions",
                "To be accurate to the last digit, each call is a routine of ten to a hundred instructions.",
                "Move calls out of loops, and write x * x for pow(x, 2). Where fewer digits will do, use __sinf, "
                "__expf and rsqrtf, or --use_fast_math."},
      Mechanism{
          division, "Division", "Division is a routine, not an instruction", "{} spends its time dividing",
          "A GPU has no divider: each / or % becomes a reciprocal and a run of corrections, ten instructions or more.",
          "Divide once, outside the loop, and multiply by the reciprocal. For integers, make the divisor a constant or "
          "a power of two."},
      Mechanism{barriers, "Barriers", "Its warps wait at barriers", "{} waits at barriers",
                "At each __syncthreads(), every warp of the block stands still until the last has arrived.",
                "Do more between barriers. Within a warp, exchange values with __shfl_sync, which needs none."},
      Mechanism{tensor_cores, "No tensor cores", "It does not use the tensor cores", "{} does not use the tensor cores",
                "One tensor-core instruction does the multiply-adds of a whole matrix tile.",
                "Multiply the tiles with wmma or mma.sync, or call cuBLAS."},
      Mechanism{packed_math, "No packed math", "It computes one narrow number at a time",
                "{} does not pack its narrow numbers",
                "One instruction can work on two halves, or on four bytes, in the time that it takes for one.",
                "Use half2 and __hfma2, or __dp4a, on neighbouring elements."},
      Mechanism{instruction_cache, "Instruction cache", "Its code does not fit the instruction cache",
                "the code of {} does not fit the instruction cache",
                "Warps then wait for their next instruction to come from further away.",
                "Unroll less, as with #pragma unroll 32, or keep a long body in a function that is not inlined."},
      Mechanism{memory_traffic, "More data moved", "It moves more data", "{} moves more data",
                "Moving data is what takes its time.",
                "Read each value once and keep it in a register or in shared memory, fuse passes over the same data, "
                "or use a narrower type."},
      Mechanism{cache_reuse, "Cache misses", "Its data leaves the cache before it is used again",
                "{} misses the cache more often",
                "It asks for no more data, but in an order that makes it come from further away.",
                "Let the blocks that run together, and the trips of a loop, work on the same part of the data."},
      Mechanism{bytes_in_flight, "Too few bytes in flight", "Too few bytes are on their way",
                "{} has too few bytes in flight",
                "Memory takes hundreds of cycles to answer, so its bandwidth is only reached with many loads on their "
                "way at once.",
                "Use wider loads such as float4, unroll so that several loads start before the first is used, or run "
                "more threads."},
      Mechanism{no_overlap, "Loads not overlapped", "It loads, waits, and then computes",
                "{} does not overlap its loads with its arithmetic",
                "While a tile is on its way, the block has nothing to do.",
                "Load the next tile while computing on this one, with two buffers and cp.async, or through registers."},
      Mechanism{imbalance, "Uneven blocks", "Some blocks have far more to do than others",
                "the blocks of {} have uneven work",
                "The kernel ends with its last block, and SMs with less to do stand idle until then.",
                "Deal the work out so that each block gets long and short pieces, or use many more, smaller blocks."},
      Mechanism{
          tail, "Last blocks", "A few blocks finish long after the rest", "{} waits for its last few blocks",
          "The kernel ends with its last block, and most SMs stand idle until then.",
          "Use many more, smaller blocks with equal work, or a grid that is a whole multiple of what fits at once."},
      Mechanism{underfilled, "Too few blocks", "The grid is too small for this GPU", "{} leaves most of the GPU idle",
                "With so few threads, the SMs have no work while some wait.", "Cut the work into more blocks."},
      Mechanism{occupancy, "Low occupancy", "Too few threads fit on an SM", "too few threads of {} fit on an SM",
                "While those warps wait, there are no others to run.",
                "Use blocks of 128 to 512 threads, and less shared memory or fewer registers for each."},
      Mechanism{dependency_chain, "Waiting for results", "Each instruction waits for the one before",
                "{} waits for one result after another",
                "It has nothing independent to do meanwhile, and too few other warps to fill those cycles.",
                "Keep several independent sums or loads in each thread, or run more threads."},
      Mechanism{loop_overhead, "Loop overhead"},
      Mechanism{pipe_rate, "Narrower pipe"},
      Mechanism{more_instructions, "More instructions"},
      Mechanism{launch_bound, "More launches"},
      Mechanism{unexplained, "Not explained"}};
  return *std::ranges::find(mechanisms.begin(), mechanisms.end() - 1, id, &Mechanism::id);
}

Finding in_words(const Subject& slow, Finding finding) {
  const Mechanism& words = mechanism_of(finding.id);
  if (finding.title.empty()) finding.title = words.title;
  if (finding.reason.empty()) finding.reason = replaced(words.reason, "{}", slow.name());
  if (finding.advice.empty()) finding.advice = words.advice;
  finding.text = trimmed(finding.text + " " + words.text);
  return finding;
}

}  // namespace warpmeter::explain
