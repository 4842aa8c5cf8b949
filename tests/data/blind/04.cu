__global__ void ka(const unsigned* __restrict__ in, unsigned* __restrict__ out, int pitch) {
    __shared__ unsigned s[128 * 33], part[4];
    int t = threadIdx.x, lane = t & 31, warp = t >> 5, base = blockIdx.x * 4096;
#pragma unroll
    for (int j = 0; j < 32; ++j) s[(j * 4 + warp) * pitch + lane] = in[base + j * 128 + t];
    __syncthreads();
    unsigned sum = 0;
#pragma unroll
    for (int j = 0; j < 32; ++j) sum += s[t * pitch + j];
    unsigned run = sum;
    for (int d = 1; d < 32; d *= 2) {
        unsigned v = __shfl_up_sync(~0u, run, d);
        if (lane >= d) run += v;
    }
    if (lane == 31) part[warp] = run;
    __syncthreads();
    run -= sum;
    for (int k = 0; k < 3; ++k) run += k < warp ? part[k] : 0;
#pragma unroll
    for (int j = 0; j < 32; ++j) { run += s[t * pitch + j]; s[t * pitch + j] = run; }
    __syncthreads();
#pragma unroll
    for (int j = 0; j < 32; ++j) out[base + j * 128 + t] = s[(j * 4 + warp) * pitch + lane];
}
__global__ void kb(const unsigned* __restrict__ in, unsigned* __restrict__ out, int pitch) {
    __shared__ unsigned s[128 * 33], part[128];
    int t = threadIdx.x, lane = t & 31, warp = t >> 5, base = blockIdx.x * 4096;
#pragma unroll
    for (int j = 0; j < 32; ++j) s[(j * 4 + warp) * pitch + lane] = in[base + j * 128 + t];
    __syncthreads();
    unsigned sum = 0;
#pragma unroll
    for (int j = 0; j < 32; ++j) sum += s[t * pitch + j];
    part[t] = sum;
    for (int d = 1; d < 128; d *= 2) {
        __syncthreads();
        unsigned v = t >= d ? part[t - d] : 0;
        __syncthreads();
        part[t] += v;
    }
    unsigned run = part[t] - sum;
#pragma unroll
    for (int j = 0; j < 32; ++j) { run += s[t * pitch + j]; s[t * pitch + j] = run; }
    __syncthreads();
#pragma unroll
    for (int j = 0; j < 32; ++j) out[base + j * 128 + t] = s[(j * 4 + warp) * pitch + lane];
}
