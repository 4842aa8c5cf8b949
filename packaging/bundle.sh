#!/usr/bin/env bash
# Copies programs from build/bin, stripped, into FOLDER/bin, and the libraries that they need into FOLDER/lib, so that
# the folder runs on another Linux machine. CUDA is not copied: it is found there.
#
#   packaging/bundle.sh FOLDER [PROGRAM...]     by default the command line and the worker
set -euo pipefail

[[ $# -ge 1 ]] || { echo "usage: $0 FOLDER [PROGRAM...]" >&2; exit 2; }
root=$(cd "$(dirname "$0")/.." && pwd)
folder=$1
shift
[[ $# -gt 0 ]] || set -- warpmeter-cli warpmeter-worker
[[ " $* " != *" warpmeter-worker "* ]] || set -- "$@" libwarpmeter-capture.so
mkdir -p "$folder/bin" "$folder/lib"

# The C and C++ runtimes belong to the other machine, whose GPU driver is built against them.
copy_libraries() {
  ldd "$1" | awk '$3 ~ /^\// && $1 !~ /^lib(c|m|dl|pthread|rt|resolv|stdc\+\+|gcc_s)\.so/ { print $3 }' |
    while read -r library; do cp --update --dereference "$library" "$folder/lib/"; done
}

for program in "$@"; do
  strip -o "$folder/bin/$program" "$root/build/bin/$program"
  copy_libraries "$root/build/bin/$program"
done

# A Qt program also gets what it needs to draw without a display: the offscreen plugin and the fonts.
if [[ -e $folder/lib/libQt6Gui.so.6 ]]; then
  plugin=$(qtpaths6 --plugin-dir 2>/dev/null || /usr/lib/qt6/bin/qtpaths --plugin-dir)/platforms/libqoffscreen.so
  install -D "$plugin" "$folder/bin/platforms/libqoffscreen.so"
  copy_libraries "$plugin"
  mkdir -p "$folder/fonts"
  for font in Inter Inter:semibold Inter:bold "JetBrains Mono" "DejaVu Sans Mono"; do cp "$(fc-match -f '%{file}' "$font")" "$folder/fonts/"; done
  echo '<fontconfig><dir prefix="relative">fonts</dir><cachedir prefix="xdg">fontconfig</cachedir></fontconfig>' >"$folder/fonts.conf"
fi
