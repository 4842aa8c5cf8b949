__global__ void heat_v1(const float* u, float* next, float alpha, int n)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < 1 || col < 1 || row >= n - 1 || col >= n - 1) return;
    int c = row * n + col;
    next[c] = u[c] + alpha * (u[c - 1] + u[c + 1] + u[c - n] + u[c + n] - 4.0 * u[c]);
}

__global__ void heat_v2(const float* u, float* next, float alpha, int n)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    int col = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < 1 || col < 1 || row >= n - 1 || col >= n - 1) return;
    int c = row * n + col;
    next[c] = u[c] + alpha * (u[c - 1] + u[c + 1] + u[c - n] + u[c + n] - 4.0 * u[c]);
}
