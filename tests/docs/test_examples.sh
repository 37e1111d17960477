#!/usr/bin/env bash
# Compiles each C example in the manual. Usage: test_examples.sh SOURCE_FOLDER C_COMPILER SHARED_LIBRARY [SHARED_NET]
#
# An example with a main function must link and run. Another with an #include is a file, and the rest are statements,
# which may use the variables in example_context.h.
root=$1 cc=$2 library=$3 net=${4-}
# shellcheck source=tools/tests/expect.sh
source "$root/tools/tests/expect.sh"

awk '/^ *```/ { file = "" }
    file { print >file }
    /^ *```c$/ { file = ++count ".c"; printf "#line %d \"%s\"\n", FNR + 1, FILENAME >file }' "$root"/*.md "$root"/docs/*.md

compile=("$cc" -std=c11 -Wall -Wextra -Wno-unused -Werror -DCL_TARGET_OPENCL_VERSION=120 -I "$root/include" -I "$root/tests")
programs=0 statements=0
for example in ./*.c; do
    if grep -q '^int main(' "$example" && { [[ -n $net ]] || ! grep -qE '<snn/(net|graph)\.h>' "$example"; }; then
        run 0 "${compile[@]}" "$example" ${net:+"$net"} "$library" "-Wl,-rpath,${library%/*}" -lm -o program
        run 0 env SNN_DEVICE=host SNN_TUNING_DIR="$PWD" ./program
        ((++programs))
    elif grep -q '^#include' "$example"; then
        run 0 "${compile[@]}" -fsyntax-only "$example"
    else
        printf '#include "docs/example_context.h"\nvoid example(void) {\n#include "%s"\n}\n' "$example" >wrapped
        run 0 "${compile[@]}" -fsyntax-only -x c wrapped
        ((++statements))
    fi
done
((programs && statements)) || fail "the examples were not found"
