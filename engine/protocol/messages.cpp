#include "protocol/messages.hpp"

#include <fmt/core.h>
#include <zstd.h>

#include <charconv>
#include <cstdint>

#include "formats/json.hpp"
#include "formats/result_reader.hpp"
#include "os/descriptor.hpp"
#include "os/errors.hpp"
#include "text/strings.hpp"

namespace warpmeter::protocol {
namespace {

constexpr std::string_view opening = R"({"lease":)";

}  // namespace

WARPMETER_JSON_DEFINE(Cell, variant, point)
WARPMETER_JSON_DEFINE(Resume, step, dropped, too_long, method, failed_probes, attempts, capture, cut_groups, untraced,
                      fatal_cuts)
WARPMETER_JSON_DEFINE(Upload, digest, offset, last)
WARPMETER_JSON_DEFINE(Request, task, experiment, options, arch, resume, folder, inputs, upload, program_arguments,
                      program_output, ahead, measured)
WARPMETER_JSON_DEFINE(Hello, protocol, warpmeter)
WARPMETER_JSON_DEFINE(Progress, text, fraction, in_program, output)
WARPMETER_JSON_DEFINE(Started, result)
WARPMETER_JSON_DEFINE(Compiled, cell, point, code)
WARPMETER_JSON_DEFINE(Repeated, cell, earlier)
WARPMETER_JSON_DEFINE(Holder, variant, launch, build)
WARPMETER_JSON_DEFINE(Disassembled, holders, instructions, missing)
WARPMETER_JSON_DEFINE(MethodKnown, method)
WARPMETER_JSON_DEFINE(Timed, cell, launches)
WARPMETER_JSON_DEFINE(OutputsChecked, cell, outputs, check, printed)
WARPMETER_JSON_DEFINE(ReplayChecked, cell, facts, span)
WARPMETER_JSON_DEFINE(CopyTimed, copy)
WARPMETER_JSON_DEFINE(Captured, toml, output, notes)
WARPMETER_JSON_DEFINE(Wanted, digests, header)
WARPMETER_JSON_DEFINE(Compared, differences)
WARPMETER_JSON_DEFINE(Counted, cell, launches)
WARPMETER_JSON_DEFINE(InstructionsCounted, cell, launches, ptx)
WARPMETER_JSON_DEFINE(Sampled, cell, launches)
WARPMETER_JSON_DEFINE(Traced, cell, launches)
WARPMETER_JSON_DEFINE(CutsTimed, cell, study)
WARPMETER_JSON_DEFINE(Failed, cell, message, illegal)
WARPMETER_JSON_DEFINE(NotCounted, cell, message)
WARPMETER_JSON_DEFINE(Check, name, health, detail)
WARPMETER_JSON_DEFINE(Diagnosis, checks, devices, archs, cannot_run)
WARPMETER_JSON_DEFINE(Restart, resume)
WARPMETER_JSON_DEFINE(Finished, outcome, message)

namespace {

/// In the order of Event's alternatives.
constexpr auto event_names =
    spelled("hello", "progress", "started", "disassembled", "method", "timed", "compared", "counted", "instructions",
            "sampled", "failed", "not-counted", "diagnosis", "restart", "finished", "outputs", "copy-timed", "captured",
            "wanted", "replay-checked", "cuts", "compiled", "repeated", "traced");
static_assert(event_names.size() == std::variant_size_v<Event>);

template <std::size_t Index = 0>
Event read_event(const Json& json, const std::string& name) {
  if constexpr (Index == event_names.size()) {
    throw std::invalid_argument("unknown event");
  } else {
    if (name == event_names[Index]) return json.get<std::variant_alternative_t<Index, Event>>();
    return read_event<Index + 1>(json, name);
  }
}

/// The fastest usual level, since the worker is often on this machine. Escaping adds less than 1%.
std::string compressed(std::string_view bytes) {
  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  const std::size_t size = ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), 1);
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  frame.resize(size);
  return replaced(replaced(std::move(frame), "%", "%p"), "\n", "%n");
}

/// The buffer is the bound: a frame that holds more fails, whatever size it states.
std::string decompressed(std::string_view escaped) {
  const std::string frame = replaced(replaced(std::string(escaped), "%n", "\n"), "%p", "%");
  std::string bytes(Upload::most_bytes, '\0');
  const std::size_t size = ZSTD_decompress(bytes.data(), bytes.size(), frame.data(), frame.size());
  if (ZSTD_isError(size) != 0) throw std::invalid_argument(ZSTD_getErrorName(size));
  bytes.resize(size);
  return bytes;
}

template <class Read>
auto decode(std::string_view line, Read read) {
  try {
    return read(read_json(line).value());
  } catch (const std::exception&) {
    throw SetupError(fmt::format(
        "A line between Warpmeter and its worker could not be read: {}. Check that both are of one version.",
        dump(line.substr(0, 120))));
  }
}

}  // namespace

std::string encode(const Request& request) {
  std::string line = dump(request) + (request.upload ? "\t" + compressed(request.upload->bytes) : "") + "\n";
  if (line.size() <= os::longest_line) return line;
  throw InputError(fmt::format("The experiment takes more than {} MiB to send, the limit. Make its sources smaller.",
                               os::longest_line >> 20));
}

std::string encode(const Event& event) {
  Json json = std::visit([](const auto& body) { return Json(body); }, event);
  json["event"] = event_names.at(event.index());
  return dump(json) + "\n";
}

Request decode_request(std::string_view line) {
  return decode(until(line, "\t"), [&](const Json& json) {
    auto request = json.get<Request>();
    if (request.upload) request.upload->bytes = decompressed(until(after(line, "\t"), "\n"));
    return request;
  });
}

Event decode_event(std::string_view line) {
  return decode(line, [](const Json& json) { return read_event(json, json.at("event").get<std::string>()); });
}

std::string encode_lease(Lease lease) { return fmt::format("{}{}}}\n", opening, lease.count()); }

std::optional<Lease> decode_lease(std::string_view line) {
  if (!line.starts_with(opening)) return std::nullopt;
  std::uint16_t seconds = 0;
  const auto [rest, error] = std::from_chars(line.begin() + opening.size(), line.end(), seconds);
  if (error != std::errc() || std::string_view(rest, line.end()) != "}") return std::nullopt;
  return Lease(seconds);
}

}  // namespace warpmeter::protocol
