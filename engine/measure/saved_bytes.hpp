#pragma once

#include "measure/driver.hpp"
#include "model/launch.hpp"
#include "os/page_store.hpp"

namespace warpmeter::measure {

/// The reader of a capture's folder. The last one stays open. Throws InputError.
const os::PageReader& pages_of(const std::string& capture);

/// Copies them to the GPU. They repeat to fill more bytes than they have. Throws InputError and CudaError.
void load_saved(const SavedBytes& saved, CUdeviceptr address, std::uint64_t bytes);

}  // namespace warpmeter::measure
