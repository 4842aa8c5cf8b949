__global__ void ka(const float2* __restrict__ state, const float* __restrict__ drive, float2* __restrict__ out, int steps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float v = state[i].x, w = state[i].y, current = drive[i];
    for (int s = 0; s < steps; ++s) {
        float nv = v + 0.04f * (v - v * v * v * (1.f / 3.f) - w + current);
        w += 0.04f * (v + 0.7f - 0.8f * w) * 0.08f;
        v = nv;
    }
    out[i] = make_float2(v, w);
}
__global__ void kb(const float2* __restrict__ state, const float* __restrict__ drive, float2* __restrict__ out, int steps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float v = state[i].x, w = state[i].y, current = drive[i];
    for (int s = 0; s < steps; ++s) {
        float nv = v + 0.04 * (v - v * v * v / 3.0 - w + current);
        w += 0.04 * (v + 0.7 - 0.8 * w) / 12.5;
        v = nv;
    }
    out[i] = make_float2(v, w);
}
