__global__ void peak_v1(const float* control, float* top, int samples, float dt, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float p[8];
    for (int k = 0; k < 8; ++k) p[k] = control[k * n + i];
    p[1] *= 7.0f; p[2] *= 21.0f; p[3] *= 35.0f; p[4] *= 35.0f; p[5] *= 21.0f; p[6] *= 7.0f;
    float best = 0.0f, t = 0.0f;
    for (int s = 0; s < samples; ++s, t += dt) {
        float u = 1.0f - t, power = 1.0f, v = p[0];
#pragma unroll
        for (int k = 1; k < 8; ++k) {
            power *= t;
            v = v * u + p[k] * power;
        }
        best = fmaxf(best, v);
    }
    top[i] = best;
}

__global__ void peak_v2(const float* control, float* top, int samples, float dt, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float p[8];
    for (int k = 0; k < 8; ++k) p[k] = control[k * n + i];
    float best = 0.0f, t = 0.0f;
    for (int s = 0; s < samples; ++s, t += dt) {
        float q[8];
#pragma unroll
        for (int k = 0; k < 8; ++k) q[k] = p[k];
#pragma unroll
        for (int level = 7; level > 0; --level)
#pragma unroll
            for (int k = 0; k < level; ++k) q[k] += t * (q[k + 1] - q[k]);
        best = fmaxf(best, q[0]);
    }
    top[i] = best;
}
