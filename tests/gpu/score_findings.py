#!/usr/bin/env python3
"""Scores the findings on pairs of kernels with known causes, on this machine's GPU.

Each folder holds PAIR.toml for each pair, and truth.tsv: the pair, its slower variant, the true findings (any one is
right, with | between them), and why. A pair is a hit when the first finding that explains its gap is a true one.
A measured share is held against that of the variant fix-ID in PAIR.check.toml, which mends that cost in the source.
Where there is no such file, the faster variant is the fix.
"""

import argparse
import csv
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
QUALIFIERS = {"outputs-differ", "bad-values"}


def result_of(options, toml, *flags):
    saved = options.results / f"{toml.parent.name}-{toml.stem}.json"
    command = ["show", saved] if saved.exists() else ["run", toml, *flags]
    text = subprocess.run([options.cli, *command, "--json", "-"], check=False, stdout=subprocess.PIPE).stdout
    if not saved.exists():
        saved.write_bytes(text)
    return json.loads(text)


def share_by_fix(options, toml, finding):
    check = toml.with_suffix(".check.toml")
    if not check.exists():
        return 1
    variants = result_of(options, check, "--no-counters", "--no-cuts")["variants"]
    times = {each["name"]: each["points"][0]["time_ns"]["median"] for each in variants if not each["error"]}
    if (fixed := times.get(f"fix-{finding['id']}")) is None:
        return None
    slow, fast = times[finding["variants"][0]], times[finding["against"]]
    return min(max((slow - fixed) / (slow - fast), 0), 1)


def score_pair(options, toml, truths):
    """Returns whether it is a hit, and by how many points its measured share is off."""
    findings = result_of(options, toml, *(["--no-counters"] if options.no_counters else []))["findings"]
    found = [each for each in findings if each["id"] not in QUALIFIERS and each["kind"] in ("misleads", "cause")]
    hit = bool(found) and found[0]["id"] in truths
    fixed = share_by_fix(options, toml, found[0]) if hit and found[0]["measured"] else None
    error = None if fixed is None else 100 * abs(found[0]["share_of_gap"] - fixed)
    names = ", ".join(each["id"] + " (measured)" * each["measured"] for each in found)
    off = "" if error is None else f"; {error:.0f} points from its fix"
    print(f"{'ok  ' if hit else 'MISS'} {toml.parent.name}/{toml.stem} {'|'.join(truths)}: {names}{off}", flush=True)
    return hit, error


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="such as tests/data/hard")
    parser.add_argument("--cli", default=ROOT / "build/bin/warpmeter-cli")
    parser.add_argument("--no-counters", action="store_true")
    parser.add_argument("--results", type=Path, help="keep the results here, and score those that are here already")
    options = parser.parse_args()
    scores = []
    with tempfile.TemporaryDirectory() as scratch:
        options.results = options.results or Path(scratch)
        for folder in options.folders:
            with (folder / "truth.tsv").open() as truths:
                rows = [row for row in csv.reader(truths, delimiter="\t") if row[0][0].isdigit()]
            scores += [score_pair(options, folder / f"{row[0]}.toml", row[2].split("|")) for row in rows]
    hits = sum(hit for hit, _ in scores)
    print(f"{hits} of {len(scores)}")
    if errors := [error for _, error in scores if error is not None]:
        median = statistics.median(errors)
        print(f"{len(errors)} shares are {median:.1f} points off in the median, and {max(errors):.0f} at worst")
    return 0 if hits >= 0.9 * len(scores) else 1


if __name__ == "__main__":
    sys.exit(main())
