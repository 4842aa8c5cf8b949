#!/usr/bin/env python3
"""Tunes one GEMM with Warpmeter and with Kernel Tuner, on this machine's GPU, with empty caches and checked outputs."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]
EXPERIMENT = ROOT / "tests/data/tuning/gemm.toml"
PARAMS = tomllib.loads(EXPERIMENT.read_text())["params"]
AXES = {name: values for name, values in PARAMS.items() if isinstance(values, list)}


def peer_search():
    """Runs in a process of its own, and prints the winner and the seconds that the search itself took."""
    import numpy as np
    from kernel_tuner import tune_kernel

    n = PARAMS["n"]
    a, b = np.random.default_rng(1).uniform(-1, 1, (2, n, n)).astype(np.float32)
    answer = [None, None, a @ b, None]
    start = time.perf_counter()
    results, _ = tune_kernel(
        "gemm",
        EXPERIMENT.with_suffix(".cu").read_text(),
        (n, n),
        [a, b, np.zeros_like(a), np.int32(n)],
        AXES | {"block_size_x": [16, 32, 64, 128, 256, 512, 1024]},
        grid_div_x=["BN"],
        grid_div_y=["BM"],
        restrictions=["block_size_x * TM * TN == BM * BN"],
        answer=answer,
        atol=1e-2,
        lang="cupy",
        quiet=True,
    )
    seconds = time.perf_counter() - start
    best = min(results, key=lambda each: each["time"])
    print(json.dumps({"tried": len(results), "seconds": seconds, "values": {name: best[name] for name in AXES}}))


def resident_mb():
    pages = 0
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            name, _, fields = path.read_text().rpartition(")")
        except OSError:
            continue
        pages += int(fields.split()[21]) if "(warpmeter" in name else 0
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def cold(command):
    """The JSON that it prints, its seconds, and the most memory that Warpmeter's processes held together."""
    with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryFile() as output:
        caches = {"XDG_CACHE_HOME": cache, "CUPY_CACHE_DIR": cache, "CUDA_CACHE_PATH": cache}
        start = time.perf_counter()
        child = subprocess.Popen(command, stdout=output, env=os.environ | caches)
        most = 0
        while child.poll() is None:
            most = max(most, resident_mb())
            time.sleep(0.02)
        seconds = time.perf_counter() - start
        if child.returncode != 0:
            sys.exit(f"{command} failed")
        output.seek(0)
        return json.load(output), seconds, most


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", default=ROOT / "build/bin/warpmeter-cli")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--peer", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.peer:
        peer_search()
        return
    tune = [arguments.cli, "tune", EXPERIMENT, "--json", "-"]
    peer, peer_seconds, _ = cold([sys.executable, __file__, "--peer"])
    print(f"Kernel Tuner: {peer['tried']} in {peer_seconds:.2f} s, of which the search is {peer['seconds']:.2f} s")
    runs = [cold([*tune, "--brief"]) for _ in range(arguments.repeats)]
    seconds = statistics.median(run[1] for run in runs)
    print(f"Warpmeter: {runs[0][0]['tune']['tried']} in {seconds:.2f} s and {runs[0][2]:.0f} MB", end="")
    print(f", {peer_seconds / seconds:.2f} times sooner, or {peer['seconds'] / seconds:.2f} than the search alone")
    print(f"With the explanation: {cold(tune)[1]:.2f} s")

    sweep = cold([arguments.cli, "run", EXPERIMENT, "--no-counters", "--json", "-"])[0]["variants"][0]["points"]
    times = {tuple(each["params"][name] for name in AXES): each["time_ns"]["median"] for each in sweep}
    winners = [("Kernel Tuner", peer)] + [("Warpmeter", run[0]["tune"]["best"][0]) for run in runs]
    for name, winner in winners:
        loss = times[tuple(int(winner["values"][axis]) for axis in AXES)] / min(times.values())
        print(f"{name}'s winner takes {loss:.3f} times the best of a full sweep")

    wide, wide_seconds, wide_mb = cold([*tune, "--brief", "--sweep", "PAD=0..4:1", "--sweep", "UNROLL=2,16"])
    print(
        f"{wide['tune']['tried']}: {wide_seconds / seconds:.1f} times the time, {wide_mb / runs[0][2]:.1f} the memory"
    )


if __name__ == "__main__":
    main()
