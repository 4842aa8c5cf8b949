// The sums are integers, so that every order of adding gives the same total.
// A block must have a power of two of threads, and at least 32.
__shared__ unsigned s[1024];

__device__ void load_block(const unsigned* in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  s[threadIdx.x] = i < n ? in[i] : 0;
  __syncthreads();
}

__global__ void all_atomic(const unsigned* in, unsigned* total, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(total, in[i]);
}

__global__ void scattered(const unsigned* in, unsigned* total, int n) {
  load_block(in, n);
  const unsigned t = threadIdx.x;
  for (unsigned gap = 1; gap < blockDim.x; gap *= 2) {
    if (t % (2 * gap) == 0) s[t] += s[t + gap];
    __syncthreads();
  }
  if (t == 0) atomicAdd(total, s[0]);
}

__global__ void packed(const unsigned* in, unsigned* total, int n) {
  load_block(in, n);
  for (unsigned gap = 1; gap < blockDim.x; gap *= 2) {
    const unsigned i = 2 * gap * threadIdx.x;
    if (i < blockDim.x) s[i] += s[i + gap];
    __syncthreads();
  }
  if (threadIdx.x == 0) atomicAdd(total, s[0]);
}

__global__ void halves(const unsigned* in, unsigned* total, int n) {
  load_block(in, n);
  const unsigned t = threadIdx.x;
  for (unsigned gap = blockDim.x / 2; gap > 0; gap /= 2) {
    if (t < gap) s[t] += s[t + gap];
    __syncthreads();
  }
  if (t == 0) atomicAdd(total, s[0]);
}

// Each thread sums 64 elements, and then each warp its 32 sums.
__global__ void shuffled(const unsigned* in, unsigned* total, int n) {
  const int first = blockIdx.x * blockDim.x * 64 + threadIdx.x;
  unsigned sum = 0;
  for (int k = 0; k < 64; ++k) {
    const int i = first + k * blockDim.x;
    sum += i < n ? in[i] : 0;
  }
  for (int gap = 16; gap > 0; gap /= 2)
    sum += __shfl_down_sync(0xffffffff, sum, gap);
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}
