// NVTX loads this library too, as NVTX_INJECTION64_PATH tells it to, and often before the driver does. Its headers are
// not in every toolkit, so the few facts of its stable interface that are needed stand here.
#include "capture/inject/nvtx.hpp"

#include <algorithm>
#include <mutex>
#include <ranges>
#include <set>

namespace warpmeter::capture {
namespace {

using Handler = void (*)();

struct CallbackTables {
  std::size_t size;
  int (*table_of)(int module, Handler*** table, unsigned* entries);
};

struct EventAttributes {
  std::uint16_t version;
  std::uint16_t size;
  std::uint32_t category;
  std::int32_t colour_type;
  std::uint32_t colour;
  std::int32_t payload_type;
  std::int32_t reserved;
  std::uint64_t payload;
  std::int32_t message_type;  ///< 1 is text, 2 wide text, and 3 a registered string.
  const void* message;
};

struct Ranges {
  std::mutex mutex;
  std::vector<std::shared_ptr<OpenRange>> open;
  std::uint64_t instances = 0;
  std::set<std::string> registered;
};

/// It is never destroyed: the program may close a range from its own destructors.
Ranges& ranges() {
  static auto* const all = new Ranges;
  return *all;
}

std::string name_of(const char* text) { return text == nullptr ? "" : text; }

std::string name_of(const wchar_t* text) {
  std::string name;
  for (; text != nullptr && *text != 0; ++text) name += *text < 0x80 ? static_cast<char>(*text) : '?';
  return name;
}

std::string name_of(const EventAttributes* event) {
  if (event == nullptr || event->message_type == 0) return {};
  return event->message_type == 2 ? name_of(static_cast<const wchar_t*>(event->message))
                                  : name_of(static_cast<const char*>(event->message));
}

int pushed_by_this_thread() {
  return static_cast<int>(
      std::ranges::count(ranges().open, std::this_thread::get_id(), [](const auto& range) { return range->thread; }));
}

std::uint64_t begin_range(std::string name, std::thread::id thread) {
  constexpr std::size_t longest_name = 200;
  name.resize(std::min(name.size(), longest_name));
  ranges().open.push_back(std::make_shared<OpenRange>(OpenRange{std::move(name), ++ranges().instances, thread}));
  return ranges().instances;
}

/// Ends the innermost that matches.
int end_range(const std::function<bool(const OpenRange&)>& matches) {
  std::unique_lock lock(ranges().mutex);
  auto& open = ranges().open;
  const auto found =
      std::ranges::find_if(std::views::reverse(open), [&](const auto& range) { return matches(*range); });
  if (found == open.rend()) return -1;
  const std::shared_ptr<OpenRange> range = std::move(*found);
  open.erase(std::next(found).base());
  const int depth = pushed_by_this_thread();
  lock.unlock();
  if (range->on_close) range->on_close(*range);
  return depth;
}

template <class Name>
int push(const Name* name) {
  const std::scoped_lock lock(ranges().mutex);
  begin_range(name_of(name), std::this_thread::get_id());
  return pushed_by_this_thread() - 1;
}

int pop() {
  return end_range([](const OpenRange& range) { return range.thread == std::this_thread::get_id(); });
}

template <class Name>
std::uint64_t start(const Name* name) {
  const std::scoped_lock lock(ranges().mutex);
  return begin_range(name_of(name), {});
}

void end(std::uint64_t instance) {
  end_range([&](const OpenRange& range) { return range.instance == instance; });
}

int push_in(const void* domain, const EventAttributes* event) { return domain == nullptr ? push(event) : 0; }
int pop_in(const void* domain) { return domain == nullptr ? pop() : 0; }
std::uint64_t start_in(const void* domain, const EventAttributes* event) {
  return domain == nullptr ? start(event) : 0;
}
void end_in(const void* /*domain*/, std::uint64_t instance) { end(instance); }

template <class Character>
const void* registered(const void* /*domain*/, const Character* text) {
  const std::scoped_lock lock(ranges().mutex);
  return ranges().registered.insert(name_of(text)).first->c_str();
}

const void* new_domain(const void* /*name*/) { return &ranges(); }

/// `handlers` go into the module's table from index `first` on.
template <class... Functions>
void install(const CallbackTables& tables, int module, unsigned first, Functions*... handlers) {
  Handler** table = nullptr;
  unsigned entries = 0;
  if (tables.table_of(module, &table, &entries) == 0 || first + sizeof...(handlers) > entries + 1) return;
  ((*table[first++] = reinterpret_cast<Handler>(handlers)), ...);
}

}  // namespace

std::vector<std::shared_ptr<OpenRange>> open_ranges() {
  const std::scoped_lock lock(ranges().mutex);
  std::vector<std::shared_ptr<OpenRange>> open = ranges().open;
  if (pushed_by_this_thread() == 0) return open;
  std::erase_if(open, [](const auto& range) {
    return range->thread != std::this_thread::get_id() && range->thread != std::thread::id();
  });
  return open;
}

}  // namespace warpmeter::capture

// NOLINTNEXTLINE(readability-identifier-naming): NVTX looks for this name.
extern "C" __attribute__((visibility("default"))) int InitializeInjectionNvtx2(const void* (*exported)(std::uint32_t)) {
  using namespace warpmeter::capture;
  constexpr int core = 1;
  constexpr int domains = 5;
  const auto* tables = static_cast<const CallbackTables*>(exported(1));
  if (tables == nullptr) return 0;
  install(*tables, core, 4, start<EventAttributes>, start<char>, start<wchar_t>, end, push<EventAttributes>, push<char>,
          push<wchar_t>, pop);
  install(*tables, domains, 2, start_in, end_in, push_in, pop_in);
  install(*tables, domains, 10, registered<char>, registered<wchar_t>, new_domain, new_domain);
  return 1;
}
