__global__ void __launch_bounds__(1024) ka(int* __restrict__ out, float stepx, float stepy, int rows, int limit) {
    for (int r = 0; r < rows; ++r) {
        int y = r * gridDim.x + blockIdx.x;
        for (int c = threadIdx.x; c < 2048; c += 1024) {
            int x = (c + r * 160) & 2047, k = 0;
            float cr = fmaf((float)x, stepx, -2.f), ci = fmaf((float)y, stepy, -1.5f), a = 0.f, b = 0.f;
            while (k < limit && fmaf(a, a, __fmul_rn(b, b)) < 4.f) {
                float next = fmaf(a, a, fmaf(-b, b, cr));
                b = fmaf(a + a, b, ci);
                a = next;
                ++k;
            }
            out[y * 2048 + x] = k;
        }
    }
}
__global__ void __launch_bounds__(1024) kb(int* __restrict__ out, float stepx, float stepy, int rows, int limit) {
    for (int r = 0; r < rows; ++r) {
        int y = blockIdx.x * rows + r;
        for (int c = threadIdx.x; c < 2048; c += 1024) {
            int x = (c + r * 160) & 2047, k = 0;
            float cr = fmaf((float)x, stepx, -2.f), ci = fmaf((float)y, stepy, -1.5f), a = 0.f, b = 0.f;
            while (k < limit && fmaf(a, a, __fmul_rn(b, b)) < 4.f) {
                float next = fmaf(a, a, fmaf(-b, b, cr));
                b = fmaf(a + a, b, ci);
                a = next;
                ++k;
            }
            out[y * 2048 + x] = k;
        }
    }
}
