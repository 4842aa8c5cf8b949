#pragma once

#include <filesystem>

#include "model/result.hpp"

namespace warpmeter {

/// Nothing where the file is missing or damaged.
std::optional<Calibration> load_calibration(const std::filesystem::path& path);
/// Does nothing where the file cannot be written, since the calibration can be measured again.
void save_calibration(const Calibration& calibration, const std::filesystem::path& path);

}  // namespace warpmeter
