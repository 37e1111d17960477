#!/usr/bin/env bash
# The comparison fails on each kind of break, and passes each kind of addition. Usage: test_records.sh SOURCE_FOLDER
root=$1
# shellcheck source=tools/tests/expect.sh
source "$root/tools/tests/expect.sh"
# shellcheck source=abi/records.sh
source "$root/abi/records.sh"

# A small library on the real headers.
echo 'struct snn_op { int hidden; };' >op.h
cat >library.c <<'END'
#include <snn/snn.h>
#include "op.h"
const char *snn_version(void) { return ""; }
snn_status snn_device_count(size_t *count) { return SNN_OK; }
snn_status snn_op_get_info(const snn_op *op, snn_op_info *info) { return SNN_OK; }
snn_status snn_conv2d_create(snn_device *device, const snn_conv2d_params *params, snn_op **op) { return SNN_OK; }
END

# record NAME SED_SCRIPT: of the library, after that edit of its headers and its source.
record() {
    rm -rf edited
    cp -r "$root/include" edited
    mkdir edited/src
    cp library.c op.h edited/src
    sed -i -E "$2" edited/*/*
    cc -g -shared -fPIC -I edited edited/src/library.c -o library.so
    record_abi library.so edited "$1"
}

# judge STATUS SED_SCRIPT [REGEX]: the comparison after that edit must end so, and print that.
judge() {
    record new "$2"
    [[ $(cat edited/*/*) != "$unedited" ]] || fail "'$2' changes nothing"
    run "$1" compare_abi old new
    [[ -z ${3-} ]] || has stdout "$3"
    [[ $1 != 0 || $2 == *hidden* ]] || run 1 compare_abi new old # An addition shows as a break the other way round.
}

record old ''
unedited=$(cat edited/*/*)
grow='s/^\} snn_(conv2d_params|op_info);/uint64_t later, latest; &/'

judge 0 "$grow"
judge 0 's/^const char \*snn_version/int snn_later(void) { return 0; } &/'
judge 0 's/SNN_MATH_MAX_ENUM =/SNN_MATH_LATER = 99, &/'
judge 0 's/^#define SNN_OP_NO_WORKSPACE .*/&\n#define SNN_OP_LATER UINT64_C(1024)/'
judge 0 's/int hidden;/double other; &/'

judge 1 '/^const char \*snn_version/d' 'Removed function'
judge 1 's/snn_device_count\(size_t \*count/&, int flags/' 'parameter 2 .* was added'
judge 1 's/(snn_op_get_info\(const) snn_op/\1 snn_queue/' 'snn_op_get_info'
judge 1 's/SNN_MATH_TF32 = 1/SNN_MATH_TF32 = 99/' 'SNN_MATH_TF32'
judge 1 's/^(#define SNN_OP_NO_WORKSPACE) .*/\1 UINT64_C(1024)/' '^SNN_OP_NO_WORKSPACE'
judge 1 's/^ +uint64_t workspace_size;/uint64_t earlier; &/' 'workspace_size.* offset changed'
judge 1 '/^ +const char \*description;/d' 'description'
judge 1 '/^ +SNN_MATH_TF32 = /d' 'SNN_MATH_TF32'
judge 1 's/^( +snn_tensor) input;/\1 swapped;/; s/^( +snn_tensor) filter;/\1 input;/; s/ swapped;/ filter;/' 'filter'
judge 1 's/^\} snn_op_options;/uint64_t later; &/' 'snn_op_options'
# Growth must not hide a break, in the struct or in what it holds.
judge 1 "$grow; s/uint64_t workspace_size;/double workspace_size;/" 'workspace_size'
judge 1 "$grow; s/SNN_MATH_TF32 = 1/SNN_MATH_TF32 = 99/" 'SNN_MATH_TF32'
echo "The comparison tells breaks from additions."
