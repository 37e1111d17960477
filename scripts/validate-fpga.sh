#!/usr/bin/env bash
# Checks an xclbin on a card against the float64 reference.
set -euo pipefail
# shellcheck source=scripts/lib.sh
source "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/lib.sh"

help_if_asked "${1-}" "Usage: scripts/validate-fpga.sh [N:]FILE [PATTERN]...
Installs what is missing, builds into build/release, loads the xclbin on a card, or on card N, and runs the operator
tests there: all, or those that match a pattern. It ends with the passed, failed and unsupported cases of each kernel.

  SNN_BUILD_DIR  a build folder that has the tests already; nothing is installed or built"

(($#)) || wrong_usage "expected an xclbin"
if [[ -z ${SNN_BUILD_DIR-} ]]; then
    install_packages "${SNN_TEST_PACKAGES[@]}" && build_release snn_command snn-test-operators || exit 1
fi
programs=${SNN_BUILD_DIR:-$SNN_ROOT/build/release}/bin
export SNN_DEVICE=xclbin:$1

# A card that cannot be opened then gives one message, and not one for each test.
"$programs/snn" devices >&2 || exit 1
"$programs/snn-test-operators" "${@:2}" | sed -E '/^(test|success|skip): | is skipped: /d' || exit 1
