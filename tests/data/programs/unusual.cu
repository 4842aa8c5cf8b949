// Launches that a copy at other addresses cannot replay. Each range is a variant, whatever it computes.
#include <cooperative_groups.h>
#include <nvtx3/nvToolsExt.h>
#include <thrust/device_vector.h>
#include <thrust/sort.h>

#include <cstdio>
#include <vector>

struct Node {
  Node* next;
  int value;
};

__global__ void walk(Node** heads, int* out) {
  int sum = 0;
  for (Node* node = heads[threadIdx.x]; node; node = node->next) sum += node->value;
  out[threadIdx.x] = sum;
}
__global__ void from_host(const int* in, int* out) { out[threadIdx.x] = in[threadIdx.x] + 1; }
__global__ void pooled(int* out) { out[threadIdx.x] = 7 * threadIdx.x; }
__global__ void own_address(unsigned long long* out) { out[threadIdx.x] = (unsigned long long)(out + threadIdx.x); }
__global__ void sample(cudaTextureObject_t image, float* out) { out[threadIdx.x] = tex2D<float>(image, threadIdx.x, 3); }
__global__ void paint(cudaSurfaceObject_t image) { surf2Dwrite(1.f, image, 4 * threadIdx.x, 0); }
__global__ void clustered(int* out) { out[blockIdx.x] = cooperative_groups::this_cluster().block_rank() + 1; }

#define RANGE(name, ...) nvtxRangePushA(name), __VA_ARGS__, nvtxRangePop()

int main() {
  std::vector<Node*> heads(32);
  for (int i = 0; i < 128; ++i) {
    const Node node{heads[i % 32], i};
    cudaMalloc(&heads[i % 32], sizeof node);
    cudaMemcpy(heads[i % 32], &node, sizeof node, cudaMemcpyDefault);
  }
  Node** table;
  int *out, *pinned, *pool;
  cudaMalloc(&table, 256);
  cudaMemcpy(table, heads.data(), 256, cudaMemcpyDefault);
  cudaMalloc(&out, 256);
  cudaMallocHost(&pinned, 128);
  cudaMallocAsync(&pool, 128, 0);
  for (int i = 0; i < 32; ++i) pinned[i] = i;
  RANGE("list", walk<<<1, 32>>>(table, out));
  RANGE("pinned", from_host<<<1, 32>>>(pinned, out));
  RANGE("pool", pooled<<<1, 32>>>(pool));
  RANGE("address", own_address<<<1, 32>>>((unsigned long long*)out));

  std::vector<float> texels(32 * 8);
  for (size_t i = 0; i < texels.size(); ++i) texels[i] = i;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc where{cudaResourceTypeArray};
  cudaMallocArray(&where.res.array.array, &format, 32, 8, cudaArraySurfaceLoadStore);
  cudaMemcpy2DToArray(where.res.array.array, 0, 0, texels.data(), 128, 128, 8, cudaMemcpyDefault);
  const cudaTextureDesc how{};
  cudaSurfaceObject_t surface;
  cudaTextureObject_t texture;
  cudaCreateSurfaceObject(&surface, &where);
  cudaCreateTextureObject(&texture, &where, &how, nullptr);
  RANGE("texture", sample<<<1, 32>>>(texture, (float*)out));
  RANGE("surface", paint<<<1, 32>>>(surface));

  cudaLaunchAttribute pairs{cudaLaunchAttributeClusterDimension};
  pairs.val.clusterDim = {2, 1, 1};
  const cudaLaunchConfig_t config{8, 1, 0, nullptr, &pairs, 1};
  RANGE("cluster", cudaLaunchKernelEx(&config, clustered, out));

  std::vector<int> keys(1 << 18);
  for (int& key : keys) key = rand();
  thrust::device_vector<int> sorted(keys.begin(), keys.end());
  RANGE("thrust", thrust::sort(sorted.begin(), sorted.end()));
  printf("%s\n", cudaGetErrorString(cudaDeviceSynchronize()));
}
