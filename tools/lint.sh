#!/usr/bin/env bash
# Runs the formatter and the linters, on everything. An argument is a regular expression for the
# C++ units that clang-tidy should read, such as `lint`.
set -euo pipefail
source "$(dirname "$0")/setup.sh"

install_packages clang-format-22 clang-tidy-22 shellcheck mypy
# Debian 12 has no ruff.
if ! command -v ruff >/dev/null; then
  [[ -x $build/ruff/bin/ruff ]] ||
    micromamba create -y -q -p "$build/ruff" -c conda-forge ruff=0.16 ||
    { echo "Install ruff, or micromamba to fetch it." >&2 && exit 2; }
  PATH=$PATH:$build/ruff/bin
fi
set_up_python
set_up timesmith_grammar
set_up_web
cd "$root"
mapfile -t files < <(git ls-files --cached --others --exclude-standard '*.cc' '*.h')

shellcheck --external-sources --source-path=tools {tools,packaging,editors/neovim,tests/embedding,tests/fuzz}/*.sh .ci/run
ruff format --quiet --diff python tests/benchmarks tools
ruff check --quiet python tests/benchmarks tools
mypy python/timesmith python/tests tools/*.py
npm --prefix web run --silent lint
npm --prefix editors/vscode run --silent lint
clang-format-22 --dry-run --Werror "${files[@]}"
# The build joins the sources of each directory into one unit. Generated sources are excluded.
sed -n 's/^ *"file": "\(.*\)".*/\1/p' "$build/compile_commands.json" |
  grep -Ev '/timesmith_grammar\.dir/|/(fingerprint|embedded|tools/program)\.cc$' | grep -E "${1:-.}" | sort -u |
  xargs -r -d '\n' -n 1 -P "$(nproc)" clang-tidy-22 -p "$build" --config-file=.clang-tidy --quiet \
    --extra-arg=-Wno-error --extra-arg=-Wno-unknown-warning-option 2>&1 |
  sed '/warnings\? generated/d'
