#!/usr/bin/env bash
# The headers and the two libraries, as a user's compiler and linker meet them.
# Usage: test_library.sh SOURCE_FOLDER C_COMPILER SHARED_LIBRARY STATIC_LIBRARY
source_folder=$1 cc=$2 shared=$3 static=$4
# shellcheck source=tools/tests/expect.sh
source "$source_folder/tools/tests/expect.sh"

strict=(-Wall -Wextra -Wconversion -pedantic -Werror -DCL_TARGET_OPENCL_VERSION=120 -I "$source_folder/include")
as_c=("$cc" -std=c99 "${strict[@]}" -x c)
as_cxx=("${CXX:-c++}" -std=c++11 "${strict[@]}" -x c++)

# Each header compiles alone and twice over, and only one of them needs OpenCL's.
for header in "$source_folder"/include/snn/*.h; do
    printf '#include <snn/%s>\n' "${header##*/}" "${header##*/}" >alone
    run 0 "${as_cxx[@]}" -fsyntax-only alone
    run 0 "${as_c[@]}" -fsyntax-only -H alone
    if [[ $header == */opencl.h ]]; then has stderr /CL/cl.h; else lacks stderr /CL/; fi
done

# Each initialiser macro sets every field of its struct, in both languages.
{
    echo '#include <snn/snn.h>'
    sed -nE 's/^#define (SNN_(\w+)_INIT)\b.*/snn_\L\2 default_\2\E = \1;/p' "$source_folder"/include/snn/*.h
} >initialisers
run 0 grep -F 'snn_matmul_params default_matmul_params = SNN_MATMUL_PARAMS_INIT;' initialisers
run 0 "${as_c[@]}" -fsyntax-only initialisers
run 0 "${as_cxx[@]}" -fsyntax-only initialisers

# Each enum value has a comment, which Doxygen does not insist on.
# shellcheck disable=SC2016
run 0 awk '/^ +SNN_[A-Z0-9_]+ = / && !/\/\*\*<|_MAX_ENUM/ && last !~ /^ +(\/\*)?\* .*\*\/$/ { print } { last = $0 }' \
    "$source_folder"/include/snn/*.h
lacks stdout .

# The shared library exports exactly what the headers declare.
sed -nE 's/^SNN_API [^(]*\b(snn_\w+)\(.*/\1/p' "$source_folder"/include/snn/*.h | sort >declared
nm --dynamic --defined-only "$shared" | awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' | sort >exported
run 0 grep -x snn_op_run exported
run 0 diff declared exported

# The static one has no name that could clash with a program's.
nm --extern-only --defined-only "$static" | awk 'NF == 3 { print $3 }' >global
run 0 grep -x snn_op_run global
run 1 grep -Ev '^snni?_' global

# It needs the C library alone, and never ends the program.
objdump --private-headers "$shared" | awk '$1 == "NEEDED" { print $2 }' >needed
run 0 grep '^libc\.so' needed
run 1 grep -Ev '^(libc|libm|libpthread|libdl|ld-linux[^.]*)\.so' needed
run 0 nm --dynamic --undefined-only "$shared"
lacks stdout ' (abort|_?exit|atexit|__cxa_atexit|__assert_fail)(@|$)'

consumer=$source_folder/tests/library/consumer.c
run 0 "${as_c[@]}" "$consumer" -x none "$static" -pthread -lm -ldl -o static_c
run 0 ./static_c
run 0 "${as_cxx[@]}" "$consumer" -x none "$shared" "-Wl,-rpath,${shared%/*}" -o shared_cxx
run 0 ./shared_cxx
