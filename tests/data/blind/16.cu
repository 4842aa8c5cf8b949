#include <cuda_fp16.h>
#include <mma.h>
__global__ void __launch_bounds__(256) ka(const __half* __restrict__ x, const __half* __restrict__ w, float* __restrict__ out) {
    __shared__ __align__(32) __half xs[132][80];
    __shared__ __align__(32) float ws[64][64];
    int t = threadIdx.x, first = blockIdx.x * 128;
    for (int j = t; j < 132 * 8; j += 256) *(uint4*)&xs[j >> 3][(j & 7) * 8] = ((const uint4*)x)[first * 8 + j];
    int col = (t & 15) * 4, row = t >> 4;
    float acc[8][4] = {};
#pragma unroll 1
    for (int tap = 0; tap < 5; ++tap) {
        for (int j = t; j < 2048; j += 256) *(float2*)&ws[j >> 5][(j & 31) * 2] = __half22float2(((const __half2*)w)[tap * 2048 + j]);
        __syncthreads();
#pragma unroll 4
        for (int k = 0; k < 64; k += 2) {
            float4 p = *(const float4*)&ws[k][col], q = *(const float4*)&ws[k + 1][col];
#pragma unroll
            for (int r = 0; r < 8; ++r) {
                float2 v = __half22float2(*(const __half2*)&xs[row + 16 * r + tap][k]);
                acc[r][0] = fmaf(v.y, q.x, fmaf(v.x, p.x, acc[r][0]));
                acc[r][1] = fmaf(v.y, q.y, fmaf(v.x, p.y, acc[r][1]));
                acc[r][2] = fmaf(v.y, q.z, fmaf(v.x, p.z, acc[r][2]));
                acc[r][3] = fmaf(v.y, q.w, fmaf(v.x, p.w, acc[r][3]));
            }
        }
        __syncthreads();
    }
#pragma unroll
    for (int r = 0; r < 8; ++r) *(float4*)&out[(first + row + 16 * r) * 64 + col] = make_float4(acc[r][0], acc[r][1], acc[r][2], acc[r][3]);
}
__global__ void __launch_bounds__(256) kb(const __half* __restrict__ x, const __half* __restrict__ w, float* __restrict__ out) {
    __shared__ __align__(32) __half xs[132][80];
    __shared__ __align__(32) __half ws[64][72];
    int t = threadIdx.x, first = blockIdx.x * 128;
    for (int j = t; j < 132 * 8; j += 256) *(uint4*)&xs[j >> 3][(j & 7) * 8] = ((const uint4*)x)[first * 8 + j];
    using namespace nvcuda::wmma;
    int row = (t >> 5) * 16;
    fragment<accumulator, 16, 16, 16, float> acc[4];
#pragma unroll
    for (int c = 0; c < 4; ++c) fill_fragment(acc[c], 0.f);
#pragma unroll 1
    for (int tap = 0; tap < 5; ++tap) {
        for (int j = t; j < 512; j += 256) *(uint4*)&ws[j >> 3][(j & 7) * 8] = ((const uint4*)w)[tap * 512 + j];
        __syncthreads();
#pragma unroll
        for (int k = 0; k < 64; k += 16) {
            fragment<matrix_a, 16, 16, 16, __half, row_major> a;
            load_matrix_sync(a, &xs[row + tap][k], 80);
#pragma unroll
            for (int c = 0; c < 4; ++c) {
                fragment<matrix_b, 16, 16, 16, __half, row_major> b;
                load_matrix_sync(b, &ws[k][c * 16], 72);
                mma_sync(acc[c], a, b, acc[c]);
            }
        }
        __syncthreads();
    }
#pragma unroll
    for (int c = 0; c < 4; ++c) store_matrix_sync(out + (first + row) * 64 + c * 16, acc[c], 64, mem_row_major);
}
