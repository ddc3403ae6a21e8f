#!/usr/bin/env bash
# Runs test.lua in a headless Neovim whose init.lua is the configuration in docs/editors.md.
# TIMESMITH is the path of the program. The exit status is 77 if nvim is not on PATH.
set -euo pipefail
command -v nvim >/dev/null || { echo "skipped: nvim is not on PATH" >&2 && exit 77; }
source_directory=$(realpath "$(dirname "$0")")
PATH=$(dirname "$(realpath "$TIMESMITH")"):$PATH
test_directory=$(mktemp -d)
trap 'rm -rf "$test_directory"' EXIT
cd "$test_directory"

sed -n '/^## Neovim/,/^## /s/^    //p' "$source_directory/../../docs/editors.md" >init.lua
export XDG_{CONFIG,DATA,STATE,CACHE}_HOME="$test_directory/xdg"
timeout 300 nvim --headless -n -u init.lua -c "set noshowmode" -c "luafile ${source_directory// /\\ }/test.lua" </dev/null
