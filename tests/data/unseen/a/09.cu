__device__ float noise(unsigned& s)
{
    s = s * 1664525u + 1013904223u;
    return (__uint_as_float(0x3f800000u | (s >> 9)) - 1.5f) * 3.4641f;
}

__global__ void price_v1(const float* spot, float* out, float strike, float vol, int steps, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    unsigned seed = i * 2654435761u + 1u;
    float s0 = spot[i], s = s0, avg = 0.0f;
    for (int t = 0; t < steps; ++t) {
        s += s * vol * noise(seed);
        avg += s;
    }
    avg *= 1.0f / 252.0f;
    out[i] = fmaxf(avg - strike, 0.0f);
}

__global__ void price_v2(const float* spot, float* out, float strike, float vol, int steps, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    unsigned seed = i * 2654435761u + 1u;
    float s0 = spot[i], s = s0, avg = 0.0f;
    for (int t = 0; t < steps; ++t) {
        s += s * vol * noise(seed);
        avg += s;
    }
    avg *= 1.0f / 252.0f;
    out[i] = fmaxf(s0 - strike, 0.0f);
}
