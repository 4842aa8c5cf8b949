#!/usr/bin/env bash
# Runs built-in experiments, with Warpmeter's own helper kernels, under compute-sanitizer. Needs a GPU.
#
#   tests/gpu/sanitize_builtins.sh CLI TOOL [NAME...]     TOOL is memcheck, racecheck, synccheck or initcheck
set -euo pipefail

[[ $# -ge 2 ]] || { echo "usage: $0 CLI TOOL [NAME...]" >&2; exit 2; }
cli=$1
tool=$2
shift 2
if (($# == 0)); then
  mapfile -t names < <("$cli" list | awk '/^[a-z]/ { print $1 }')
  set -- "${names[@]}"
fi

# The sanitizer slows a kernel a thousandfold, so the longest get less work.
declare -A smaller=(
  [gemm-ladder]="--set n=256"
  [instruction-table]="--set blocks=1 --set bytes=16777216"
  [local-memory]="--set n=16384"
  [matrix-multiply]="--set n=256"
  [memory-hierarchy]="--set hops=256 --set reads=8"
  [reduction]="--set n=262144"
  [slow-float]="--grid 2"
  [transpose]="--set n=512"
)

logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT
failed=0
for name in "$@"; do
  read -ra options <<<"${smaller[$name]:-}"
  # CUPTI cannot work beside the sanitizer, and a cut kernel may race or read what nobody wrote.
  if compute-sanitizer --tool "$tool" --target-processes all --error-exitcode 9 --log-file "$logs/$name" \
    "$cli" run "$name" --all --no-counters --no-cuts --timer events --timeout 300 "${options[@]}" >"$logs/$name.out" 2>&1; then
    echo "ok   $tool $name: $(tail -n 1 "$logs/$name")"
  else
    echo "FAIL $tool $name"
    head -n 30 "$logs/$name" "$logs/$name.out"
    failed=1
  fi
done
exit "$failed"
