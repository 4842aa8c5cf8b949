// Every element is doubled once. Neighbouring threads are Stride apart.
template <int Stride>
__global__ void strided(const float* in, float* out, unsigned n) {
  const unsigned t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t >= n) return;
  const unsigned i = t * Stride % n + t * Stride / n;
  out[i] = 2 * in[i];
}

// As on a CPU: each thread takes 32 elements that lie side by side.
__global__ void chunks(const float* in, float* out, unsigned n) {
  const unsigned t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t >= n / 32) return;
  for (int k = 0; k < 32; ++k) out[t * 32 + k] = 2 * in[t * 32 + k];
}

// The threads take turns: a thread's 32 elements lie far apart.
__global__ void turns(const float* in, float* out, unsigned n) {
  const unsigned t = blockIdx.x * blockDim.x + threadIdx.x, m = n / 32;
  if (t >= m) return;
  for (int k = 0; k < 32; ++k) out[k * m + t] = 2 * in[k * m + t];
}

struct Particle { float mass, charge, x, y, z, vx, vy, vz; };
__global__ void from_structs(const Particle* all, float* weight, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) weight[i] = 9.81f * all[i].mass;
}

__global__ void from_array(const float* mass, float* weight, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) weight[i] = 9.81f * mass[i];
}
