#include "capture/repeat_filter.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "os/page_hash.hpp"

namespace warpmeter::capture {

std::uint64_t RepeatFilter::work_since(std::uint64_t key) {
  constexpr std::size_t remembered = 64;
  auto last = std::ranges::find(recent_, key);
  std::uint64_t work = 1;
  if (last != recent_.end()) {
    work = 0;
    for (const std::uint64_t other : std::ranges::subrange(recent_.begin(), last)) work += os::word_hash(other, 0);
  } else {
    if (recent_.size() == remembered) recent_.pop_back();
    last = recent_.insert(recent_.end(), key);
  }
  std::rotate(recent_.begin(), last, last + 1);
  return work;
}

RepeatFilter::Choice RepeatFilter::consider(std::uint64_t kernel, std::uint64_t family_key, std::uint64_t arguments) {
  const std::uint64_t work = work_since(family_key);
  if (is_full()) return Choice::repeat;
  if (!families_.contains(family_key)) {
    if (shapes_[kernel] == most_shapes) return Choice::repeat;
    ++shapes_[kernel];
  }
  Family& family = families_[family_key];
  if (std::exchange(family.last_arguments, arguments) == arguments && work == 0) return Choice::repeat;
  ++family.occasions;
  if (2 * saved_ >= most_in_all && family.saved >= 2) return Choice::repeat;
  const std::uint32_t alike =
      family.saved < most_of_a_family ? ++family.alike[work + os::word_hash(arguments, 1)] : most_alike + 1;
  if (alike > most_alike && !std::has_single_bit(family.occasions)) return Choice::repeat;
  ++family.saved;
  return alike == 1 ? Choice::save_as_new : Choice::save;
}

bool RepeatFilter::wants_range(const std::string& name) {
  if (is_full()) return false;
  const std::uint64_t count = ++ranges_[name];
  return count <= 3 || (std::has_single_bit(count) && 2 * saved_ < most_in_all);
}

}  // namespace warpmeter::capture
