#!/usr/bin/env bash
# Installs and builds what is needed, then runs timesmith with these arguments.
set -euo pipefail
source "$(dirname "$0")/setup.sh"

targets=(packs)
! command -v npm >/dev/null || targets+=(workbench_page)
set_up "${targets[@]}"
exec "$build/timesmith" "$@"
