#!/usr/bin/env bash
# The static checks. All that are asked for run, so that one pass shows every finding.
set -euo pipefail
# shellcheck source=scripts/lib.sh
source "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/lib.sh"

help_if_asked "${1-}" "Usage: scripts/lint.sh [CHECK]...
Installs what is missing, and runs these checks, or those named:

  format    clang-format on all C, C++ and OpenCL files
  tidy      clang-tidy on all C and C++ code, the tests too
  warnings  a build into build/strict with warnings as errors
  layers    no folder of src includes one that lies above it
  manual    Doxygen, with warnings as errors
  shell     shellcheck on all shell scripts
  python    flake8 on all Python files, and mypy on all but the tests"

# sources NAME_PATTERN...: prints the project's files that match any, each followed by a NUL.
sources() {
    local pattern names=(-false)
    for pattern in "$@"; do
        names+=(-o -name "$pattern")
    done
    # A folder with a CMakeCache.txt is somebody's build.
    find . -mindepth 1 -type d \( -name '.git' -o -path ./build -o -exec test -e '{}/CMakeCache.txt' \; \) -prune \
        -o -type f \( "${names[@]}" \) -printf '%P\0' | sort -z
}

configure_strict() {
    install_packages "${SNN_PACKAGES[@]}" "${SNN_TEST_PACKAGES[@]}" "${SNN_BENCHMARK_PACKAGES[@]}" libclblast-dev \
        doxygen && configure_preset strict -DSNN_BUILD_DOCUMENTATION=ON
}

check_format() {
    install_packages clang-format && sources '*.c' '*.h' '*.cc' '*.cpp' '*.cl' | xargs -0 clang-format --dry-run -Werror
}

# Each folder may include itself and those before it. libsnn_net rests on the first alone, and on the public API.
check_layers() {
    local layer allowed='' status=0
    for layer in base backends store core tune ops net; do
        allowed+=${allowed:+|}$layer
        [[ $layer != net ]] || allowed='base|net'
        grep -rnE '^#include "(base|backends|store|core|tune|ops|net)/' "src/$layer" | grep -vE "\"($allowed)/" && status=1
    done
    return $status
}

# Passes on the files that can be compiled here: a peer's adapter needs the headers of an optional library.
drop_absent_peers() {
    local file
    while IFS= read -r -d '' file; do
        if [[ $file == bench/peers/* ]] && ! grep -qF "/$file\"" build/strict/compile_commands.json; then
            note "skipping $file, whose library is not installed"
        else
            printf '%s\0' "$file"
        fi
    done
}

check_tidy() {
    install_packages clang-tidy && configure_strict && build_preset strict snn_onnx_reader || return 1
    # The flags were written for gcc, and its warnings are the next check's business. Without carets, clang does not
    # print a count of the findings that it hid in system headers.
    sources '*.c' '*.cc' '*.cpp' | drop_absent_peers |
        xargs -0 -n 1 -P "$(nproc)" clang-tidy -p build/strict --quiet --extra-arg=-w --extra-arg=-fno-caret-diagnostics
}

check_warnings() {
    configure_strict && build_preset strict
}

check_manual() {
    configure_strict && build_preset strict doc
}

check_shell() {
    install_packages shellcheck && sources '*.sh' | xargs -0 shellcheck --external-sources .ci/run
}

check_python() {
    install_packages flake8 mypy && sources '*.py' | xargs -0 flake8 --max-line-length 120 &&
        sources '*.py' | grep -zv '\(^\|/\)tests/' | xargs -0 mypy --strict --cache-dir build/mypy
}

(($#)) || set -- format layers tidy warnings manual shell python
know_checks "$@"
cd "$SNN_ROOT"
run_checks "$@"
