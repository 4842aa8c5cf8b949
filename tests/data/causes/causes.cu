// Pairs whose causes are known, for the kinds that no built-in experiment shows.
#define I (blockIdx.x * blockDim.x + threadIdx.x)

template <bool Library>
__global__ void cubes(const float* in, float* out) {
  float x = in[I], sum = 0;
#pragma unroll 4
  for (int k = 0; k < 32; ++k, x += 0.01f) sum += Library ? powf(x, 3.0f) : x * x * x;
  out[I] = sum;
}

template <bool Fast>
__global__ void waves(const float* in, float* out) {
  float x = in[I], sum = 0;
#pragma unroll 2
  for (int k = 0; k < 64; ++k, x += 0.01f) sum += Fast ? __sinf(x) : sinf(x);
  out[I] = sum;
}

template <bool Known>
__global__ void wrap(const float* in, unsigned* keys, unsigned size) {
  unsigned key = I + static_cast<unsigned>(in[I]), sum = 0;
#pragma unroll 4
  for (unsigned k = 0; k < 128; ++k) sum += (key = key * 747796405u + sum) % (Known ? 1024 : size + (k & key & 0x80000000u));
  keys[I] = sum;
}

template <bool Hoisted>
__global__ void scale(const float* in, float* out, float by) {
  float x = in[I], sum = 0;
  const float inverse = 1 / by;
#pragma unroll 4
  for (int k = 0; k < 64; ++k, x += 0.5f) sum += Hoisted ? x * inverse : x / by;
  out[I] = sum;
}

template <bool Horner>
__global__ void polynomial(const float* in, float* out, float a) {
  const float x = in[I];
  float sum = 0;
#pragma unroll 1
  for (int round = 0; round < 16; ++round) {
    const float y = x + round * a;
    float value = 0;
#pragma unroll
    for (int k = 0; k < 24; ++k) {
      if (Horner) value = value * y + a;
      else value = fmaxf(fminf(value * y, 1e30f), -1e30f) + a;
    }
    sum += value;
  }
  out[I] = sum;
}

template <int Spread>
__global__ void histogram(const unsigned* values, unsigned* bins) {
  __shared__ unsigned own[256];
  own[threadIdx.x] = 0;
  __syncthreads();
  unsigned key = values[I];
  for (int k = 0; k < 32; ++k) {
    key = key * 747796405u + 1;
    atomicAdd(Spread ? &own[key >> 24] : &bins[key >> 24], 1);
  }
  __syncthreads();
  if (Spread) atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

template <int Addresses>
__global__ void gather_sums(const float* in, float* out) {
  __shared__ float sums[256];
  sums[threadIdx.x] = 0;
  __syncthreads();
  for (int k = 0; k < 4; ++k) atomicAdd(&sums[threadIdx.x % Addresses], in[I]);
  __syncthreads();
  out[I] = sums[threadIdx.x];
}

template <class T>
__global__ void triad(const T* __restrict__ x, const T* __restrict__ y, T* __restrict__ z, int n) {
#pragma unroll 4
  for (int i = I; i < n; i += gridDim.x * blockDim.x) z[i] = x[i] + 2 * y[i];
}

__global__ void doubled(const float* big, float* result) { result[I] = 2 * big[I]; }
__global__ void raised(float* result) { result[I] += 1; }
__global__ void both(const float* big, float* result) { result[I] = 2 * big[I] + 1; }

template <int Stride>
__global__ void field(const float* big, float* out) {
  out[I] = big[I * Stride];
}

template <bool Scattered>
__global__ void lookup(const float* big, const unsigned* at, float* out) {
  out[I] = big[Scattered ? at[I] : I + (at[I] >> 31)];
}

template <int Unrolled>
__global__ void steps(const float* in, float* out, int trips) {
  float x = in[I];
#pragma unroll Unrolled
  for (int k = 0; k < trips; ++k) x = x * 0.99f + 0.5f;
  out[I] = x;
}

template <class T>
__global__ void halved(const float* big, float* result) {
  result[I] = big[I] * T(0.3) + T(0.1);
}

template <bool Guarded>
__global__ void roots(const float* in, float* out) {
  out[I] = sqrtf(Guarded ? fabsf(in[I] - 0.5f) : in[I] - 0.5f);
}

template <unsigned Nanoseconds>
__global__ void nap(float* out) {
  __nanosleep(Nanoseconds);
  out[I] = 1;
}
