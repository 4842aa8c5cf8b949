// Constants, tables of pointers, pinned memory, a texture, a graph, a long loop and a cooperative launch.
#include <cooperative_groups.h>

#include <cstdio>
#include <limits>

#define I (blockIdx.x * blockDim.x + threadIdx.x)

struct Image {
  float* pixels;
  int width;
  float limit;
};

namespace {
__constant__ float bias[2];
}

__global__ void managed(Image image, float* out, const float* unused) { out[I] = fminf(image.pixels[I] + bias[I & 1], image.limit); }
__global__ void rows(float** table) { table[0][I] = 1; }
__global__ void hidden(const unsigned long long* table) { reinterpret_cast<float*>(table[0])[I] = 1; }
__global__ void textured(cudaTextureObject_t texture, float* out) { out[I] = tex1Dfetch<float>(texture, I); }
__global__ void pinned(float* host) { host[I] = 1; }
__global__ void graphed(float* out) { out[I] = 2; }
__global__ void tick(float* state, int time) { state[I] += time; }
__global__ void together(float* state) {
  state[I] = I;
  cooperative_groups::this_grid().sync();
  if (I == 0) printf("last %g\n", state[1023]);
}

int main(int argc, char** argv) {
  float *shared, *out, *host, *state, **table;
  cudaMallocManaged(&shared, 2048 * sizeof(float));
  for (int i = 0; i < 2048; ++i) shared[i] = i;
  cudaMalloc(&out, 1024 * sizeof(float));
  cudaMalloc(&state, 1024 * sizeof(float));
  cudaMallocHost(&host, 1024 * sizeof(float));
  cudaMalloc(&table, sizeof out);
  cudaMemcpy(table, &out, sizeof out, cudaMemcpyHostToDevice);
  const float biases[2] = {0.25f, 0.5f};
  cudaMemcpyToSymbol(bias, biases, sizeof biases);

  managed<<<4, 256>>>({shared + 1024, 1024, std::numeric_limits<float>::infinity()}, out, nullptr);
  rows<<<4, 256>>>(table);
  hidden<<<4, 256>>>(reinterpret_cast<unsigned long long*>(table));
  pinned<<<4, 256>>>(host);

  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {state, cudaCreateChannelDesc<float>(), 1024 * sizeof(float)};
  const cudaTextureDesc description{};
  cudaTextureObject_t texture;
  cudaCreateTextureObject(&texture, &resource, &description, nullptr);
  textured<<<4, 256>>>(texture, out);

  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  graphed<<<4, 256, 0, stream>>>(out);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&ready, graph);
  cudaGraphLaunch(ready, stream);

  for (int time = 0; time < 20000; ++time) tick<<<4, 256>>>(state, time);
  void* arguments[] = {&state};
  cudaLaunchCooperativeKernel(together, 4, 256, arguments);
  printf("%s: %s\n", argc > 1 ? argv[1] : "no argument", cudaGetErrorString(cudaDeviceSynchronize()));
}
