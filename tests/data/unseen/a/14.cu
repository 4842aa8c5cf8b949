__device__ float2 advance(int species, float2 s, float dt, int steps)
{
    float x = s.x, v = s.y;
    if (species == 0) {
        for (int t = 0; t < steps; ++t) { v -= dt * (x + 0.1f * v); x += dt * v; }
    } else if (species == 1) {
        for (int t = 0; t < steps; ++t) { v -= dt * (x + x * x * x); x += dt * v; }
    } else if (species == 2) {
        for (int t = 0; t < steps; ++t) { v += dt * ((1.0f - x * x) * v - x); x += dt * v; }
    } else {
        for (int t = 0; t < steps; ++t) { v -= dt * (x + v * fabsf(v)); x += dt * v; }
    }
    return make_float2(x, v);
}

__global__ void integrate_v1(const float2* in, float2* out, float dt, int steps, int n)
{
    int t = threadIdx.x;
    int i = blockIdx.x * 128 + (t & 31) * 4 + (t >> 5);
    if (i < n) out[i] = advance(i & 3, in[i], dt, steps);
}

__global__ void integrate_v2(const float2* in, float2* out, float dt, int steps, int n)
{
    int t = threadIdx.x;
    int i = blockIdx.x * 128 + t;
    if (i < n) out[i] = advance(i & 3, in[i], dt, steps);
}
