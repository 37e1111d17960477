#!/usr/bin/env bash
# Installs what is missing, builds into build/release, and runs the tests.
set -euo pipefail
# shellcheck source=scripts/lib.sh
source "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/lib.sh"

help_if_asked "${1-}" "Usage: scripts/test.sh [CTEST_ARGUMENT]...
Installs what is missing, builds into build/release, and runs the tests on all cores.
SNN_DEVICE aims them at a device. 'scripts/test.sh -N' lists them, and '-R REGEX' picks some."

install_packages "${SNN_PACKAGES[@]}" "${SNN_TEST_PACKAGES[@]}" || exit 1
unpack_rusticl || exit 1
build_release all || exit 1
test_preset release "$@" || exit 1
