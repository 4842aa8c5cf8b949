#!/usr/bin/env python3
"""Times Warpmeter on whole programs, beside what a user would run without it, on this machine's GPU."""

import argparse
import os
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
PROGRAMS = ROOT / "tests/data/programs"

# The second kernel's launch is saved when all but a page of its 4 GiB has been saved before.
LARGE = r"""
#include <chrono>
#include <cstdio>
#include <vector>
__global__ void fill(unsigned* v, size_t n) {
  for (size_t i = blockIdx.x * 256 + threadIdx.x; i < n; i += 1 << 20) v[i] = i % 1000;
}
__global__ void first(unsigned* v) { v[threadIdx.x] += 1; }
__global__ void second(unsigned* v) { v[threadIdx.x] *= 3; }
template <class Work> void report(const char* name, Work work) {
  cudaDeviceSynchronize();
  const auto start = std::chrono::steady_clock::now();
  work();
  cudaDeviceSynchronize();
  printf("%s %f\n", name, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}
int main() {
  const size_t n = 1 << 30;
  unsigned* v;
  cudaMalloc(&v, 4 * n);
  fill<<<4096, 256>>>(v, n);
  first<<<1, 256>>>(v);
  report("launch", [&] { second<<<1, 256>>>(v); });
  std::vector<unsigned> host(n);
  report("copy", [&] { cudaMemcpy(host.data(), v, 4 * n, cudaMemcpyDeviceToHost); });
}
"""


def output_of(command):
    start = time.perf_counter()
    done = subprocess.run(command, check=True, capture_output=True, text=True)
    return done.stdout, time.perf_counter() - start


def seconds(command, repeats):
    return statistics.median(output_of(command)[1] for _ in range(repeats))


def source(cli, folder, repeats):
    for path in (ROOT / "tests/data/cases/07-transpose-banks.cu", PROGRAMS / "sorted_dev.cu", PROGRAMS / "hgemm.cu"):
        alone = seconds(["nvcc", "-w", "-arch=native", "-lineinfo", path, "-lcublas", "-o", folder / "p"], repeats)
        alone += seconds([folder / "p"], repeats)
        ours = seconds([cli, "run", "--no-cuts", path], repeats)
        print(f"{path.name}: {ours:.2f} s, {ours - alone:.2f} s beyond nvcc and the program, {ours / alone:.2f} times")


def script(cli, folder, repeats):
    command = ["python3", PROGRAMS / "libraries.py"]
    output_of(command)  # Fills the compilers' caches.
    alone = seconds(command, repeats)
    ours = seconds([cli, "run", "--no-cuts", "--", *command], repeats) - alone
    ncu = seconds(["ncu", "--clock-control", "none", "--set", "full", "-f", "-o", folder / "r", *command], repeats)
    print(f"libraries.py: {alone:.2f} s alone; Warpmeter adds {ours:.2f} s, ncu {ncu - alone:.2f} s", end="")
    print(f", a share of {ours / (ncu - alone):.2f}")


def saving(cli, folder, _):
    (folder / "large.cu").write_text(LARGE)
    text, _ = output_of([cli, "run", "--no-counters", "--no-cuts", folder / "large.cu"])
    launch, copy = (float(re.search(rf"^ *{name} ([\d.]+)$", text, re.MULTILINE)[1]) for name in ("launch", "copy"))
    print(f"saving 4 GiB: {launch:.3f} s, and one copy of it to the host {copy:.3f} s, {copy / launch:.1f} times")


def main():
    rows = {row.__name__: row for row in (source, script, saving)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"any of {', '.join(rows)}; by default all")
    parser.add_argument("--cli", default=ROOT / "build/bin/warpmeter-cli")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder
        output_of([options.cli, "run", "--no-cuts", "transpose"])  # Calibrates the GPU.
        for name in options.rows or rows:
            rows[name](options.cli, Path(folder), options.repeats)


if __name__ == "__main__":
    main()
