// How a page of memory gets its id. The host and the kernel in a captured program share this text.
#ifndef WARPMETER_OS_PAGE_HASH_HPP
#define WARPMETER_OS_PAGE_HASH_HPP

namespace warpmeter::os {

constexpr unsigned long long page_bytes = 1 << 20;

/// A page's words are added up in any order. Zeros add nothing, so that a page of them needs no storing.
#ifdef __CUDACC__
__device__
#endif
    constexpr unsigned long long word_hash(unsigned long long word, unsigned long long index) {
  if (word == 0) return 0;
  word ^= (index + 1) * 0x9e3779b97f4a7c15;
  word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9;
  word = (word ^ (word >> 27)) * 0x94d049bb133111eb;
  return (word ^ (word >> 31)) + index + 1;
}

}  // namespace warpmeter::os

#endif
