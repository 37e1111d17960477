#!/usr/bin/env bash
# Holds the shared library to the ABI that abi/ records.
set -euo pipefail
# shellcheck source=scripts/lib.sh
source "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/lib.sh"
# shellcheck source=abi/records.sh
source "$SNN_ROOT/abi/records.sh"

help_if_asked "${1-}" "Usage: scripts/abi.sh [--update]
Installs what is missing, builds the library into build/abi, and fails if a program that was built against the
baseline in abi/ might not run with it. It then runs tests that are built against each release's headers. Additions
pass. --update makes this library the baseline."
[[ $# == 0 || $* == --update ]] || wrong_usage "unknown argument '$*'"

install_packages "${SNN_LIBRARY_PACKAGES[@]}" "${SNN_NET_PACKAGES[@]}" abigail-tools git libcmocka-dev || exit 1
configure_preset abi && build_preset abi || exit 1
cd "$SNN_ROOT"
for library in build/abi/lib/*.so; do
    name=$(basename "$library" .so)
    if (($#)); then
        record_abi "$library" include "abi/$name"
        note "wrote abi/$name.xml and abi/$name.macros"
        continue
    fi
    record_abi "$library" include "build/abi/$name"
    if ! compare_abi "abi/$name" "build/abi/$name"; then
        note "$name breaks its ABI. If no release has what changed, run: scripts/abi.sh --update"
        exit 1
    fi
    note "$name keeps its ABI"
    compare_abi "build/abi/$name" "abi/$name" >/dev/null ||
        note "$name has additions, which nothing guards until you run: scripts/abi.sh --update"
done
if ((!$#)); then
    bash abi/test_records.sh "$SNN_ROOT"
    bash abi/test_released.sh "$SNN_ROOT" "$SNN_ROOT/build/abi/lib"
fi
