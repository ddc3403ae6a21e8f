#!/usr/bin/env bash
# sanitize.sh address: runs the C++ tests under AddressSanitizer and UndefinedBehaviorSanitizer.
# sanitize.sh thread: runs those that have several threads under ThreadSanitizer.
# Further arguments go to GoogleTest.
set -euo pipefail
source "$(dirname "$0")/setup.sh"

use_sanitizer "${1:?name a sanitizer: address or thread}"
if [[ $1 == thread ]]; then
  set_up timesmith timesmith_tests timesmith_api_tests
  export GTEST_FILTER='*Threads*:*Batch*:Gzip.*:Progress.*:Cache.*:Regression.Nine*'
else
  set_up packs timesmith_tests timesmith_api_tests
fi
status=0
TIMESMITH_CACHE=$build/cache "$build/timesmith_api_tests" "${@:2}" || status=1
"$build/timesmith_tests" "${@:2}" || status=1
exit $status
