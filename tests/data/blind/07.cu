__constant__ float bones[192];
__global__ void ka(const float* __restrict__ px, const float* __restrict__ py, const float* __restrict__ pz, const float* __restrict__ weight,
                   float* __restrict__ ox, float* __restrict__ oy, float* __restrict__ oz, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    ox[i] = 0.f; oy[i] = 0.f; oz[i] = 0.f;
#pragma unroll
    for (int b = 0; b < 16; ++b) {
        const float* m = bones + b * 12;
        ox[i] += weight[b * n + i] * (m[0] * px[i] + m[1] * py[i] + m[2] * pz[i] + m[3]);
        oy[i] += weight[b * n + i] * (m[4] * px[i] + m[5] * py[i] + m[6] * pz[i] + m[7]);
        oz[i] += weight[b * n + i] * (m[8] * px[i] + m[9] * py[i] + m[10] * pz[i] + m[11]);
    }
}
__global__ void kb(const float* px, const float* py, const float* pz, const float* weight,
                   float* ox, float* oy, float* oz, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    ox[i] = 0.f; oy[i] = 0.f; oz[i] = 0.f;
#pragma unroll
    for (int b = 0; b < 16; ++b) {
        const float* m = bones + b * 12;
        ox[i] += weight[b * n + i] * (m[0] * px[i] + m[1] * py[i] + m[2] * pz[i] + m[3]);
        oy[i] += weight[b * n + i] * (m[4] * px[i] + m[5] * py[i] + m[6] * pz[i] + m[7]);
        oz[i] += weight[b * n + i] * (m[8] * px[i] + m[9] * py[i] + m[10] * pz[i] + m[11]);
    }
}
