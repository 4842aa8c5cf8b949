"""One softmax in four ways, each in an NVTX range. The last forgets the end of each row."""

import torch
import triton
import triton.language as tl


@triton.jit
def row_softmax(source, target, width, used, BLOCK: tl.constexpr):
    columns = tl.arange(0, BLOCK)
    at = tl.program_id(0) * width + columns
    row = tl.load(source + at, mask=columns < used, other=-float("inf"))
    powers = tl.exp(row - tl.max(row, 0))
    tl.store(target + at, powers / tl.sum(powers, 0), mask=columns < width)


def eager(x):
    powers = torch.exp(x - x.amax(1, keepdim=True))
    return powers / powers.sum(1, keepdim=True)


def mine(x, used):
    y = torch.empty_like(x)
    row_softmax[(len(x),)](x, y, x.shape[1], used, BLOCK=4096, num_warps=8)
    return y


data = torch.randn(4096, 4096, device="cuda")
ways = {
    "eager": eager,
    "torch.compile": torch.compile(eager),
    "triton": lambda x: mine(x, 4096),
    "triton, short": lambda x: mine(x, 3968),
}
for name, way in ways.items():
    for _ in range(5):
        with torch.cuda.nvtx.range(name):
            result = way(data)
    print(name, torch.allclose(result, torch.softmax(data, 1)))
