// Each kernel serves twice. With every SM full of warps it shows throughput; with one warp, whose every step waits for
// the one before, it shows latency.
#include "steps.cuh"
#include "tensor.cuh"

template <class Step>
struct Stream : Step {
  using Value = typename Step::Value;

  __device__ Stream(u32 seed, u32 start) {
    this->x = ordinary<Value>(threadIdx.x + start);
    this->y = ordinary<Value>(threadIdx.x + start + 2);
    this->z = ordinary<Value>(threadIdx.x + start + 4);
    this->a = ordinary<Value>(seed);
  }
  __device__ void step() {
    const Value next = this->next();
    this->z = this->y;
    this->y = this->x;
    this->x = next;
  }
  __device__ u32 digest() const {
    if constexpr (sizeof(Value) == 8) return u32(bits_as<u64>(this->x) >> 32) ^ bits_as<u32>(this->x);
    return bits_as<u32>(this->x);
  }
};

// A trip is long, so that the loop's own instructions hardly count.
template <int Steps, class Body>
__device__ void repeat(int length, Body body) {
  int left = length;
#pragma unroll 1
  do {
#pragma unroll
    for (int step = 0; step < Steps; ++step) body(step);
  } while ((left -= Steps) > 0);
}

// The compiler must compute a value on which a store depends. The store changes nothing.
__device__ void keep(u32 value, u32* sink) {
  if (value == gridDim.x) *sink = 0;
}

template <class Step, int Steps>
__global__ void chain(int length, u32 seed, u32* sink) {
  Stream<Step> stream(seed, 0);
  repeat<Steps>(length, [&](int) { stream.step(); });
  keep(stream.digest(), sink);
}

template <class Step>
struct Streams {
  static constexpr int count = 4;
  Stream<Step> each[count];

  __device__ explicit Streams(u32 seed) : each{{seed, 0}, {seed, 2}, {seed, 4}, {seed, 6}} {}
  __device__ u32 digest() const { return each[0].digest() ^ each[1].digest() ^ each[2].digest() ^ each[3].digest(); }
};

// With a single chain of each, the compiler would bunch the type of the shorter latency, and the two would not overlap.
template <class First, class Second, int Steps>
__global__ void both(int length, u32 seed, u32* sink) {
  Streams<First> first(seed);
  Streams<Second> second(seed);
  repeat<Steps>(length, [&](int step) {
    first.each[step % first.count].step();
    second.each[step % second.count].step();
  });
  keep(first.digest() ^ second.digest(), sink);
}

template <class Step, int Steps>
__global__ void matrices(int length, u32 seed, u32* sink) {
  Step sums(threadIdx.x);
  repeat<Steps>(length, [&](int) { sums.step(seed + threadIdx.x, seed ^ threadIdx.x); });
  keep(sums.digest(), sink);
}

// Each thread adds the zero that it last read to a word of its own.
template <int Steps>
__global__ void shared_atomic(int length, u32 seed, u32* sink) {
  __shared__ u32 words[1024];
  u32 x = words[threadIdx.x] = seed;
  repeat<Steps>(length, [&](int) { x = atomicAdd(&words[threadIdx.x], x); });
  keep(x, sink);
}

template <int Steps>
__global__ void global_atomic(int length, u32 seed, u32* words, u32* sink) {
  u32* word = words + blockIdx.x * blockDim.x + threadIdx.x;
  u32 x = seed;
  repeat<Steps>(length, [&](int) { x = atomicAdd(word, x); });
  keep(x, sink);
}

// Nothing waits for these, so they have no latency.
template <int Steps>
__global__ void global_reduction(int length, u32 seed, u32* words) {
  u32* word = words + blockIdx.x * blockDim.x + threadIdx.x;
  repeat<Steps>(length, [&](int) { atomicAdd(word, seed); });
}

// Each thread's 16 bytes begin with their own address.
template <int Steps>
__global__ void shared_read(int length, u32* sink) {
  __shared__ uint4 cells[1024];
  uint4 cell = make_uint4(__cvta_generic_to_shared(&cells[threadIdx.x]), 0, 0, 0);
  cells[threadIdx.x] = cell;
  __syncthreads();
  repeat<Steps>(length, [&](int) {
    asm volatile("ld.volatile.shared.v4.u32 {%0, %1, %2, %3}, [%0];"
                 : "+r"(cell.x), "=r"(cell.y), "=r"(cell.z), "=r"(cell.w));
  });
  keep(cell.x ^ cell.y ^ cell.z ^ cell.w, sink);
}

template <int Steps>
__device__ u64 place(int step) {
  return (u64{blockIdx.x} * Steps + step) * blockDim.x + threadIdx.x;
}

template <int Steps>
__global__ void dram_read(const uint4* __restrict__ from, u32* sink) {
  u32 seen = 0;
  for (int step = 0; step < Steps; ++step) {
    const uint4 cell = from[place<Steps>(step)];
    seen |= cell.x | cell.y | cell.z | cell.w;
  }
  keep(seen, sink);
}

template <int Steps>
__global__ void dram_write(uint4* to) {
  for (int step = 0; step < Steps; ++step) to[place<Steps>(step)] = make_uint4(0, 0, 0, 0);
}

template <int Steps>
__global__ void dram_copy(const uint4* __restrict__ from, uint4* __restrict__ to) {
  for (int step = 0; step < Steps; ++step) to[place<Steps>(step)] = from[place<Steps>(step)];
}
