#pragma once

#include <map>
#include <span>
#include <stdexcept>
#include <vector>

#include "measure/driver.hpp"
#include "model/launch.hpp"

namespace warpmeter::measure {

/// This process cannot be made like the captured program's, and a new one most likely can.
class NeedsFreshProcess : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Holds the addresses at which a program had its memory, and puts memory behind those in use.
class AddressSpace {
 public:
  /// Reserves those of all the plans. Throws NeedsFreshProcess where some are taken.
  AddressSpace(int ordinal, std::span<const BufferPlan* const> plans);
  AddressSpace(const AddressSpace&) = delete;
  AddressSpace& operator=(const AddressSpace&) = delete;
  ~AddressSpace() { release(); }

  /// With a page on each side, since a kernel may have read a little past its data unharmed. Throws CudaError.
  void map(const BufferPlan& plan);
  /// Frees the memory that none of these needs.
  void keep_for(std::span<const BufferPlan* const> plans);

 private:
  using Ranges = std::map<CUdeviceptr, CUdeviceptr>;  ///< Ends, by starts.

  void map_run(CUdeviceptr start, CUdeviceptr end, bool on_host);
  void release() noexcept;

  int ordinal_;
  Ranges reserved_;
  Ranges on_host_;
  Ranges mapped_;
};

}  // namespace warpmeter::measure
