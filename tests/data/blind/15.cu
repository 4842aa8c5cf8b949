__global__ void ka(const float* __restrict__ in, const float* __restrict__ wt, float* __restrict__ out, int w, int ch) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int lw = 31 - __clz(w), lc = 31 - __clz(ch);
    int c = i & (ch - 1), x = (i >> lc) & (w - 1), y = i >> (lw + lc);
    float s = 0.f;
#pragma unroll
    for (int r = 0; r < 3; ++r)
#pragma unroll
        for (int q = 0; q < 3; ++q) s += wt[(r * 3 + q) * ch + c] * in[((y + r) * (w + 2) + x + q) * ch + c];
    out[(y * w + x) * ch + c] = fminf(fmaxf(s, 0.f), 6.f);
}
__global__ void kb(const float* __restrict__ in, const float* __restrict__ wt, float* __restrict__ out, int w, int ch) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int x = i % w, c = i / w % ch, y = i / (w * ch);
    float s = 0.f;
#pragma unroll
    for (int r = 0; r < 3; ++r)
#pragma unroll
        for (int q = 0; q < 3; ++q) s += wt[(r * 3 + q) * ch + c] * in[((y + r) * (w + 2) + x + q) * ch + c];
    out[(y * w + x) * ch + c] = fminf(fmaxf(s, 0.f), 6.f);
}
