#!/usr/bin/env bash
# Writes or checks the tables of tests/plans: the plan that snn chooses for each layer of the benchmarks.
set -euo pipefail
# shellcheck source=scripts/lib.sh
source "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/lib.sh"

help_if_asked "${1-}" "Usage: scripts/plans.sh [--check BUILD_FOLDER]
Builds into build/release, and rewrites the tables in tests/plans with the plans that snn now chooses for the
benchmarks' layers. The devices are made up, so it needs no GPU. With --check it builds and writes nothing, and fails
if a plan differs from its table."

check=false build=$SNN_ROOT/build/release
if [[ $# == 2 && $1 == --check ]]; then
    check=true build=$2
elif (($#)); then
    wrong_usage "unknown arguments: $*"
else
    install_packages "${SNN_TEST_PACKAGES[@]}" "${SNN_BENCHMARK_PACKAGES[@]}"
    build_release snn-bench snn-test-made-up
fi

# plans DEVICE MODE
plans() {
    env -u SNN_LAUNCH_LIMIT SNN_OPENCL_LIBRARY="$build/lib/libsnn-test-made-up.so" SNN_CACHE_DIR= SNN_HOST_THREADS=4 \
        "$build/bin/snn-bench" --show-plans --device "$1" --mode "$2" --batch 1,32 \
        --benchmark_filter='-_gradient/(vgg16|mobilenet_v2|resnext50|odd)|/(yolov2|unet)/|^activation'
}

# table NAME DEVICE MODE
status=0
table() {
    local file=$SNN_ROOT/tests/plans/$1_$3.txt now
    now=$(plans "$2" "$3")
    if $check; then
        diff --unified=0 "$file" - <<<"$now" || status=1
    else
        echo "$now" >"$file"
    fi
}

for mode in f32 tf32 f16; do
    table h100 h100 $mode
done
table generic_gpu generic f32
table opencl_cpu avx512 f32
# The plans of host depend on the processor's vectors.
if grep -qw avx512f /proc/cpuinfo; then
    table host_avx512 host f32
else
    note "the table of host is left out, since it is for processors with AVX-512"
fi
((status == 0)) || note "these plans have changed; if that is meant, time them, and run scripts/plans.sh"
exit $status
