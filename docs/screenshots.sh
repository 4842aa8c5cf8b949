#!/usr/bin/env bash
# Makes the manual's pictures from the recordings that are built into the programs, and renews the output that the
# tutorial quotes. It needs Xvfb, xdotool and ImageMagick, but no GPU and no display.
#
#   docs/screenshots.sh [BIN]      the folder of the programs, by default build/bin/
set -euo pipefail

folder=$(cd "$(dirname "$0")" && pwd)
warpmeter=${1:-$folder/../build/bin}/warpmeter
width=1280
height=720

for tool in "$warpmeter" Xvfb xdotool import convert; do
  command -v "$tool" >/dev/null || { echo "$tool is missing. See the top of $0." >&2; exit 1; }
done

scratch=$(mktemp -d)
started=()
finish() {
  for process in "${started[@]}"; do
    kill "$process" 2>/dev/null || true
    wait "$process" || true
  done
  rm -rf "$scratch"
}
trap finish EXIT

# The pictures must not depend on the user's settings, screen or GPU.
export XDG_CONFIG_HOME=$scratch/config XDG_DATA_HOME=$scratch/data QT_QPA_PLATFORM=xcb CUDA_VISIBLE_DEVICES=
unset QT_SCALE_FACTOR QT_SCREEN_SCALE_FACTORS

# keep NAME makes NAME.png from the raw picture. A palette takes a third of the bytes.
keep() {
  convert "$scratch/raw.png" -resize "${width}x>" +dither -colors 255 -strip "PNG8:$folder/$1.png"
  echo "$folder/$1.png"
}

# figure NAME ARGUMENT... exports a figure.
figure() {
  "$warpmeter" --export "$scratch/raw.png" "${@:2}"
  keep "$1"
}

# screenshot NAME KEYS presses the keys, and waits until the window has stopped changing.
screenshot() {
  local before now=
  xdotool key "$2"
  for _ in {1..20}; do
    sleep 1
    import -window root "$scratch/raw.png"
    before=$now
    now=$(convert "$scratch/raw.png" -format '%#' info:)
    [[ $now != "$before" ]] || break
  done
  keep "$1"
}

# Xvfb picks a free display, and writes its number once it is ready.
mkfifo "$scratch/display"
Xvfb -displayfd 3 -screen 0 "${width}x${height}x24" -dpi 96 3>"$scratch/display" 2>/dev/null &
started+=($!)
read -r display <"$scratch/display"
export DISPLAY=:$display

"$warpmeter" transpose &
started=($! "${started[@]}") # The window ends before its display.
# A search fails if one of Qt's short-lived windows goes away during it, so --sync would not do.
for _ in {1..30}; do
  sleep 1
  window=$(xdotool search --onlyvisible --name ' Warpmeter$' 2>/dev/null) && break
done
[[ -n $window ]] || { echo "The window did not open." >&2; exit 1; }
xdotool windowmove "$window" 0 0 windowsize "$window" "$width" "$height" windowfocus --sync "$window"
xdotool mousemove "$((width - 1))" "$((height - 1))"

screenshot window alt+1
screenshot waterfall alt+2
screenshot code alt+3
figure figure transpose
figure sectors transpose --chart sectors
figure banks transpose --chart banks --line 17

# The waterfall is the tutorial's one block of text.
"$warpmeter-cli" show transpose | sed -n '/From each variant to the next/,/^$/{/./p}' >"$scratch/waterfall.txt"
[[ -s $scratch/waterfall.txt ]]
fence='```'
sed -i -e "/^${fence}text$/r $scratch/waterfall.txt" -e "/^${fence}text$/,/^$fence$/{/^$fence/!d}" "$folder/tutorial.md"
