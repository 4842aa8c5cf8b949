#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

/// What a cubin's symbol table says. It uses no library, since it runs inside the user's program too. Bytes that are no
/// cubin have no symbols.
namespace warpmeter::capture {

struct CubinVariable {
  std::string symbol;
  std::uint64_t bytes = 0;
  std::string_view initial;  ///< Empty for zeros.
};

bool has_kernel(std::string_view cubin, std::string_view symbol);

/// Its __device__ and __constant__ variables, but for those whose first value is an address: the driver sets these.
std::vector<CubinVariable> variables_in(std::string_view cubin);

/// The indices of a kernel's symbol, and of the functions in other sections that it may call.
std::vector<std::uint32_t> functions_reached(std::string_view cubin, std::string_view kernel);

}  // namespace warpmeter::capture
