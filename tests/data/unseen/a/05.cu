__global__ void summary_v1(const float4* signal, float4* partial, int n)
{
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    int stride = gridDim.x * blockDim.x;
    float lo = 1e30f, hi = -1e30f, sum = 0.0f;
    for (int i = first; i < n; i += stride) {
        float4 v = signal[i];
        lo = fminf(lo, fminf(fminf(v.x, v.y), fminf(v.z, v.w)));
    }
    for (int i = first; i < n; i += stride) {
        float4 v = signal[i];
        hi = fmaxf(hi, fmaxf(fmaxf(v.x, v.y), fmaxf(v.z, v.w)));
    }
    for (int i = first; i < n; i += stride) {
        float4 v = signal[i];
        sum += (v.x + v.y) + (v.z + v.w);
    }
    partial[first] = make_float4(lo, hi, sum, 0.0f);
}

__global__ void summary_v2(const float4* signal, float4* partial, int n)
{
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    int stride = gridDim.x * blockDim.x;
    float lo = 1e30f, hi = -1e30f, sum = 0.0f;
    for (int i = first; i < n; i += stride) {
        float4 v = signal[i];
        lo = fminf(lo, fminf(fminf(v.x, v.y), fminf(v.z, v.w)));
        hi = fmaxf(hi, fmaxf(fmaxf(v.x, v.y), fmaxf(v.z, v.w)));
        sum += (v.x + v.y) + (v.z + v.w);
    }
    partial[first] = make_float4(lo, hi, sum, 0.0f);
}
