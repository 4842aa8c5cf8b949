#!/usr/bin/env bash
# Copies programs from build/bin, stripped, into FOLDER/bin, and adds what they need to run on another Linux machine.
# Unlike the packages, it can take the tests.
#
#   packaging/bundle.sh FOLDER [PROGRAM...]     by default the command line and the worker
set -euo pipefail

[[ $# -ge 1 ]] || { echo "usage: $0 FOLDER [PROGRAM...]" >&2; exit 2; }
root=$(cd "$(dirname "$0")/.." && pwd)
folder=$1
shift
[[ $# -gt 0 ]] || set -- warpmeter-cli warpmeter-worker
[[ " $* " != *" warpmeter-worker "* ]] || set -- "$@" libwarpmeter-capture.so
mkdir -p "$folder/bin"

for program in "$@"; do strip -o "$folder/bin/$program" "$root/build/bin/$program"; done
"$root/packaging/add_libraries.sh" "$folder"

# For the tests' FONTCONFIG_FILE.
fonts=$folder/share/warpmeter/fonts.conf
[[ ! -e $fonts ]] || sed 's#>fonts<#>share/warpmeter/fonts<#' "$fonts" >"$folder/fonts.conf"
