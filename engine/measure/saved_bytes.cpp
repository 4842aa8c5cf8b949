#include "measure/saved_bytes.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "os/trace.hpp"

namespace warpmeter::measure {
namespace {

/// The part of one page that is wanted, and where it goes.
struct Portion {
  os::PageId page = 0;
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
  CUdeviceptr address = 0;
};

void upload(const os::PageReader& pages, std::span<const Portion> portions) {
  std::vector<std::string> contents(portions.size());
  os::for_each_in_parallel(portions.size(), [&](std::size_t i) { contents[i] = pages.blob(portions[i].page); });
  for (std::size_t i = 0; i < portions.size(); ++i) {
    const Portion& portion = portions[i];
    contents[i].resize(std::max(contents[i].size(), portion.offset + portion.bytes));
    check(cu().cuMemcpyHtoD(portion.address, &contents[i][portion.offset], portion.bytes));
  }
}

}  // namespace

const os::PageReader& pages_of(const std::string& capture) {
  static std::optional<std::pair<std::string, os::PageReader>> last;
  if (!last || last->first != capture) last.emplace(capture, capture);
  return last->second;
}

void load_saved(const SavedBytes& saved, CUdeviceptr address, std::uint64_t bytes) {
  constexpr std::size_t batch = 128;
  const os::Span span("loading captured memory");
  const os::PageReader& pages = pages_of(saved.capture);
  const std::uint64_t own = std::min(bytes, saved.bytes);
  const std::vector<os::PageId> ids = pages.list(saved.pages, saved.offset + own);
  check(cu().cuMemsetD8(address, 0, bytes));
  std::vector<Portion> fresh;
  std::vector<Portion> again;
  std::map<os::PageId, CUdeviceptr> whole_pages;
  for (std::uint64_t done = 0; done < own;) {
    const std::uint64_t at = saved.offset + done;
    const Portion portion{ids[at / os::page_bytes], at % os::page_bytes,
                          std::min<std::uint64_t>(own - done, os::page_bytes - (at % os::page_bytes)), address + done};
    done += portion.bytes;
    if (portion.page == 0) continue;
    const bool known = portion.bytes == os::page_bytes && !whole_pages.emplace(portion.page, portion.address).second;
    (known ? again : fresh).push_back(portion);
  }
  for (std::size_t first = 0; first < fresh.size(); first += batch)
    upload(pages, std::span(fresh).subspan(first, std::min(batch, fresh.size() - first)));
  for (const Portion& portion : again)
    check(cu().cuMemcpyDtoD(portion.address, whole_pages[portion.page], portion.bytes));
  for (std::uint64_t done = own; done > 0 && done < bytes; done *= 2)
    check(cu().cuMemcpyDtoD(address + done, address, std::min(done, bytes - done)));
}

}  // namespace warpmeter::measure
