#!/usr/bin/env bash
# seed.sh TARGET DIRECTORY: starts DIRECTORY/corpus and DIRECTORY/dictionary from the project's own files.
set -euo pipefail
target=$1
directory=$(realpath "$2")
cd "$(dirname "$0")/../.."
count=0

seed() {
  count=$((count + 1))
  cat >"$directory/corpus/seed-$count"
}

# seed_each PREFIX FILE...
seed_each() {
  local file
  for file in "${@:2}"; do { printf %s "$1" && cat "$file"; } | seed; done
}

# The examples of these packs, a few to an input, after the bytes that choose the pack.
seed_examples() {
  local pack choice=0 domain=0 line
  for pack in "$@"; do
    while read -r line; do
      printf "0\\x$(printf %x $((48 + choice)))$((domain++ % 4))2022-05-18T10:30\\f%s" "$line" | seed
    done < <(cat "$pack"/*.rules | grep -oP 'EXAMPLE="\K[^"]+' | tr -d '[]' | paste -d ' ' - - - - - -)
    choice=$((choice + 1))
  done
}

# The quoted ASCII words of these sources.
words_of() { grep -rhoP "[\"']\K[-\w%@:=<>/.(]{2,24}(?=[\"'])" "$@" | sort -u | sed '/\.h$/d; s/.*/"&"/'; }

shopt -s lastpipe
[[ ! -d tests/fuzz/seeds/$target ]] || cp "tests/fuzz/seeds/$target"/* "$directory/corpus"
case $target in
rules)
  seed_each 0 tests/diagnostics/*.rules stdlib/{digits,prelude,holidays}.rules
  seed_each 2 tests/diagnostics/*.rules tests/fuzz/seeds/rules/* languages/en/{pack,tense}.rules
  {
    printf 3
    for name in {date,duration,interval}rules re{Moon,Year,Count,Unit} norm{Moon,Count,Unit}; do
      grep -hv ^// tests/heideltime/tidal/*/*_"$name".txt && printf '\f'
    done
    printf 'From early Frost Moon 1999 to Thaw Moon 2001, two tides.'
  } | seed
  words_of grammar compiler/{parse,check,heideltime} runtime/{value,pack,resolve}
  ;;
readers)
  seed_each 0 samples/en/news/sample/c*.tml tests/heideltime/*.tml
  seed_each 6 tests/heideltime/news.xmi
  seed_each '<' tests/heideltime/config.props
  words_of eval/formats runtime/{formats,web}
  ;;
engines | resolver)
  if [[ $target == engines ]]; then seed_examples languages/en; else seed_examples languages/*; fi
  words_of grammar/Extraction.g4 runtime/{heideltime,algebra,calendar}
  printf '"%s"\n' '-\x0a' '- ' '-\x0d\x0a-' '\xc2\xad\x0a' '\xc2\xac\x0a' '\x60'
  ;;
packs)
  for mode in 0 1; do seed_each $mode tests/released/*/*.tspack; done
  words_of grammar
  ;;
esac >"$directory/dictionary"
