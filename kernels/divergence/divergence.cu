__device__ float grow(float x, int steps) {
#pragma unroll 16
  for (int k = 0; k < steps; ++k) x = x * 1.001f + 0.01f;
  return x;
}

__device__ float decay(float x, int steps) {
#pragma unroll 16
  for (int k = 0; k < steps; ++k) x = x * 0.999f - 0.01f;
  return x;
}

// Jobs are stored by kind. Threads take them in runs: Run of one kind, then Run of the next.
// So every variant does the same jobs, and writes the same outputs.
template <int Run, int Kinds>
__device__ int job_of(unsigned t, unsigned n) {
  return t / Run % Kinds * (n / Kinds) + t / (Run * Kinds) * Run + t % Run;
}

// Run threads in a row take one path, and the next Run take the other.
template <int Run>
__global__ void two_paths(const float* in, float* out, unsigned n) {
  const unsigned t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t >= n) return;
  const int i = job_of<Run, 2>(t, n);
  if (t / Run % 2 == 0) out[i] = grow(in[i], 512);
  else                  out[i] = decay(in[i], 512);
}

// One job in four is long.
template <int Run>
__global__ void uneven(const float* in, float* out, unsigned n) {
  const unsigned t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t >= n) return;
  const int i = job_of<Run, 4>(t, n);
  const int steps = t / Run % 4 == 0 ? 2048 : 32;
  out[i] = decay(in[i], steps);
}

// The paths are one instruction long, and the long work is common to both.
template <int Run>
__global__ void short_paths(const float* in, float* out, unsigned n) {
  const unsigned t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t >= n) return;
  const int i = job_of<Run, 2>(t, n);
  float x = in[i];
  if (t / Run % 2 == 0) x *= 3;
  else                  x += 1;
  out[i] = decay(x, 512);
}
