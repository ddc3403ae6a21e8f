#!/usr/bin/env bash
# install_test.sh BUILD: installs it, moves the prefix, and uses what is there.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# use_prefix.sh builds these examples, which must be those of the release.
root=$(realpath "$(dirname "$0")/../..")
(cd "$root/api/examples" && sha256sum --check --quiet "$root/tests/released/0.1/examples/programs.sha256")

cmake --install "$1" --prefix "$work/first" >/dev/null
mv "$work/first" "$work/moved"
"$(dirname "$0")/use_prefix.sh" "$work/moved"
