#!/usr/bin/env bash
# Reads the disassembly of the inner loops that `host` runs on ARM.
set -euo pipefail
# shellcheck source=scripts/lib.sh
source "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/lib.sh"

help_if_asked "${1-}" "Usage: scripts/check-neon.sh aarch64|armhf [BUILD_FOLDER]
Checks that the inner loops of host's matrix product and depthwise convolution use NEON's fused multiply-adds, and
keep their vectors in registers. BUILD_FOLDER holds a release build for that target. Without it, the script installs
what is missing and compiles the one file that it needs, in build/neon-TARGET."

case ${1-} in
aarch64) triple=aarch64-linux-gnu packages=(libc6-dev-arm64-cross) source=baseline.c vectors=4 ;;
armhf) triple=arm-linux-gnueabihf packages=(libc6-dev-armhf-cross) source=neon_fma.c vectors=2 ;;
*) wrong_usage "the target must be aarch64 or armhf" ;;
esac
(($# <= 2)) || wrong_usage "too many arguments"

folder=${2:-$SNN_ROOT/build/neon-$1}
object=src/CMakeFiles/snn_objects.dir/backends/host/simd/$source.o
if (($# == 1)); then
    install_packages cmake ninja-build opencl-c-headers libxxhash-dev "gcc-$triple" "${packages[@]}"
    cmake -S "$SNN_ROOT" -B "$folder" -G Ninja --toolchain "$SNN_ROOT/cmake/toolchains/$triple.cmake" \
        -DSNN_BUILD_TESTS=OFF -DSNN_BUILD_SAMPLES=OFF -DSNN_BUILD_TOOLS=OFF >/dev/null
    cmake --build "$folder" --target "$object" >/dev/null
fi
[[ -f $folder/$object ]] || wrong_usage "$folder has no $object"

# check FUNCTION COUNT: judges the function's shortest loop that has COUNT fused multiply-adds of vectors.
check() {
    "$triple-objdump" --no-show-raw-insn --disassemble="$1" "$folder/$object" | awk -F '\t' -v name="$1" -v wanted="$2" '
        $1 ~ /^ *[0-9a-f]+:$/ {
            gsub(/[ :]/, "", $1)
            line_at[$1] = ++n
            fused[n] = fused[n - 1] + ($2 == "fmla" && $3 ~ /\.4s/ || $2 == "vfma.f32" && $3 ~ /^q/)
            stacked[n] = stacked[n - 1] + ($3 ~ /\[sp/ && $3 ~ /^[{]?[qdsv][0-9]/ || $3 ~ /^[a-z0-9]+, sp, #/)
            if ($2 !~ /^(b|cb|tb)/ || !match($3, /[0-9a-f]+ </)) next
            start = line_at[substr($3, RSTART, RLENGTH - 2)]
            if (start && fused[n] - fused[start - 1] >= wanted && (!last || n - start < last - first)) {
                first = start
                last = n
            }
        }
        END {
            if (!last) {
                printf "%s: no loop has %d fused multiply-adds of vectors\n", name, wanted
                exit 1
            }
            spills = stacked[last] - stacked[first - 1]
            printf "%s: %d instructions, %d fused multiply-adds, %d spills\n", name, last - first + 1,
                fused[last] - fused[first - 1], spills
            exit spills > 0
        }'
}

status=0
check "multiply_6x$vectors" $((6 * vectors)) || status=1
check "multiply_5x$vectors" $((5 * vectors)) || status=1
check scan_stride_1 9 || status=1
check scan_stride_2 9 || status=1
exit "$status"
