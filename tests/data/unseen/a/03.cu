__global__ void balance_v1(const float* principal, const float* rate, float* owed, float payment, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float b = principal[i], growth = 1.0f + rate[i];
#pragma unroll 1
    for (int month = 0; month < 360; ++month) b = b * growth - payment;
    owed[i] = b;
}

__global__ void balance_v2(const float* principal, const float* rate, float* owed, float payment, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float b = principal[i], growth = 1.0f + rate[i];
#pragma unroll
    for (int month = 0; month < 360; ++month) b = b * growth - payment;
    owed[i] = b;
}
