__global__ void bell(const float4* partials, float* audio, int count, float dt, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float t = i * dt, sum = 0.0f;
    for (int k = 0; k < count; ++k) {
        float4 p = partials[k];
        sum += p.x * expf(-p.y * t) * sinf(6.2831853f * (p.z * t + p.w));
    }
    audio[i] = sum;
}
