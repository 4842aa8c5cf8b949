#!/usr/bin/env python3
"""Holds every variant of some experiments against Nsight Compute, on this machine's GPU.

Warpmeter measures an experiment. Then ncu profiles a second Warpmeter run that has its own counters off, and so sees
the very same launches. Instruction counts must be equal, and times within 1% or 0.6 µs (3% where memory-bound).
"""

import argparse
import csv
import json
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

TIME = "gpu__time_duration.sum"
WARPS = "smsp__inst_executed.sum"
THREADS = "smsp__thread_inst_executed.sum"
QUESTIONS = ["three-loops", "conditional-atomic", "division-order", "slow-float", "float-vs-int"]
NCU_CACHE_CONTROL = {"cold": "all", "warm": "none"}


def warpmeter_result(cli, target, cache):
    command = [cli, "run", target, "--cache", cache, "--json", "-"]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def ncu_times(cli, target, cache):
    """The times of ncu's launches, by symbol, grid, block and instruction counts."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "ncu.csv"
        ncu = ["ncu", "--clock-control", "none", "--cache-control", NCU_CACHE_CONTROL[cache]]
        ncu += ["--metrics", f"{TIME},{WARPS},{THREADS}", "--csv", "--page", "raw", "--print-units", "base"]
        ncu += ["--print-kernel-base", "mangled", "--kernel-name", "regex:^(?!warpmeter_helper)", "--log-file", log]
        ncu += ["--target-processes", "all"]
        run = [cli, "run", target, "--cache", cache, "--no-counters", "--timer", "events"]
        subprocess.run(ncu + run, check=True, stdout=subprocess.DEVNULL)
        rows = list(csv.DictReader(line for line in log.read_text().splitlines() if line.startswith('"')))
    times = defaultdict(list)
    for row in rows[1:]:  # The first holds the units.
        time, warps, threads = (float(row[name].replace(",", "")) for name in (TIME, WARPS, THREADS))
        times[row["Kernel Name"], row["Grid Size"], row["Block Size"], warps, threads].append(time)
    return times


def memory_bound(point):
    """Whether warps spent most of their waiting on global or local memory."""
    stalls = {name: value for name, value in point["counters"].items() if name.startswith("stall_")}
    on_memory = stalls["stall_memory"] + stalls["stall_global_queue"]
    return on_memory > 0.8 * sum(stalls.values())


def check_point(variant, point, reference):
    """Returns whether the point agrees, and a line that says how well."""
    launch = (variant["code"]["symbol"], str(tuple(point["grid"])), str(tuple(point["block"])))
    counts = (point["warp_instructions"], point["thread_instructions"])
    if launch + counts not in reference:
        return False, f"counts {counts} are not among ncu's {[key[3:] for key in reference if key[:3] == launch]}"
    listed = tuple(sum(each[i] for each in point["executed"]["instructions"]) for i in (0, 1))
    if listed != counts:
        return False, f"the counts of the instructions sum to {listed}, not {counts}"
    ours, theirs = point["time_ns"]["median"], statistics.median(reference[launch + counts])
    allowed = max(600, theirs * (0.03 if memory_bound(point) else 0.01))
    gap = f"{(ours - theirs) / 1e3:+.2f} µs, {ours / theirs - 1:+.2%}"
    text = f"{ours / 1e3:10.2f} µs, ncu {theirs / 1e3:10.2f} µs ({gap})"
    return abs(ours - theirs) <= allowed, text


def check_target(cli, target, cache):
    result = warpmeter_result(cli, target, cache)
    reference = ncu_times(cli, target, cache)
    print(f"{target}, {cache} cache, {result['device']['name']}")
    for variant in result["variants"]:
        for point in variant["points"]:
            agrees, text = check_point(variant, point, reference)
            label = f"{variant['group']} / {variant['name']} {point['grid'][0]}×{point['block'][0]}"
            print(f"  {'ok  ' if agrees else 'FAIL'} {label:52} {text}", flush=True)
            yield agrees


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help="by default the five questions")
    parser.add_argument("--cli", default=Path(__file__).parents[2] / "build/bin/warpmeter-cli")
    parser.add_argument("--cache", choices=NCU_CACHE_CONTROL, default="cold")
    options = parser.parse_args()
    targets = options.targets or QUESTIONS
    outcomes = [agrees for target in targets for agrees in check_target(options.cli, target, options.cache)]
    print(f"{outcomes.count(True)} passed, {outcomes.count(False)} failed")
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
