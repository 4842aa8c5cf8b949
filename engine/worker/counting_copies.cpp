#include "worker/counting_copies.hpp"

#include <algorithm>
#include <set>

#include "os/futures.hpp"

namespace warpmeter::worker {
namespace {

CountingCopy counting_copy(const std::vector<LaunchCode>& code) {
  std::vector<Code> codes;
  codes.reserve(code.size());
  for (const LaunchCode& each : code) codes.push_back(*each.code);
  const LaunchCode& first = code.front();
  ptx::ProbedPtx ptx(first.module->translation().ptx, codes);
  CodeObject object{first.module->assemble(compile::for_assembly(ptx)), first.object->kernels};
  return {std::move(ptx), std::move(object)};
}

}  // namespace

std::optional<CountingCopies::Key> CountingCopies::key_of(const std::vector<LaunchCode>& code) {
  if (code.empty()) return std::nullopt;
  Key key{code.front().module, {}};
  for (const LaunchCode& each : code) {
    if (!each.module || each.module != key.first || each.code->ptx.empty()) return std::nullopt;
    key.second.push_back(each.code->symbol);
  }
  return key;
}

void CountingCopies::start_only(std::span<const std::vector<LaunchCode>> variants) {
  std::set<std::optional<Key>> wanted;
  for (const std::vector<LaunchCode>& code : variants) wanted.insert(key_of(code));
  std::erase_if(copies_, [&](const auto& entry) {
    return os::is_ready(entry.second) && (!wanted.contains(entry.first) || os::has_thrown(entry.second));
  });
  for (const std::vector<LaunchCode>& code : variants) of(code);
}

std::optional<std::shared_future<CountingCopy>> CountingCopies::of(const std::vector<LaunchCode>& code) {
  const std::optional<Key> key = key_of(code);
  if (!key) return std::nullopt;
  std::shared_future<CountingCopy>& copy = copies_[*key];
  if (!copy.valid()) copy = std::async(std::launch::async, counting_copy, code);
  return copy;
}

}  // namespace warpmeter::worker
