#!/usr/bin/env python3
"""Holds the launches that Warpmeter captures against Nsight Compute on the program itself, on this machine's GPU.

Each source runs as it is, and again under another name without its comments. For one with a main(), each variant's
instruction counts must equal ncu's for that launch, or for a joined variant their sum over launches in a row. So
must those of a --command, which is run as it is.
"""

import argparse
import csv
import json
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

METRICS = ("smsp__inst_executed.sum", "smsp__thread_inst_executed.sum")
POLLING_TOLERANCE = 0.005
ROOT = Path(__file__).parents[2]


def without_comments(text):
    return re.sub(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', lambda found: found[1] or "", text, flags=re.DOTALL)


def built(source, folder):
    subprocess.run(["nvcc", "-w", "-arch=native", source, "-lcublas", "-o", folder / "program"], check=True)
    return [folder / "program"]


def ncu_launches(command, folder):
    """The symbol and the two counts of each launch, in order."""
    log = folder / "ncu.csv"
    ncu = ["ncu", "--clock-control", "none", "--metrics", ",".join(METRICS), "--csv", "--page", "raw"]
    ncu += ["--print-units", "base", "--print-kernel-base", "mangled", "--log-file", log]
    subprocess.run([*ncu, *command], check=True, stdout=subprocess.DEVNULL)
    rows = list(csv.DictReader(line for line in log.read_text().splitlines() if line.startswith('"')))
    return [(row["Kernel Name"], *(int(row[name].replace(",", "")) for name in METRICS)) for row in rows[1:]]


def counts_in_program(variant, launches):
    length = max(1, len(variant["launches"]))
    runs = (launches[start : start + length] for start in range(len(launches) - length + 1))
    own = (run for run in runs if any(launch[0] == variant["code"]["symbol"] for launch in run))
    return {tuple(sum(launch[i] for launch in run) for i in (1, 2)) for run in own}


def polls(variant):
    """A kernel that polls a barrier in memory goes round that loop a different number of times in each run."""
    listing = variant["code"]["instructions"]
    return any(each["opcode"] == "SYNCS" and "TRYWAIT" in each.get("modifiers", "") for each in listing)


def matches(counts, expected, tolerance):
    return any(all(abs(a - b) <= tolerance * b for a, b in zip(counts, each, strict=True)) for each in expected)


def check_run(cli, arguments, launches, keep):
    source = Path(arguments[-1])
    run = subprocess.run([cli, "run", "--json", "-", *arguments], capture_output=True, text=True, check=False)
    if run.returncode != 0:
        print(f"  FAIL {source.name} exits with {run.returncode}: {run.stderr}")
        yield False
        return
    if keep:
        (keep / f"{source.stem}.json").write_text(run.stdout)
    for variant in json.loads(run.stdout)["variants"]:
        point = variant["points"][0]
        counts = (point["warp_instructions"], point["thread_instructions"])
        expected = {counts} if launches is None else counts_in_program(variant, launches)
        agrees = point["time_ns"] is not None and (
            counts in expected or (polls(variant) and matches(counts, expected, POLLING_TOLERANCE))
        )
        reference = "no main()" if launches is None else f"ncu {sorted(expected)}"
        print(f"  {'ok  ' if agrees else 'FAIL'} {source.name}: {variant['name']} {counts}, {reference}", flush=True)
        yield agrees


def check_case(cli, source, keep):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        text = without_comments(source.read_text())
        (folder / "über kernel.cu").write_text(text)
        launches = ncu_launches(built(source, folder), folder) if re.search(r"\bint\s+main\s*\(", text) else None
        yield from check_run(cli, [source], launches, keep)
        yield from check_run(cli, [folder / "über kernel.cu"], launches, None)


def check_command(cli, command, keep):
    with tempfile.TemporaryDirectory() as name:
        launches = ncu_launches(command, Path(name))
    yield from check_run(cli, ["--", *command], launches, keep)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", type=Path, help="by default those in tests/data/cases")
    parser.add_argument("--command", action="append", default=[], type=shlex.split, help="a program, in their place")
    parser.add_argument("--cli", default=ROOT / "build/bin/warpmeter-cli")
    parser.add_argument("--keep", type=Path, help="a folder for the results")
    options = parser.parse_args()
    sources = options.sources or ([] if options.command else sorted((ROOT / "tests/data/cases").glob("*.cu")))
    outcomes = [agrees for source in sources for agrees in check_case(options.cli, source, options.keep)]
    outcomes += [agrees for command in options.command for agrees in check_command(options.cli, command, options.keep)]
    print(f"{outcomes.count(True)} passed, {outcomes.count(False)} failed")
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
