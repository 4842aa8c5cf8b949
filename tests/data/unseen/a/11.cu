__global__ void fingerprint_v1(const unsigned* keys, unsigned* out, unsigned long long prime, int rounds, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    unsigned key = keys[i];
    unsigned h = key;
    for (int r = 0; r < rounds; ++r)
        h = ((unsigned long long)h * key + r) % 1000000007ull;
    out[i] = h;
}

__global__ void fingerprint_v2(const unsigned* keys, unsigned* out, unsigned long long prime, int rounds, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    unsigned key = keys[i];
    unsigned h = key;
    for (int r = 0; r < rounds; ++r)
        h = ((unsigned long long)h * key + r) % prime;
    out[i] = h;
}
