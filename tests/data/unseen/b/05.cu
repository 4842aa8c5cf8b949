#if MODE == 1
typedef double real;
#else
typedef float real;
#endif

__global__ void orbit(const float4* start, float4* end, float step, int steps, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float4 s = start[i];
    real x = s.x, y = s.y, vx = s.z, vy = s.w, dt = step;
#pragma unroll 16
    for (int t = 0; t < steps; ++t) {
        vx -= dt * (x + 2 * x * y);
        vy -= dt * (y + x * x - y * y);
        x += dt * vx;
        y += dt * vy;
    }
    end[i] = make_float4(x, y, vx, vy);
}
