#!/usr/bin/env bash
# Runs a command with the emulated FPGA card present.
set -euo pipefail
# shellcheck source=scripts/lib.sh
source "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/lib.sh"

help_if_asked "${1-}" "Usage: scripts/with-fpga-emulator.sh COMMAND [ARGUMENT]...
Installs what is missing, builds the emulator into build/release, and runs the command with the emulated card present
and SNN_DEVICE naming it. Real cards are hidden meanwhile, and the other OpenCL devices stay.

  SNN_FPGA_PROFILE  alveo (the default) or zynq: the kernels' sizes
  SNN_BUILD_DIR     a build folder that has the emulator already; nothing is installed or built"

(($#)) || wrong_usage "expected a command"
profile=${SNN_FPGA_PROFILE:-alveo}
[[ $profile == alveo || $profile == zynq ]] || wrong_usage "SNN_FPGA_PROFILE is '$profile', not alveo or zynq"

[[ -n ${SNN_BUILD_DIR-} ]] || build_release emulator snn_command || exit 1
emulator=$(realpath -m -- "${SNN_BUILD_DIR:-$SNN_ROOT/build/release}/lib/emulator")
if [[ ! -f $emulator/$profile.xclbin ]]; then
    note "there is no $emulator/$profile.xclbin: build the target 'emulator', or unset SNN_BUILD_DIR"
    exit 1
fi

vendors=$(mktemp -d)
trap 'rm -rf "$vendors"' EXIT
for icd in "${OCL_ICD_VENDORS:-/etc/OpenCL/vendors}"/*.icd; do
    if [[ -f $icd ]] && ! grep -Eq 'libxilinxopencl|libsnn-emulator' "$icd"; then
        cp "$icd" "$vendors"
    fi
done
echo "$emulator/libsnn-emulator.so" >"$vendors/snn-emulator.icd"

OCL_ICD_VENDORS=$vendors/ SNN_DEVICE=xclbin:$emulator/$profile.xclbin "$@"
