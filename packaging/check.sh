#!/usr/bin/env bash
# check.sh [packages] [spark] [toolchain]: the slow checks, by default all, on the last commit.
# Needs Debian and micromamba. It installs the Debian package and removes it again.
# TIMESMITH_WORK names a directory in which to keep the builds and environments for the next run.
set -euo pipefail
source "$(dirname "$0")/../tools/setup.sh"

steps=("$@")
((${#steps[@]})) || steps=(packages spark toolchain)
if [[ -n ${TIMESMITH_WORK:-} ]]; then
  work=$(realpath -m "$TIMESMITH_WORK")
else
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
fi
source=$work/source
mkdir -p "$work/tmp"
chmod a+rx "$work"

# pip builds a clone of its own, and with these it finds the objects of the first build.
export CMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER:-ccache}
export CCACHE_BASEDIR=$work CCACHE_NOHASHDIR=1 CXX=${CXX:-c++}
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
pip_options=(--no-build-isolation --no-deps --no-index --config-settings build-dir=build)

run_as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

# From another directory, with no home and none of our variables.
run_as_user() (
  local become=()
  ((EUID != 0)) || become=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
  cd /
  "${become[@]}" env -i PATH=/usr/local/bin:/usr/bin:/bin "$@"
)

create_environment() {
  [[ -d $work/envs/$1 ]] || micromamba create -y -q -p "$work/envs/$1" -f "$source/packaging/$1.yml"
}

# With the page that `serve` shows, and with the libraries that a wheel cannot expect on a system.
build_packages() {
  cmake -S "$source" -B "$source/build" -G Ninja -DBUILD_TESTING=OFF --log-level=WARNING
  cmake --build "$source/build"
  rm -rf "$work/dist"
  (cd "$source/build" && cpack -B "$work/dist")
  "$work/envs/python/bin/pip" wheel "${pip_options[@]}" -w "$work/dist/plain" "$source"
  PATH=$work/envs/python/bin:$PATH auditwheel repair -w "$work/dist" "$work"/dist/plain/*.whl
}

expect_python_tagging() {
  run_as_user "$1/bin/python" -c '
import sys, timesmith
assert timesmith.__file__.startswith(sys.prefix), timesmith.__file__
for lang, text in ("en", "It shut yesterday."), ("pl", "Zamknięto wczoraj."):
    assert timesmith.tag(text, lang=lang, dct="2021-03-10")[0].value == "2021-03-09"
print("ok:", sys.prefix)'
}

check_packages() (
  if dpkg-query -W timesmith &>/dev/null; then
    echo "timesmith is installed, and this check would remove it." >&2
    exit 2
  fi
  create_environment python
  build_packages
  rm -rf "$work"/{wheel,git}
  /usr/bin/python3 -m venv "$work/wheel"
  "$work/wheel/bin/pip" install --no-index "$work"/dist/*.whl
  # This one sees the build tools of the conda environment.
  "$work/envs/python/bin/python" -m venv --system-site-packages "$work/git"
  TMPDIR=$work/tmp "$work/git/bin/pip" install "${pip_options[@]}" "git+file://$source"

  cp "$source/tests/embedding/use_prefix.sh" "$work"
  mv "$source" "$work/away"
  trap 'mv "$work/away" "$source"; run_as_root dpkg --purge timesmith' EXIT
  run_as_root apt-get install -y -qq "$work"/dist/*.deb
  run_as_user "$work/use_prefix.sh" /usr
  expect_python_tagging "$work/wheel"
  expect_python_tagging "$work/git"
)

# All the package's tests, where spaCy and Spark are available, on what pip installed.
check_spark() {
  [[ -d $work/git ]] || check_packages
  "$work/git/bin/python" -c 'import pyspark, spacy'
  (cd "$source" && TIMESMITH=$source/build/timesmith "$work/git/bin/python" -B -m pytest)
}

check_toolchain() {
  create_environment toolchain
  local prefix=$work/envs/toolchain directory=$source/build-toolchain language
  micromamba run -p "$prefix" cmake -S "$source" -B "$directory" -G Ninja --log-level=WARNING \
    -DBUILD_TESTING=OFF -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS=-O0
  micromamba run -p "$prefix" cmake --build "$directory" --target timesmith libtimesmith{,-runtime}
  export TIMESMITH_CACHE=$directory/cache
  for language in "$source"/languages/* cldr:pl; do "$directory/timesmith" test "$language"; done
  "$directory/timesmith" eval "$source/samples/en" --engine jit --holdout \
    --baseline "$source/tests/baselines/samples/en.baseline"
}

install_packages "${product_packages[@]}" ccache dpkg-dev file pybind11-dev python3-venv
git init -q "$source"
git -C "$source" fetch -q "$root" HEAD
git -C "$source" checkout -q -f FETCH_HEAD
for step in "${steps[@]}"; do
  "check_$step"
  echo "passed: $step"
done
