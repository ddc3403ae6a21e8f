#!/usr/bin/env bash
# Installs and builds what is needed, then runs the tests. Arguments go to ctest.
set -euo pipefail
source "$(dirname "$0")/setup.sh"

install_packages chromium fonts-dejavu-core
set_up_web
set_up_python
set_up packs workbench_page timesmith_tests timesmith_benchmarks timesmith_conformance embedding_tests
exec ctest --test-dir "$build" --output-on-failure --parallel "$(nproc)" --no-tests=error "$@"
