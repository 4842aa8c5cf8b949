#include "worker/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "os/content_store.hpp"
#include "text/strings.hpp"

namespace warpmeter::worker {
namespace {

std::optional<SavedBytes> saved_under(const std::string& id, const OpenCapture& open) {
  os::PageId pages = 0;
  if (std::from_chars(id.data(), id.data() + id.size(), pages, 16).ptr != id.data() + id.size() || pages == 0)
    return std::nullopt;
  for (const CapturedLaunch& launch : open.capture().launches) {
    const auto memory = std::ranges::find(launch.memory, pages, &CapturedMemory::before);
    if (memory != launch.memory.end()) return SavedBytes{open.source().folder, pages, 0, memory->bytes};
  }
  return std::nullopt;
}

}  // namespace

void consider_offer(const protocol::Request& request, const Link& link) {
  const os::ContentStore store;
  protocol::Wanted wanted;
  for (const auto& [path, digest] : request.inputs) {
    if (!store.find(digest)) wanted.digests.push_back(digest);
  }
  if (!wanted.digests.empty()) store.trim();
  link.send(wanted);
}

void accept_upload(const protocol::Request& request) {
  const protocol::Upload& upload = request.upload.value();
  os::ContentStore().receive(upload.digest, upload.offset, upload.bytes, upload.last);
}

plan::ContentFinder content_finder(const protocol::Request& request, const OpenCapture* capture) {
  return [&request, capture](const BufferSpec& spec) -> plan::StoredContents {
    if (const auto saved =
            spec.fill == Fill::captured && capture != nullptr ? saved_under(spec.from, *capture) : std::nullopt)
      return {.bytes = saved->bytes, .saved = saved};
    const auto sent = request.inputs.find(spec.from);
    const bool captured = spec.fill == Fill::captured;
    const auto path = os::ContentStore().find(captured || sent == request.inputs.end() ? spec.from : sent->second);
    if (path) return {path->string(), std::filesystem::file_size(*path)};
    if (!captured) throw InputError(fmt::format("the input file {} did not arrive. Run again.", in_quotes(spec.from)));
    throw InputError(
        "these captured contents are not on the GPU's machine. Capture the program's launches again (warpmeter-cli "
        "run FILE.cu, or Run > Capture in the window), or choose another fill.");
  };
}

}  // namespace warpmeter::worker
