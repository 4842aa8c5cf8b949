#include "model/result_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/result_reader.hpp"
#include "model/text_file.hpp"
#include "os/errors.hpp"
#include "os/files.hpp"

namespace warpmeter {
namespace {

void require(bool holds, const char* otherwise) {
  if (!holds) throw std::invalid_argument(otherwise);
}

void check_code(const Code& code, const Bundle& bundle) {
  const auto check_source = [&](const SourceLine& source) {
    require(source.file == 0 || source.file < bundle.sources.size(), "a listing names a source that it lacks");
  };
  for (const PtxLine& line : code.ptx) check_source(line.source);
  for (const Instruction& instruction : code.instructions) {
    check_source(instruction.source);
    require(instruction.target.value_or(0) < code.instructions.size(), "a branch leaves its listing");
  }
}

void check_timing(const Timing& timing) {
  require(!timing.samples_ns.empty() && std::ranges::min(timing.samples_ns) > 0, "a time has no positive samples");
}

void check_point(const Point& point, const Variant& variant) {
  if (point.timing) check_timing(*point.timing);
  for (const StallSamples& stall : point.stalls.value_or(std::vector<StallSamples>{})) {
    require(variant.code && stall.instruction < variant.code->instructions.size(), "a stall lies outside its listing");
  }
  if (point.executed && !point.executed->instructions.empty()) {
    require(variant.code && variant.code->instructions.size() == point.executed->instructions.size(),
            "counts do not match their listing");
  }
  if (point.ptx_executed && !point.ptx_executed->instructions.empty()) {
    require(variant.code && variant.code->ptx.size() == point.ptx_executed->instructions.size(),
            "PTX counts do not match their listing");
  }
}

void check(const Result& result) {
  std::size_t points = 1;
  for (const Axis& axis : result.axes) {
    points *= axis.values.size();
    require(points >= 1 && points <= most_points, "a sweep is empty or too large");
  }
  require(!result.variants.empty(), "it has no variants");
  if (result.device_copy) check_timing(result.device_copy->timing);
  require(result.method.timer_step_ns >= 0, "the timer's step is negative");
  for (const Variant& variant : result.variants) {
    require(variant.points.empty() || variant.points.size() == points, "a variant's points do not match the sweep");
    if (variant.code) check_code(*variant.code, result.experiment);
    for (const Point& point : variant.points) check_point(point, variant);
  }
}

}  // namespace

Result parse_result(std::string_view text, const std::string& file) {
  std::optional<ResultJson> read = read_result_json(text);
  if (!read) {
    throw InputError(fmt::format(
        "{} is not complete JSON: it was cut short, or is another kind of file. Make it again with --json.", file));
  }
  const Json& json = read->rest;
  if (!json.is_object() || !json.contains("variants") || !json.value("format", Json()).is_number_unsigned()) {
    throw InputError(
        fmt::format("{} is not a Warpmeter result. Make one with: warpmeter-cli run TARGET --json FILE", file));
  }
  if (json["format"] > result_format) {
    throw InputError(fmt::format("{} has format {}, and this Warpmeter reads {}. Update Warpmeter.", file,
                                 json["format"].dump(), result_format));
  }
  try {
    if (read->damage) throw std::invalid_argument(*read->damage);
    auto result = json.get<Result>();
    result.variants = std::move(read->variants);
    check(result);
    return result;
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{} is damaged ({}). Make it again with --json.", file, error.what()));
  }
}

Result load_result(const std::filesystem::path& path) {
  const std::string bytes = os::read_file(path);
  // A shell on Windows redirects output as UTF-16. Plain files skip the conversion, since they can be large.
  return parse_result(bytes.starts_with('{') ? bytes : decode_text(bytes, path.string()), path.string());
}

}  // namespace warpmeter
