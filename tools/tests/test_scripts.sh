#!/usr/bin/env bash
# The scripts, in a copy whose package tools, CMake and programs are stand-ins that print how they were called.
# Usage: test_scripts.sh SOURCE_FOLDER
root=$1
# shellcheck source=tools/tests/expect.sh
source "$(dirname "$0")/expect.sh"

copy="$scratch/a copy"
mkdir -p "$copy/build/release/bin" "$copy/samples" "$scratch/bin"
cp -r "$root/scripts" "$copy"
touch "$copy/samples/chelsea.png" 'my cat.jpg' ./-dash.png
demo="$copy/scripts/demo.sh"

# stand_in PATH [CODE]: fails if $FAILING names it.
stand_in() {
    cat >"$1" <<END
#!/bin/sh
{ printf '%s' '${1##*/}'; printf ' <%s>' "\$@"; echo; } >&2
[ "\${FAILING-}" != '${1##*/}' ] || exit 1
${2-}
END
    chmod +x "$1"
}
for program in bin/{apt-get,cmake} 'a copy'/build/release/bin/snn-{image-pipeline,resnet50-layers,train}; do
    stand_in "$scratch/$program"
done
stand_in "$scratch/bin/sudo" 'exec "$@"'
# shellcheck disable=SC2016 # The stand-ins expand these.
{
    stand_in "$scratch/bin/id" 'echo "${USER_ID-0}"'
    stand_in "$scratch/bin/dpkg-query" 'case " ${MISSING-} " in *" $3 "*) exit 1 ;; *) echo "<installed>" ;; esac'
}
PATH=$scratch/bin:$PATH

run 0 "$demo"
has stderr '^snn-image-pipeline <--output> <.*/a copy/build/demo/features.png> <--> <.*/a copy/samples/chelsea.png>$'
has stderr '^snn-resnet50-layers'
lacks stderr '^(apt-get|sudo)'
[[ -d $copy/build/demo ]] || fail "the output's folder was not made"

ln -s "$demo" link
run 0 ./link 'my cat.jpg'
has stderr '<--> <my cat.jpg>$'
run 0 bash '../a copy/scripts/demo.sh' -- -dash.png
has stderr '<--> <-dash.png>$'

run 0 "$demo" --help
has stdout '^Usage: scripts/demo.sh'
refuses 2 "unknown option '--fast'" "$demo" --fast
refuses 2 'at most one image' "$demo" my cat.jpg
refuses 1 'dog.jpg: no such file' "$demo" dog.jpg
lacks stderr '^cmake'
run 1 env FAILING=cmake "$demo"
lacks stderr '^snn-image-pipeline'
run 1 env FAILING=snn-image-pipeline "$demo"
lacks stderr '^snn-resnet50-layers'

# Only what is missing is installed, and the demo needs no test tools.
run 0 env MISSING='libpng-dev pocl-opencl-icd libcmocka-dev' "$demo"
has stderr '^apt-get .*<install>( <-[^>]*>)* <libpng-dev> <pocl-opencl-icd>$'
has stderr '^cmake .*SNN_BUILD_TESTS=OFF'
lacks stderr '^sudo'
run 0 env MISSING=cmake USER_ID=1000 "$demo"
has stderr '^sudo .*<apt-get> .*<install> .*<cmake>$'
refuses 1 'as root, run: .*install cmake$' env MISSING=cmake FAILING=apt-get "$demo"

# The data set is installed only if no other is named.
run 0 env MISSING=dataset-fashion-mnist "$copy/scripts/train.sh" --epochs 2
has stderr '^apt-get .*<install> .*<dataset-fashion-mnist>$'
has stderr '^snn-train <--epochs> <2>$'
run 0 env MISSING=dataset-fashion-mnist "$copy/scripts/train.sh" --data 'my digits'
has stderr '^snn-train <--data> <my digits>$'
lacks stderr '^apt-get'

# The real ctest, on a list of tests made here.
cat >"$copy/build/release/CTestTestfile.cmake" <<END
add_test(good printenv SNN_TEST_DATA)
add_test(bad false)
END
stand_in "$scratch/bin/dpkg-deb"
run 0 env MISSING=oclgrind SNN_TEST_DATA=data "$copy/scripts/test.sh" -R good --verbose
has stderr '^apt-get .*<install> .*<oclgrind>$'
has stdout ': /.*/my files/data$'
run 1 "$copy/scripts/test.sh"
has stdout 'bad \(Failed\)'
run 1 "$copy/scripts/test.sh" -R absent
has stderr 'No tests were found'

refuses 2 "unknown check 'spelling'" "$copy/scripts/lint.sh" spelling
stand_in "$scratch/bin/clang-format"
stand_in "$scratch/bin/shellcheck"
touch "$copy/samples/a kernel.cl" "$copy/build/release/generated.c"
run 1 env FAILING=clang-format "$copy/scripts/lint.sh" format shell
has stderr '^clang-format .*-Werror> <samples/a kernel.cl>$'
has stderr '^shellcheck .*<scripts/demo.sh>'
has stderr 'failed: format$'
