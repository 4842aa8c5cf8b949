#include "worker/point_digest.hpp"

#include <fmt/core.h>

#include "os/content_store.hpp"
#include "text/strings.hpp"

namespace warpmeter::worker {
namespace {

/// The whole module's PTX, since a macro may change only the first values of a variable.
std::string code_text(const LaunchCode& launch) {
  const Code& code = *launch.code;
  if (!launch.module || launch.module->translation().ptx.empty())
    return code.symbol + (launch.object ? os::digest_of(launch.object->cubin) : "");
  const Flags& flags = launch.module->unit().flags;
  std::string text = fmt::format("{} {} {}\n", code.arch, flags.debug, joined(flags.codegen, " "));
  for (const std::string_view line : split(launch.module->translation().ptx, '\n')) {
    if (!trimmed(line).starts_with(".file")) text.append(line).push_back('\n');
  }
  // The names of a template's parameters and shared arrays hold its own, without the _Z.
  return replaced(std::move(text), code.symbol.substr(code.symbol.starts_with("_Z") ? 2 : 0), "@");
}

std::string buffer_text(const BufferPlan& plan) {
  const auto number = [](const std::optional<Number>& value) { return value ? fmt::format("{}", *value) : ""; };
  const SavedBytes saved = plan.saved.value_or(SavedBytes{});
  return fmt::format("[{} {} {} {} {} {} {} {} {} {} {} {} {} {}]", plan.name, plan.element.name, plan.bytes(),
                     name_of(plan.fill), number(plan.min), number(plan.max), plan.seed, plan.mean, plan.stddev,
                     plan.file, saved.pages, saved.offset, saved.bytes, plan.address);
}

std::string launch_text(const Launch& launch) {
  std::string text =
      fmt::format("{} {}", launch_label(launch.shape.grid, launch.shape.block), launch.shape.shared_bytes);
  for (const ArgumentPlan& argument : launch.arguments) {
    for (const std::byte byte : argument.bytes) text += fmt::format(" {}", std::to_integer<int>(byte));
    for (const PointerPlan& pointer : argument.pointers)
      text += fmt::format("{}+{}", buffer_text(pointer.buffer), pointer.into_buffer);
  }
  for (const SymbolPlan& symbol : launch.symbols) text += buffer_text(symbol.buffer);
  for (const PlacedBuffer& placed : launch.placed) text += buffer_text(placed.buffer);
  return text;
}

}  // namespace

std::string digest_of(std::span<const LaunchCode> code, const Launches& launches, std::optional<Cache> cache) {
  std::string text(cache ? name_of(*cache) : "");
  for (std::size_t i = 0; i < launches.size(); ++i) text += code_text(code[i]) + launch_text(launches[i]);
  return os::digest_of(text);
}

}  // namespace warpmeter::worker
