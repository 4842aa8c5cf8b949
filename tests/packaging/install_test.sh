#!/usr/bin/env bash
# install_test.sh BUILD engine|manuals|packages|server installs a finished build into a temporary folder, and uses it
# there. `server` takes the archive and the wheel that packaging/setup.sh package has left in BUILD/packages.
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

# example_works FOLDER builds the project there against the installed package, and runs it.
example_works() {
  rm -rf example
  away cmake -S "$1" -B example -G Ninja "-DCMAKE_PREFIX_PATH=$work/prefix" >/dev/null
  away cmake --build example
  local headline
  headline=$(away env "PATH=$work/prefix/bin:$PATH" WARPMETER_CUDA=/nowhere example/headlines three-loops 2>errors)
  [[ -n $headline ]]
  says "This is a recording" cat errors
  says "${headline:0:30}" prefix/bin/warpmeter-cli show three-loops
}

# Each installed header is documented and compiles alone, so none of them needs one that is left out.
headers_stand_alone() {
  local headers header
  mapfile -t headers < <(find prefix/include/warpmeter -type f -printf '%P\n')
  ((${#headers[@]} > 0 && ${#headers[@]} <= 40))
  mkdir alone
  for header in "${headers[@]}"; do
    grep -qF "\`$header\`" "$source_folder/docs/installing.md" || { echo "$header is not documented." >&2; return 1; }
    echo "#include <$header>" >"alone/${header//\//_}.cpp"
  done
  cat >alone/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(Alone LANGUAGES CXX)
find_package(Warpmeter REQUIRED)
file(GLOB sources *.cpp)
add_library(alone OBJECT ${sources})
target_link_libraries(alone PRIVATE Warpmeter::engine)
END
  away cmake -S alone -B alone/build -G Ninja "-DCMAKE_PREFIX_PATH=$work/prefix" >/dev/null
  away cmake --build alone/build
}

engine() {
  cmake --install "$build" --prefix first >/dev/null
  mv first prefix
  headers_stand_alone
  example_works prefix/share/doc/warpmeter/example
  cp -r "$source_folder/tests/data/released/example" released
  example_works released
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

# needs PREFIX FILE... prints the newest symbol version with that prefix that any of the files asks for.
needs() {
  objdump --private-headers "${@:2}" | sed -n "s/^ *0x.* $1_\([0-9.]*\)$/\1/p" | sort -V | tail -n 1
}

# Fills `binaries` with the programs and libraries in a folder, whatever their names.
find_binaries() {
  local file
  binaries=()
  while read -r file; do
    if cmp -s -n 4 "$file" <(printf '\177ELF'); then binaries+=("$file"); fi
  done < <(find "$1" -type f)
  [[ ${binaries[*]} == *warpmeter-worker* && ${binaries[*]} == *libwarpmeter-capture.so* ]]
}

needs_only_glibc_2_28() {
  local glibc headers
  find_binaries "$1"
  glibc=$(needs GLIBC "${binaries[@]}")
  [[ -n $glibc && $(printf '%s\n' "$glibc" 2.28 | sort -V | tail -n 1) == 2.28 ]]
  headers=$(objdump --private-headers "${binaries[@]}")
  awk '/RPATH|RUNPATH|GLIBC_[A-Z]|GLIBCXX_|CXXABI_/ || /NEEDED/ && !/ (lib(c|m|dl|pthread|rt)|ld-linux-x86-64)\.so/ {
    print; exit 1 }' <<<"$headers"
}

server() {
  local archives=("$build"/packages/warpmeter-cli-*.tar.xz) wheels=("$build"/packages/*-manylinux_2_28_x86_64.whl)
  local exported nvidia
  if [[ ! -e ${wheels[-1]} ]]; then
    echo "There is no wheel to test. Run packaging/setup.sh package --headless first."
    exit 77
  fi
  mkdir archive
  tar -xf "${archives[-1]}" -C archive --strip-components=1
  python3 -m zipfile -e "${wheels[-1]}" wheel
  needs_only_glibc_2_28 archive
  needs_only_glibc_2_28 wheel
  says "glibc $(needs GLIBC "${binaries[@]}") or later" cat archive/REQUIREMENTS
  [[ -s archive/share/doc/warpmeter/licenses/SOURCES ]]
  # Its own C++ runtime must not take the place of the captured program's.
  exported=$(nm -D --defined-only --format=just-symbols archive/lib/warpmeter/libwarpmeter-capture.so | xargs)
  [[ $exported == "InitializeInjection InitializeInjectionNvtx2" ]]

  # A portable program knows nothing of the CUDA that this build has fetched.
  WARPMETER_CUDA=$(sed -n 's/^WARPMETER_CUDA_ROOTS:STRING=//p' "$build/CMakeCache.txt" | tr ';' :) works "$work/archive"
  python3 -m venv venv
  venv/bin/pip install --quiet --disable-pip-version-check --no-index "${wheels[-1]}"
  says Recorded away venv/bin/warpmeter-cli show three-loops
  [[ -e venv/lib/warpmeter/libwarpmeter-capture.so ]]
  # A whole CUDA among the environment's wheels comes before the machine's own.
  nvidia=$(echo venv/lib/python3*/site-packages)/nvidia
  mkdir -p "$nvidia"/{cuda_nvrtc/lib,cuda_cupti/lib,cuda_nvcc/bin}
  touch "$nvidia"/{cuda_nvrtc/lib/libnvrtc{.so.12,-builtins.so.12.9},cuda_cupti/lib/libcupti.so.12,cuda_nvcc/bin/nvcc}
  says "$nvidia/cuda_nvrtc/lib/libnvrtc.so.12" env -u WARPMETER_CUDA venv/bin/warpmeter-cli doctor
}

# The archive states its floor, and Warpmeter's own programs do not raise it above that of Qt and its libraries.
states_its_floor() {
  find_binaries "$1"
  says "glibc $(needs GLIBC "${binaries[@]}") or later" cat "$1/REQUIREMENTS"
  says "GLIBCXX_$(needs GLIBCXX "${binaries[@]}")" cat "$1/REQUIREMENTS"
  [[ $(needs GLIBC "${binaries[@]}") == "$(needs GLIBC "$1"/lib/warpmeter/*.so.*)" ]]
}

packages() {
  cmake --build "$build" --target packages >/dev/null
  local archives=("$build"/packages/warpmeter-[0-9]*.tar.xz) folder="$work/moved here"
  mkdir "$folder"
  tar -xf "${archives[-1]}" -C "$folder" --strip-components=1
  stands_alone "$folder"
  states_its_floor "$folder"
  works "$folder"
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
  server) server ;;
  *) exit 2 ;;
esac
