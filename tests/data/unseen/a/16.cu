__global__ void lorenz_v1(const float4* start, float4* end, int steps, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float4 p = start[i];
    for (int t = 0; t < steps; ++t) {
        float dx = 10.0f * (p.y - p.x);
        float dy = p.x * (28.0f - p.z) - p.y;
        float dz = p.x * p.y - 2.6667f * p.z;
        p.x += 0.001f * dx;
        p.y += 0.001f * dy;
        p.z += 0.001f * dz;
    }
    end[i] = p;
}

__global__ void lorenz_v2(const float4* start, float4* end, int steps, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float4 p = start[i];
    for (int t = 0; t < steps; ++t) {
        float dx = 10.0 * (p.y - p.x);
        float dy = p.x * (28.0 - p.z) - p.y;
        float dz = p.x * p.y - 2.6667 * p.z;
        p.x += 0.001 * dx;
        p.y += 0.001 * dy;
        p.z += 0.001 * dz;
    }
    end[i] = p;
}
