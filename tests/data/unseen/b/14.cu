__global__ void project_v1(const short4* volume, int4* image, int slices, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int4 m = make_int4(0, 0, 0, 0);
#pragma unroll 8
    for (int z = 0; z < slices; ++z) {
        short4 v = volume[z * n + i];
        m.x = max(m.x, (int)v.x);
        m.y = max(m.y, (int)v.y);
        m.z = max(m.z, (int)v.z);
        m.w = max(m.w, (int)v.w);
    }
    image[i] = m;
}

__global__ void project_v2(const int4* volume, int4* image, int slices, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int4 m = make_int4(0, 0, 0, 0);
#pragma unroll 8
    for (int z = 0; z < slices; ++z) {
        int4 v = volume[z * n + i];
        m.x = max(m.x, (int)v.x);
        m.y = max(m.y, (int)v.y);
        m.z = max(m.z, (int)v.z);
        m.w = max(m.w, (int)v.w);
    }
    image[i] = m;
}
