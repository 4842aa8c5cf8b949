// The ladder's kernels beside cuBLAS, as a program:  warpmeter-cli run beside_cublas.cu
#include <cublas_v2.h>

#include <cstdio>
#include <random>
#include <vector>

#include "ladder.cu"

int main() {
  constexpr int n = 2048;
  std::mt19937 random;
  std::uniform_real_distribution<float> uniform(-1, 1);
  half* inputs[2];
  for (half*& input : inputs) {
    std::vector<half> values(n * n);
    for (half& value : values) value = uniform(random);
    cudaMalloc(&input, sizeof(half) * n * n);
    cudaMemcpy(input, values.data(), sizeof(half) * n * n, cudaMemcpyHostToDevice);
  }
  const auto [a, b] = inputs;
  float* c;
  cudaMalloc(&c, sizeof(float) * n * n);

  const dim3 small_tiles(n / 16, n / 16), large_tiles(n / 128, n / 128);
  naive<<<small_tiles, dim3(16, 16)>>>(a, b, c, n);
  shared_tiles<<<small_tiles, dim3(16, 16)>>>(a, b, c, n);
  register_tiles<false><<<large_tiles, 256>>>(a, b, c, n);
  register_tiles<true><<<large_tiles, 256>>>(a, b, c, n);
  two_buffers<<<large_tiles, 256>>>(a, b, c, n);
  tensor_cores<128, 128, 32, 64, 32><<<large_tiles, 256>>>(a, b, c, n);

  // cuBLAS reads matrices by columns, and so gets c transposed by multiplying in the other order.
  cublasHandle_t cublas;
  cublasCreate(&cublas);
  const float one = 1, zero = 0;
  const cublasStatus_t status = cublasGemmEx(cublas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, b, CUDA_R_16F, n, a,
                                             CUDA_R_16F, n, &zero, c, CUDA_R_32F, n, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
  if (status == CUBLAS_STATUS_SUCCESS && cudaDeviceSynchronize() == cudaSuccess) return 0;
  std::fputs("A multiplication failed.\n", stderr);
  return 1;
}
