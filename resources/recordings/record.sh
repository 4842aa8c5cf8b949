#!/usr/bin/env bash
# Measures the named built-in experiments, or all, on this machine's GPU, and writes the results, as they are, to FOLDER.
# The next build compiles those in resources/recordings into the programs.
#
#   resources/recordings/record.sh [FOLDER [CLI [NAME...]]]
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
folder=${1:-$here}
cli=${2:-$here/../../build/bin/warpmeter-cli}
mkdir -p "$folder"
names=("${@:3}")
[[ ${#names[@]} -gt 0 ]] || mapfile -t names < <("$cli" list | cut -d' ' -f1)
for name in "${names[@]}"; do
  "$cli" run "$name" --json "$folder/$name.json"
done
