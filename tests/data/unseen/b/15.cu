template <int BLOCKS>
__global__ void __launch_bounds__(256, BLOCKS) gemm(const float* at, const float* b, float* c, int n, int depth)
{
    __shared__ float as[8][128], bs[8][128];
    int tx = threadIdx.x & 15, ty = threadIdx.x >> 4;
    float acc[8][8] = {};
    for (int k0 = 0; k0 < depth; k0 += 8) {
#pragma unroll
        for (int j = 0; j < 4; ++j) {
            int k = j * 2 + (threadIdx.x >> 7), e = threadIdx.x & 127;
            as[k][e] = at[(k0 + k) * n + blockIdx.y * 128 + e];
            bs[k][e] = b[(k0 + k) * n + blockIdx.x * 128 + e];
        }
        __syncthreads();
#pragma unroll 1
        for (int k = 0; k < 8; ++k) {
#pragma unroll
            for (int r = 0; r < 8; ++r)
#pragma unroll
                for (int s = 0; s < 8; ++s) acc[r][s] += as[k][ty + 16 * r] * bs[k][tx + 16 * s];
        }
        __syncthreads();
    }
#pragma unroll
    for (int r = 0; r < 8; ++r)
#pragma unroll
        for (int s = 0; s < 8; ++s)
            c[(blockIdx.y * 128 + ty + 16 * r) * n + blockIdx.x * 128 + tx + 16 * s] = acc[r][s];
}
