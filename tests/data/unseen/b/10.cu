__global__ void gravity_v1(const float4* probes, const float4* stars, float4* accel, int count)
{
    __shared__ float4 tile[256];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float4 p = probes[i];
    float ax = 0.0f, ay = 0.0f, az = 0.0f;
    for (int base = 0; base < count; base += 256) {
        tile[threadIdx.x] = stars[base + threadIdx.x];
        __syncthreads();
#pragma unroll 4
        for (int j = 0; j < 256; ++j) {
            float4 q = tile[j];
            float dx = q.x - p.x, dy = q.y - p.y, dz = q.z - p.z;
            float r2 = dx * dx + dy * dy + dz * dz + 0.01f;
            float inv = rsqrtf(r2);
            float f = q.w * inv * inv * inv;
            ax += f * dx; ay += f * dy; az += f * dz;
        }
        __syncthreads();
    }
    accel[i] = make_float4(ax, ay, az, 0.0f);
}

__global__ void gravity_v2(const float4* probes, const float4* stars, float4* accel, int count)
{
    __shared__ float4 tile[256];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float4 p = probes[i];
    float ax = 0.0f, ay = 0.0f, az = 0.0f;
    for (int base = 0; base < count; base += 256) {
        tile[threadIdx.x] = stars[base + threadIdx.x];
        __syncthreads();
#pragma unroll 4
        for (int j = 0; j < 256; ++j) {
            float4 q = tile[j];
            float dx = q.x - p.x, dy = q.y - p.y, dz = q.z - p.z;
            float r2 = dx * dx + dy * dy + dz * dz + 0.01f;
            float f = q.w * powf(r2, -1.5f);
            ax += f * dx; ay += f * dy; az += f * dz;
        }
        __syncthreads();
    }
    accel[i] = make_float4(ax, ay, az, 0.0f);
}
