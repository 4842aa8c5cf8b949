__global__ void calls(const float* spot, const float* strike, const float* years, float* call, float r, float vol, int n)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        float s = spot[i], k = strike[i], t = years[i];
        float spread = vol * sqrtf(t);
        float d1 = (logf(s / k) + (r + 0.5f * vol * vol) * t) / spread;
        call[i] = s * normcdff(d1) - k * expf(-r * t) * normcdff(d1 - spread);
    }
}
