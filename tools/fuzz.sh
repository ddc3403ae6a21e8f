#!/usr/bin/env bash
# fuzz.sh TARGET [MINUTES] [libFuzzer's options]: fuzzes a target of tests/fuzz/targets.h under
# AddressSanitizer and UndefinedBehaviorSanitizer. The corpus and findings stay in build-address/fuzz/.
set -euo pipefail
source "$(dirname "$0")/setup.sh"

target=${1:?name a target: rules, readers, packs, engines or resolver}
minutes=${2:-30}
use_sanitizer address
set_up timesmith_fuzz packs
directory=$build/fuzz/$target
mkdir -p "$directory/corpus"
"$root/tests/fuzz/seed.sh" "$target" "$directory"
exec "$build/timesmith_fuzz" --target="$target" -max_total_time=$((minutes * 60)) \
  -timeout=0 -rss_limit_mb=4096 -print_final_stats=1 -dict="$directory/dictionary" \
  -artifact_prefix="$directory/" "${@:3}" "$directory/corpus"
