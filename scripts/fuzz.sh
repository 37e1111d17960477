#!/usr/bin/env bash
# Feeds the readers of files with libFuzzer's mutants, under AddressSanitizer and UndefinedBehaviorSanitizer.
set -euo pipefail
# shellcheck source=scripts/lib.sh
source "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/lib.sh"

help_if_asked "${1-}" "Usage: scripts/fuzz.sh [TARGET]... [LIBFUZZER_OPTION]...
Installs what is missing, builds into build/fuzz with Clang, and fuzzes these targets, or those named:

  model  ONNX models and tensors; a small model is also compiled and run on host
  npy    the .npy arrays that snn run reads

Without options it is a short run from a fixed seed. With any, such as -max_total_time=600, it runs until it is stopped,
and carries on from the cases of earlier runs. An input that fails is left in build/fuzz/findings, and
build/fuzz/bin/snn-fuzz-TARGET FILE repeats it."

folder=$SNN_ROOT/build/fuzz targets=() options=()
for argument in "$@"; do
    if [[ $argument == -* ]]; then options+=("$argument"); else targets+=("$argument"); fi
done

# fuzz TARGET RUNS: starts from the files in $folder/seeds/TARGET. RUNS is the length of the short run.
fuzz() {
    local cases=$folder/cases/$1 log=$folder/$1.log chosen=("${options[@]}")
    if ((!${#chosen[@]})); then
        cases=$folder/cases/$1-short chosen=(-seed=1 -runs="$2" -reload=0)
        rm -rf "$cases"
    fi
    mkdir -p "$cases" "$folder/findings"
    note "the log is $log"
    if ! "$folder/bin/snn-fuzz-$1" -max_len=8192 -mutate_depth=2 -timeout=60 -artifact_prefix="$folder/findings/$1-" \
        "${chosen[@]}" "$cases" "$folder/seeds/$1" >"$log" 2>&1; then
        tail -n 100 "$log" >&2
        return 1
    fi
    grep -E '^(#[0-9]+\s+DONE|Done) ' "$log" || tail -n 3 "$log"
}

# The seeds are the small models that the tests build, and ONNX's own if SNN_TEST_DATA has them.
check_model() {
    local seeds=$folder/seeds/model file count=0
    rm -rf "$seeds" && mkdir -p "$seeds" && build_preset fuzz snn-fuzz-model snn-test-net || return 1
    if ! SNN_TEST_DATA='' SNN_TEST_SEEDS=$seeds "$folder/bin/snn-test-net" --target host >"$folder/seeds.log" 2>&1; then
        grep -Ev '^(test|success):' "$folder/seeds.log" >&2
        return 1
    fi
    for file in "${SNN_TEST_DATA:-/absent}"/onnx-node/*/{model.onnx,*/input_1.pb}; do
        [[ ! -f $file ]] || cp -- "$file" "$seeds/onnx-$((count++))" || return 1
    done
    fuzz model 50000
}

# The seeds have each type, in both versions of the header and both orders.
check_npy() {
    local seeds=$folder/seeds/npy type start
    rm -rf "$seeds" && mkdir -p "$seeds" && build_preset fuzz snn-fuzz-npy || return 1
    for type in b1 u1 i1 f2 i2 u2 f4 i4 u4 f8 i8 u8; do
        start="{'descr': '<$type', 'fortran_order':"
        printf '\x93NUMPY\1\0\x46\0%-70s%0*d' "$start False, 'shape': (2,), }" $((2 * ${type:1})) 0 >"$seeds/c-$type"
        printf '\x93NUMPY\2\0\x46\0\0\0%-70s%0*d' "${start/</>} True, 'shape': (2, 1, 3)}" $((6 * ${type:1})) 0 \
            >"$seeds/fortran-$type"
    done
    fuzz npy 300000
}

((${#targets[@]})) || targets=(model npy)
know_checks "${targets[@]}"
install_packages "${SNN_PACKAGES[@]}" "${SNN_TEST_PACKAGES[@]}" clang libclang-rt-dev && configure_preset fuzz || exit 1
run_checks "${targets[@]}"
