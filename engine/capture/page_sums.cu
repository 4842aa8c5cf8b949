// Runs inside a captured program, after os/page_hash.hpp, so that only pages that are new need be copied.

// A row of blocks adds up one page. The address is a multiple of 8.
extern "C" __global__ void warpmeter_helper_page_sums(const unsigned char* memory, unsigned long long bytes,
                                                      unsigned long long* sums) {
  using namespace warpmeter::os;
  const unsigned char* page = memory + blockIdx.x * page_bytes;
  const unsigned size = min(page_bytes, bytes - blockIdx.x * page_bytes);
  const unsigned first = blockIdx.y * blockDim.x + threadIdx.x;
  unsigned long long own = 0;
  for (unsigned i = first; i < size / 8; i += gridDim.y * blockDim.x)
    own += word_hash(reinterpret_cast<const unsigned long long*>(page)[i], i);
  if (first == 0) {
    unsigned long long last = 0;
    for (unsigned i = size / 8 * 8; i < size; ++i) last |= static_cast<unsigned long long>(page[i]) << (8 * (i % 8));
    own += word_hash(last, size / 8);
  }
  for (int lanes = 16; lanes > 0; lanes /= 2) own += __shfl_down_sync(~0U, own, lanes);
  if (threadIdx.x % 32 == 0 && own != 0) atomicAdd(sums + blockIdx.x, own);
}
