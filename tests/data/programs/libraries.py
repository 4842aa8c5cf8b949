"""A dozen launches of the kinds that frameworks make, each in an NVTX range."""

import cupy
import torch
import triton
import triton.language as tl
from torch.nn import functional
from triton.tools.tensor_descriptor import TensorDescriptor


@triton.jit
def tiled_product(left, right, product, depth, TILE: tl.constexpr):
    row, column = tl.program_id(0) * TILE, tl.program_id(1) * TILE
    total = tl.zeros((TILE, TILE), tl.float32)
    for k in range(0, depth, TILE):
        total = tl.dot(left.load([row, k]), right.load([k, column]), total)
    product.store([row, column], total.to(tl.bfloat16))


x = torch.randn(2048, 1024, device="cuda")
a, b, c = (torch.randn(2048, 2048, device="cuda", dtype=torch.bfloat16) for _ in range(3))
heads = torch.randn(2, 8, 1024, 64, device="cuda", dtype=torch.float16)
images, filters = torch.randn(8, 32, 64, 64, device="cuda"), torch.randn(32, 32, 3, 3, device="cuda")
ones = cupy.ones(1 << 20, "f")
halve = cupy.RawKernel('extern "C" __global__ void halve(float* v) { v[blockIdx.x * 256 + threadIdx.x] /= 2; }', "halve")
tiles = [TensorDescriptor.from_tensor(each, [64, 64]) for each in (a, b, c)]
jobs = {
    "add": lambda: x + 1,
    "softmax": lambda: torch.softmax(x, 1),
    "layer norm": lambda: functional.layer_norm(x, [1024]),
    "sum": lambda: x.sum(),
    "cuBLAS bf16": lambda: a @ b,
    "tensor maps": lambda: tiled_product[(32, 32)](*tiles, 2048, TILE=64),
    "cuBLAS fp32": lambda: x @ x.T,
    "attention": lambda: functional.scaled_dot_product_attention(heads, heads, heads),
    "convolution": lambda: functional.conv2d(images, filters),
    "CuPy": lambda: halve((4096,), (256,), (ones,)),
}
for name, job in jobs.items():
    with torch.cuda.nvtx.range(name):
        job()
torch.cuda.synchronize()
