#!/usr/bin/env bash
# Installs and links the library in each way that the manual offers.
set -euo pipefail
# shellcheck source=scripts/lib.sh
source "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/lib.sh"

help_if_asked "${1-}" "Usage: scripts/package-test.sh [TEST]...
Installs what is missing, and runs these tests, or those named, on a copy of the source in a temporary folder:

  installed  builds everything with Clang, installs and packs it, deletes the build, and links to each result
  embedded   builds the library inside another project with GCC, by FetchContent and by add_subdirectory"

(($#)) || set -- installed embedded
for test in "$@"; do
    [[ -f $SNN_ROOT/tests/package/test_$test.sh ]] || wrong_usage "unknown test '$test'"
done
install_packages "${SNN_PACKAGES[@]}" "${SNN_TEST_PACKAGES[@]}" "${SNN_BENCHMARK_PACKAGES[@]}" clang doxygen dpkg-dev \
    file git make mandoc qemu-user || exit 1
for test in "$@"; do
    note "testing $test"
    bash "$SNN_ROOT/tests/package/test_$test.sh" "$SNN_ROOT" || exit 1
done
note "passed: $*"
