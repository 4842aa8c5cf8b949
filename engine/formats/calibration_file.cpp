#include "formats/calibration_file.hpp"

#include "formats/json.hpp"
#include "formats/result_check.hpp"
#include "os/files.hpp"

namespace warpmeter {

std::optional<Calibration> load_calibration(const std::filesystem::path& path) try {
  const auto calibration = Json::parse(os::read_file(path, os::mebibyte)).get<Calibration>();
  return is_possible_calibration(calibration) ? std::optional(calibration) : std::nullopt;
} catch (const std::exception&) {
  return std::nullopt;
}

void save_calibration(const Calibration& calibration, const std::filesystem::path& path) try {
  std::filesystem::create_directories(path.parent_path());
  os::write_file(path, dump(calibration));
} catch (const std::runtime_error&) {
  return;
}

}  // namespace warpmeter
