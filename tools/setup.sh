# Sourced by the other scripts: installs missing Debian packages and builds. Writes only to standard
# error, and leaves standard input alone.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build="$root/build"

# Debian's GCC, CMake and Node.js are too old, so those are the user's own.
product_packages=(
  libc6-dev ninja-build pkg-config antlr4 libantlr4-runtime-dev llvm-22-dev zlib1g-dev libzstd-dev
  libre2-dev libicu-dev libcli11-dev libfmt-dev libpugixml-dev libsimdjson-dev nlohmann-json3-dev
  libxxhash-dev libmodest-dev libcld2-dev libxml2-dev libgtest-dev libgmock-dev libevent-dev git
)

# Lines that the build's CMakeCache.txt must have.
cmake_settings=(${CI:+TIMESMITH_WERROR:BOOL=ON})

install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    [[ -d $build ]] || echo "Not a Debian system; make sure that you have the equivalents of: $*" >&2
    return
  fi
  local missing as_root=()
  mapfile -t missing < <(comm -23 <(printf '%s\n' "$@" | sort) \
    <(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null | sed -n 's/^installed //p' | sort))
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2 </dev/null &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# Quiet when nothing is out of date. The lock lets several scripts start at once.
build_targets() (
  mkdir -p "$build"
  exec 9>"$build/.lock" >&2 </dev/null
  flock 9
  if [[ ! -f $build/build.ninja && ! -f $build/Makefile ]]; then
    echo "Building timesmith; the first time takes a few minutes."
    cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING "${cmake_settings[@]/#/-D}" || exit
  fi
  for setting in "${cmake_settings[@]}"; do
    grep -qxF "$setting" "$build/CMakeCache.txt" ||
      cmake -S "$root" -B "$build" "${cmake_settings[@]/#/-D}" --log-level=WARNING || exit
  done
  set -o pipefail
  cmake --build "$build" --parallel "$(nproc)" --target "$@" |
    sed -u -E '/no work to do|Re-checking globbed|Built target/d'
)

# The locked packages that check and test the pages and the editor extension.
set_up_web() {
  local directory
  for directory in "$root/web" "$root/editors/vscode"; do
    [[ $directory/node_modules/.package-lock.json -nt $directory/package-lock.json ]] ||
      npm --prefix "$directory" ci --ignore-scripts --no-audit --no-fund >&2 </dev/null
  done
}

# Adds the Python package to the build, for the system's Python. Call it before set_up.
set_up_python() {
  install_packages python3-dev pybind11-dev python3-pytest python3-pandas
  cmake_settings+=(TIMESMITH_PYTHON:BOOL=ON Python_EXECUTABLE:FILEPATH=/usr/bin/python3)
}

# Moves to a build of its own, by clang with `address` or `thread`. Call it before set_up.
use_sanitizer() {
  install_packages clang-22 libclang-rt-22-dev llvm-22
  local checks=$1
  if [[ $1 == address ]]; then
    checks+=,undefined,fuzzer-no-link
    cmake_settings+=(TIMESMITH_FUZZ:BOOL=ON)
  fi
  build=$root/build-$1
  export CC=clang-22 CXX=clang++-22 UBSAN_OPTIONS=print_stacktrace=1:abort_on_error=1
  # LLVM's headers poison memory that its libraries, built without the sanitizer, then use.
  export ASAN_OPTIONS=allow_user_poisoning=0:abort_on_error=1
  export TSAN_OPTIONS=halt_on_error=1:abort_on_error=1
  local flags="-O1 -gline-tables-only -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS"
  cmake_settings+=(CMAKE_BUILD_TYPE:STRING=Sanitized
    "CMAKE_CXX_FLAGS:STRING=$flags -fsanitize=$checks -fno-sanitize-recover=all")
}

set_up() {
  if ! install_packages "${product_packages[@]}" || ! build_targets "$@"; then
    echo "The set-up failed." >&2
    exit 2
  fi
}
