#!/usr/bin/env bash
# install_test.sh BUILD engine|manuals|packages installs a finished build into a temporary folder, and uses it there.
set -euo pipefail
trap 'echo "Line $LINENO failed: $BASH_COMMAND" >&2' ERR
set -E

source_folder=$(realpath "$(dirname "$0")/../..")
build=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# says TEXT COMMAND... passes if the command prints the text, whatever its status.
says() {
  local output
  output=$("${@:2}" 2>&1) || true
  [[ $output == *"$1"* ]] || { echo "${*:2} did not say '$1', but: $output" >&2; return 1; }
}

installed() {
  command -v "$1" >/dev/null || { echo "$1 is not installed, so its check is left out." >&2; return 1; }
}

# Runs a command with an empty folder over the source and the build, where this system allows that.
away() {
  if unshare -rm true 2>/dev/null; then
    # shellcheck disable=SC2016
    unshare -rm sh -c 'mount -t tmpfs none "$1" && mount -t tmpfs none "$2" && shift 2 && exec "$@"' sh \
      "$build" "$source_folder" "$@"
  else
    "$@"
  fi
}

engine() {
  cmake --install "$build" --prefix first >/dev/null
  mv first prefix
  away cmake -S prefix/share/doc/warpmeter/example -B example -G Ninja "-DCMAKE_PREFIX_PATH=$work/prefix" >/dev/null
  away cmake --build example
  local headline
  headline=$(away env "PATH=$work/prefix/bin:$PATH" WARPMETER_CUDA=/nowhere example/headlines three-loops 2>errors)
  [[ -n $headline ]]
  says "This is a recording" cat errors
  says "${headline:0:30}" prefix/bin/warpmeter-cli show three-loops
}

# offers WORD... prints what Bash would offer for the last word.
offers() {
  COMP_WORDS=("$@")
  COMP_CWORD=$(($# - 1))
  "_${1//-/_}" "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
  echo "${COMPREPLY[*]}"
}

covers_help() {
  local page flags flag
  page=$(zcat "prefix/share/man/man1/$1.1.gz" | sed 's/\\-/-/g')
  flags=$("prefix/bin/$1" "${@:2}" --help | grep '^  -' | cut -d' ' -f3 | grep -oE -- '--?[A-Za-z][a-z-]*')
  for flag in $flags; do
    grep -qE -- "(&|, )$flag(,|\\\\)" <<<"$page"
    [[ " $(offers "$@" -) " == *" $flag "* ]]
  done
}

manuals() {
  cmake --install "$build" --prefix prefix >/dev/null
  local file command
  for file in prefix/share/bash-completion/completions/*; do
    # shellcheck source=/dev/null
    source "$file"
  done
  covers_help warpmeter
  for command in $(offers warpmeter-cli ""); do covers_help warpmeter-cli "$command"; done
  touch three.cu
  [[ $(offers warpmeter-cli ins) == inspect ]]
  [[ $(offers warpmeter-cli run thr) == "three-loops three.cu" ]]
  [[ $(offers warpmeter-cli run x --timer "") == "activity gated-events events" ]]
  [[ $(offers warpmeter --theme d) == dark ]]
  if installed desktop-file-validate; then desktop-file-validate prefix/share/applications/*; fi
  # Newer versions ask for a home page, which the project lacks. Older ones refuse the override.
  if installed appstreamcli; then
    appstreamcli validate --no-net prefix/share/metainfo/* ||
      appstreamcli validate --no-net --override url-homepage-missing=info prefix/share/metainfo/*
  fi
}

works() {
  says Recorded away "$1/bin/warpmeter-cli" show three-loops
  says "Not found, so there is no SASS" away env WARPMETER_CUDA=/nowhere "$1/bin/warpmeter-cli" doctor
  # Its CUDA may be inside the source folder.
  says FFMA "$1/bin/warpmeter-cli" inspect float-vs-int
  [[ -z $(find "$1" -name 'libcu*' -o -name 'libnv*') ]]
  [[ -e $1/bin/warpmeter ]] || return 0
  away env WARPMETER_CUDA=/nowhere "$1/bin/warpmeter" --export figure.svg three-loops
  grep -q '<text' figure.svg
  rm figure.svg
}

# All but the C and C++ runtimes must come from the folder itself.
stands_alone() {
  local file
  for file in "$1"/bin/warpmeter* "$1/lib/warpmeter/libwarpmeter-capture.so"; do
    ldd "$file" | awk -v own="=> $1/" '/=>/ && !index($0, own) && !/lib(c|m|stdc\+\+|gcc_s)\.so/ { print; exit 1 }'
  done
  [[ -s $1/share/doc/warpmeter/licenses/SOURCES ]]
}

packages() {
  cmake --build "$build" --target packages >/dev/null
  local archive folder
  for archive in "$build"/packages/warpmeter-{cli-,}[0-9]*.tar.xz; do
    folder=$(mktemp -d "$work/moved here.XXX")
    tar -xf "$archive" -C "$folder" --strip-components=1
    stands_alone "$folder"
    works "$folder"
  done
  local debs=("$build"/packages/*.deb)
  says libqt6widgets6 dpkg-deb -f "${debs[-1]}" Depends
  dpkg-deb -x "${debs[-1]}" deb
  [[ $(ls deb/usr/lib/warpmeter) == libwarpmeter-capture.so ]]
  works "$work/deb/usr"
}

case $2 in
  engine) engine ;;
  manuals) manuals ;;
  packages) packages ;;
  *) exit 2 ;;
esac
