#!/usr/bin/env bash
# The headers and the libraries, as a user's compiler and linker meet them.
# Usage: test_library.sh SOURCE_FOLDER C_COMPILER SHARED_LIBRARY STATIC_LIBRARY [SHARED_NET STATIC_NET]
source_folder=$1 cc=$2 shared=$3 static=$4 shared_net=${5-} static_net=${6-}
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
    printf '#include <snn/%s.h>\n' snn net graph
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

# check_library SHARED STATIC FUNCTION DEPENDENCIES HEADER...: DEPENDENCIES is a pattern for all but the C library.
check_library() {
    # The shared library exports exactly what the headers declare.
    sed -nE 's/^SNN_API [^(]*\b(snn_\w+)\(.*/\1/p' "${@:5}" | sort >declared
    nm --dynamic --defined-only "$1" | awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' | sort >exported
    run 0 grep -x "$3" exported
    run 0 diff declared exported

    # The static one has no name that could clash with a program's.
    nm --extern-only --defined-only "$2" | awk 'NF == 3 { print $3 }' >global
    run 0 grep -x "$3" global
    run 1 grep -Ev '^snni?_' global

    # It needs no other library, and never ends the program.
    objdump --private-headers "$1" | awk '$1 == "NEEDED" { print $2 }' >needed
    run 0 grep '^libc\.so' needed
    run 1 grep -Ev "^(libc|libm|libpthread|libdl|ld-linux[^.]*|$4)\.so" needed
    run 0 nm --dynamic --undefined-only "$1"
    lacks stdout ' (abort|_?exit|atexit|__cxa_atexit|__assert_fail)(@|$)'
}

mapfile -t headers < <(find "$source_folder/include/snn" -name '*.h' -not -name net.h -not -name graph.h)
check_library "$shared" "$static" snn_op_run libc "${headers[@]}"
if [[ -n $shared_net ]]; then
    check_library "$shared_net" "$static_net" snn_net_run 'libsnn|libprotobuf-c' "$source_folder"/include/snn/{net,graph}.h
    # The two static libraries share no name, and libsnn_net takes only public ones from libsnn.
    run 0 "$cc" -shared -o both.so -Wl,--whole-archive "$static" "$static_net" -Wl,--no-whole-archive
    run 0 "$cc" -shared -o net.so -Wl,--no-undefined,--whole-archive "$static_net" -Wl,--no-whole-archive "$shared" \
        -lprotobuf-c -pthread -lm
fi

consumer=$source_folder/tests/library/consumer.c
run 0 "${as_c[@]}" "$consumer" -x none "$static" -pthread -lm -ldl -o static_c
run 0 ./static_c
run 0 "${as_cxx[@]}" "$consumer" -x none "$shared" "-Wl,-rpath,${shared%/*}" -o shared_cxx
run 0 ./shared_cxx
