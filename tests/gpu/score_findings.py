#!/usr/bin/env python3
"""Scores the findings on pairs of kernels with known causes, on this machine's GPU.

Each folder holds NN.toml for each pair, and truth.tsv: the pair, its slower variant, the true finding, and why.
A pair is a hit when the true finding is the first that explains the gap; outputs-differ and bad-values explain none.
"""

import argparse
import csv
import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
QUALIFIERS = {"outputs-differ", "bad-values"}


def score_folder(cli, folder, flags):
    with (folder / "truth.tsv").open() as truths:
        rows = [row for row in csv.reader(truths, delimiter="\t") if row[0].isdigit()]
    for pair, _, truth, *_ in rows:
        command = [cli, "run", folder / f"{pair}.toml", "--json", "-", *flags]
        result = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        found = [finding["id"] for finding in result["findings"]]
        hit = [each for each in found if each not in QUALIFIERS][:1] == [truth]
        print(f"{'ok  ' if hit else 'MISS'} {folder.name}/{pair} {truth}: {', '.join(found)}", flush=True)
        yield hit


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="by default those in tests/data/unseen")
    parser.add_argument("--cli", default=ROOT / "build/bin/warpmeter-cli")
    parser.add_argument("--no-counters", action="store_true")
    options = parser.parse_args()
    folders = options.folders or sorted((ROOT / "tests/data/unseen").iterdir())
    flags = ["--no-counters"] if options.no_counters else []
    hits = [hit for folder in folders for hit in score_folder(options.cli, folder, flags)]
    print(f"{hits.count(True)} of {len(hits)}")
    return 0 if hits.count(True) >= 0.9 * len(hits) else 1


if __name__ == "__main__":
    sys.exit(main())
