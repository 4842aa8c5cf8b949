// __ldca may keep what it reads in the SM's L1 cache. __ldcg goes straight to L2.
template <bool UseL1, class T>
__device__ T load(const T* address) {
  return UseL1 ? __ldca(address) : __ldcg(address);
}

// Visits each of a power of two of places once a lap, in an order that is the walker's own.
__device__ unsigned next(unsigned place, unsigned walker, unsigned places) {
  return (place * 1664525 + 2 * walker + 1) & (places - 1);
}

// Latency: a lone thread hops between the 128-byte lines of an array.
// The array holds zeros, but each address must wait for the last load.
template <bool UseL1>
__global__ void hop(const unsigned* zeros, unsigned* last, int kib, int hops) {
  unsigned line = 0;
#pragma unroll 8
  for (int k = 0; k < hops; ++k)
    line = next(line, blockIdx.x, kib * 8) + load<UseL1>(&zeros[32 * line]);
  last[blockIdx.x] = line;
}

// Bandwidth: every warp reads 512 bytes at a time, and no address waits.
template <bool UseL1>
__global__ void stream(const uint4* data, unsigned* sums, int kib, int reads) {
  const unsigned t = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned piece = 0, sum = 0;
#pragma unroll 4
  for (int k = 0; k < reads; ++k) {
    piece = next(piece, t / 32, kib * 2);
    const uint4 v = load<UseL1>(&data[32 * piece + t % 32]);
    sum += v.x + v.y + v.z + v.w;
  }
  sums[t] = sum;
}
