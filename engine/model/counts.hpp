#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "model/named_enum.hpp"

namespace warpmeter {

enum class InstructionClass : std::uint8_t {
  fp32,
  fp64,
  fp16,
  tensor,
  special,
  integer,
  convert,
  compare,
  branch,
  global,
  shared,
  local,
  constant,
  atomic,
  sync,
  move,
  other
};
constexpr auto enum_names(InstructionClass) {
  return spelled("fp32", "fp64", "fp16", "tensor", "special", "integer", "convert", "compare", "branch", "global",
                 "shared", "local", "constant", "atomic", "sync", "move", "other");
}

/// Work on the tensor cores goes by the type of its inputs. Plain `tensor` is any other, and all of it in an old
/// result.
enum class OpsType : std::uint8_t {
  fp32,
  fp64,
  fp16,
  bf16,
  int32,
  tensor,
  tensor_fp16,
  tensor_bf16,
  tensor_tf32,
  tensor_fp8,
  tensor_int8,
  tensor_fp64
};
constexpr auto enum_names(OpsType) {
  return spelled("fp32", "fp64", "fp16", "bf16", "int32", "tensor", "tensor-fp16", "tensor-bf16", "tensor-tf32",
                 "tensor-fp8", "tensor-int8", "tensor-fp64");
}

constexpr bool is_tensor(OpsType type) { return type >= OpsType::tensor; }
constexpr bool is_integer(OpsType type) { return type == OpsType::int32 || type == OpsType::tensor_int8; }

/// How often something executed.
struct Executions {
  std::uint64_t warps = 0;
  std::uint64_t threads = 0;  ///< Lanes that were active, whatever their predicate said.
  std::uint64_t enabled = 0;  ///< Those of them whose predicate was true.

  Executions& operator+=(const Executions& other) {
    warps += other.warps;
    threads += other.threads;
    enabled += other.enabled;
    return *this;
  }
  bool operator==(const Executions&) const = default;
};

/// How often the sampler found a warp at an instruction, waiting for one reason.
struct StallSamples {
  std::uint32_t instruction = 0;  ///< Index into Code::instructions.
  std::string reason;             ///< NVIDIA's name, such as "long_scoreboard". "selected" means that it was issuing.
  std::uint64_t samples = 0;
};

/// What one memory instruction cost: 32-byte sectors for global memory, turns for shared memory. A copy from
/// the one to the other has the sum of both.
struct Access {
  std::uint32_t instruction = 0;  ///< Index into Code::instructions.
  std::uint64_t actual = 0;
  std::uint64_t ideal = 0;  ///< Had its threads' addresses been neighbours.
};

/// The instructions that one launch executed.
struct Executed {
  std::map<InstructionClass, Executions> classes;
  std::map<OpsType, std::uint64_t> ops;  ///< Arithmetic operations; a multiply-add is 2.
  std::uint64_t bytes_loaded = 0;        ///< What threads asked of global memory, whichever cache served it.
  std::uint64_t bytes_stored = 0;
  std::vector<Executions> instructions;  ///< Beside Code::instructions; kept at detailed points only.
  std::vector<Access> accesses;          ///< At detailed points, for SASS.
};

}  // namespace warpmeter
