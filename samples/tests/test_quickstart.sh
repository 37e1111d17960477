#!/usr/bin/env bash
# The short sample gives the right answer. Usage: test_quickstart.sh PROGRAM
program=$1
# shellcheck source=tools/tests/expect.sh
source "$(dirname "$0")/../../tools/tests/expect.sh"

for device in "${SNN_DEVICE:-cpu}" host; do
    run 0 env SNN_DEVICE="$device" SNN_LOG=warning "$program"
    [[ $(<"$scratch/stdout") == $'4 4 0 0\n3 4 0 0' ]] || fail "wrong edges on '$device'"
done
refuses 1 'no device matches "abacus"' env SNN_DEVICE=abacus "$program"
