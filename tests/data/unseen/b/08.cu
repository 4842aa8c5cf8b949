__global__ void calibrate_v1(const float* weights, float* error, int candidates, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float w[16];
    for (int k = 0; k < 16; ++k) w[k] = weights[k * n + i];
    float best = 1e30f, scale = 7.0f;
    for (int c = 0; c < candidates; ++c) {
        float err = 0.0f;
        for (int k = 0; k < 16; ++k) {
            float q = fmaf(w[k], scale, 12582912.0f) - 12582912.0f;
            float e = fmaf(w[k], scale, -q);
            err += e * e;
        }
        best = fminf(best, err);
        scale += 0.0078125f;
    }
    error[i] = best;
}

__global__ void calibrate_v2(const float* weights, float* error, int candidates, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float w[16];
    for (int k = 0; k < 16; ++k) w[k] = weights[k * n + i];
    float best = 1e30f, scale = 7.0f;
    for (int c = 0; c < candidates; ++c) {
        float err = 0.0f;
        for (int k = 0; k < 16; ++k) {
            float q = rintf(w[k] * scale);
            float e = fmaf(w[k], scale, -q);
            err += e * e;
        }
        best = fminf(best, err);
        scale += 0.0078125f;
    }
    error[i] = best;
}
