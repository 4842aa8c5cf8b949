// Thrust fills each new vector with zeros, in a kernel of its own. The compiler removes the work of `forgetful`.
#include <thrust/device_vector.h>

#include <vector>

__global__ void twice(const float* in, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 2 * in[i];
}

__global__ void forgetful(const float* in, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float result = out[i];
  result = 2 * in[i];
}

int main() {
  const int n = 1 << 22;
  thrust::device_vector<float> in(n), out(n);
  in = std::vector<float>(n, 1.5f);
  twice<<<n / 256, 256>>>(in.data().get(), out.data().get());
  forgetful<<<n / 256, 256>>>(in.data().get(), out.data().get());
  return cudaDeviceSynchronize();
}
