#!/usr/bin/env bash
# use_prefix.sh PREFIX: uses an installation as a user without a home would, and needs nothing else.
set -euo pipefail
prefix=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset TIMESMITH_CACHE XDG_CACHE_HOME
# The prefix may hold an older compiler and CMake too, so only our program comes first.
mkdir bin
ln -s "$prefix/bin/timesmith" bin
export HOME=/dev/null/none PATH="$work/bin:$PATH"

# expect TEXT COMMAND…
expect() {
  local output
  output=$("${@:2}" 2>&1) || output="failed: $output"
  [[ $output == *"$1"* ]] || { echo "${*:2}: expected \"$1\" in: $output" >&2 && exit 1; }
}

# expect_tagging COMMAND ENGLISH POLISH: the second pack is a generated one.
expect_tagging() {
  expect $'yesterday\t2021-03-09' "$1" "$2" 2021-03-10 'It shut yesterday.'
  expect $'včera\t2021-03-09' "$1" "$3" 2021-03-10 'Zavřeli včera.'
  expect 'failed: ' "$1" "$2" 2021-02-30 text
  echo "ok: $1"
}

tag_with_command() {
  timesmith tag --pack "$1" --dct "$2" --format jsonl <<<"$3" |
    sed -E 's/.*"text": "([^"]*)", "type": "DATE", "value": "([^"]*)".*/\1\t\2/'
}
expect_tagging tag_with_command en cldr:cs
timesmith compile en --out en.tspack
timesmith compile cldr:cs --out cs.tspack

examples=$prefix/share/doc/timesmith/examples
cmake -S "$examples" -B cxx -G Ninja -DCMAKE_PREFIX_PATH="$prefix" --log-level=WARNING
cmake --build cxx
expect_tagging cxx/tag en cldr:cs
expect_tagging cxx/tag_compiled en.tspack cs.tspack
expect 'needs a pack from' cxx/tag_compiled en 2021-03-10 text

PKG_CONFIG_PATH=$(dirname "$(find "$prefix"/lib* -maxdepth 3 -name timesmith.pc)")
export PKG_CONFIG_PATH
libdir=$(pkg-config --variable=libdir timesmith)
for library in timesmith timesmith-runtime; do
  read -ra flags < <(pkg-config --cflags --libs "$library")
  cc -std=c99 -Wall -Wextra -pedantic -Werror "$examples/tag.c" "${flags[@]}" \
    -Wl,-rpath,"$libdir" -o "c-$library"
done
expect_tagging ./c-timesmith en cldr:cs
expect_tagging ./c-timesmith-runtime en.tspack cs.tspack

# LLVM is linked statically, so the file itself is searched.
has_compiler() { grep -qa LLVM "$1" || [[ $(ldd "$1") == *antlr* ]]; }
has_compiler "$libdir/libtimesmith.so"
if has_compiler "$libdir/libtimesmith-runtime.so"; then
  echo "The runtime library has LLVM or ANTLR." >&2
  exit 1
fi

expect timesmith/libstdc++ ldd "$prefix/bin/timesmith"
expect timesmith/libstdc++ ldd ./c-timesmith
expect "timesmith $(pkg-config --modversion timesmith)" timesmith --version
expect '\-\-dct' cat "$prefix/share/man/man1/timesmith.1"

list_completions() {
  COMP_WORDS=(timesmith "$@") COMP_CWORD=$#
  _timesmith timesmith "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
  echo "[${COMPREPLY[*]}]"
}
# shellcheck source=/dev/null
source "$prefix/share/bash-completion/completions/timesmith.bash"
expect '[eval]' list_completions ev
expect '[--domain]' list_completions tag --dom
expect '[narrative]' list_completions tag --domain na
expect '[]' list_completions tag some/fi
echo "ok: the manual and completion"
