#!/usr/bin/env bash
# The loader, its variables, ICD files and device nodes. Usage: test_setup.sh BUILD_FOLDER
# shellcheck source=tools/tests/doctor/machine.sh
source "$(dirname "$0")/machine.sh"

refuses 2 "unexpected argument 'gpu'" "$build/bin/snn" doctor gpu
refuses 2 '--timeout takes a whole number' "$build/bin/snn" doctor --timeout 0

# No driver is no fault.
new_machine
finds Note 'no OpenCL driver is registered in .*/vendors, which OCL_ICD_VENDORS names' 'install pocl-opencl-icd'
has stdout '^  snn [0-9.]+, (32|64)-bit, built with .*[0-9]'
has stdout '^  OCL_ICD_VENDORS=.*/vendors/$'
has stdout 'libOpenCL.so.*: ocl-icd$'
has stdout '^    the convolution is right$'
has stdout '^No fault found. host will be used, since there is no usable GPU.$'
SNN_DEVICE=host doctor 0
has stdout 'host will be used, since SNN_DEVICE selects it'
SNN_DEVICE=gpu doctor 1
has stdout '^Fault: .*SNN_DEVICE: no device matches "gpu"'
has stdout 'Programs will open no device'
SNN_HOST_THREADS=many doctor 1
has stdout '^Fault: host failed: .*SNN_HOST_THREADS'

export SNN_OPENCL_LIBRARY=libabsent.so
finds Fault 'the OpenCL library cannot be loaded \(libabsent.so' 'unset SNN_OPENCL_LIBRARY'
has stdout '1 fault found. host will be used'
export SNN_OPENCL_LIBRARY=libm.so.6
finds Fault 'libm.so.6 has no clGetPlatformIDs' 'unset SNN_OPENCL_LIBRARY'

# ocl-icd's variables.
new_machine
register idle
register other-idle
for vendors in "$PWD/vendors/idle.icd" idle.icd "$PWD/lib/libidle.so"; do
    OPENCL_VENDOR_PATH=vendors OCL_ICD_VENDORS=$vendors finds Note '.*/libidle.so, which .* names, lists no device' GPU
    lacks stdout other-idle
done
OPENCL_VENDOR_PATH=vendors OCL_ICD_VENDORS='' finds Note '.*/libother-idle.so, which vendors/other-idle.icd names' GPU
OCL_ICD_FILENAMES=libacme.so finds Note 'OCL_ICD_FILENAMES is set, but the loader .* ignores it' OCL_ICD_VENDORS
chmod 0 vendors
finds Fault 'the folder of ICD files, .*, cannot be read \(Permission denied\)' 'chmod a\+rx'

# Khronos's.
new_machine
register idle
export SNN_OPENCL_LIBRARY=$parts/libdoctor_test_loader.so
OCL_ICD_VENDORS=vendors/idle.icd doctor 1
has stdout ": Khronos's$"
has stdout 'Mend: this loader takes no file or library there'
OCL_ICD_FILENAMES=libone.so::libtwo.so doctor 1
has stdout '^Fault: libone.so, which OCL_ICD_FILENAMES names, cannot be loaded'
has stdout '^Fault: libtwo.so, which OCL_ICD_FILENAMES names'
has stdout '^2 faults found'

# ICD files as editors save them. The loader lists nothing until the mend is applied.
new_machine
register acme
library=$PWD/lib/libacme.so
while IFS='|' read -r form cause; do
    # shellcheck disable=SC2059
    printf "$form" "$library" >vendors/acme.icd
    finds Fault ".*/acme.icd has $cause" 'echo '
    lacks stdout 'Acme GPU'
    mend echo
    lists_the_gpu
done <<'FORMS'
%s\r\n|a carriage return
\xef\xbb\xbf%s\n|a byte order mark
%s \n|a space
# Acme's driver\n%s\n|a space or another line
FORMS
{ printf '\xff\xfe' && printf '%s\r\n' "$library" | iconv -t UTF-16LE; } >vendors/acme.icd
finds Fault '.*/acme.icd has a byte order mark' 'echo '
mend echo
lists_the_gpu
chmod 0 vendors/acme.icd
finds Fault '.*/acme.icd cannot be read \(Permission denied\)' 'chmod a\+r '
mend chmod
lists_the_gpu

new_machine
: >"vendors/it's empty.icd"
finds Fault ".*/it's empty.icd names no library" 'install the driver again'
mend mv
doctor 0
ln -s absent vendors/link.icd
finds Fault '.*/link.icd cannot be read \(No such file' 'mv '
echo libabsent.so >vendors/stale.icd
finds Fault 'libabsent.so, which .*/stale.icd names, cannot be loaded \(libabsent.so: cannot open' LD_LIBRARY_PATH
echo libm.so.6 >vendors/wrong.icd
finds Fault 'libm.so.6, which .*/wrong.icd names, is not an OpenCL driver' 'correct the name'
echo libzero.so >vendors/zero.icd
devices 0
has stderr 'using host, since .*link.icd.*stale.icd.*wrong.icd.*snn doctor. tells 1 more$'

# Nodes that cannot be opened.
new_machine
register idle
add_gpu 128 amdgpu
touch machine/dev/kfd
chmod 060 machine/dev/kfd machine/dev/dri/renderD128
((EUID != 0)) || chgrp video machine/dev/kfd machine/dev/dri/renderD128
finds Fault 'this user may not open machine/dev/kfd machine/dev/dri/renderD128 \(Permission denied\)' \
    "usermod -aG $(stat -c %G machine/dev/kfd) .*--group-add $(stat -c %g machine/dev/kfd)"
has stdout '^  machine/dev/dri/renderD128: amdgpu, mode 060, group .*; Permission denied$'
has stdout '^1 fault found'
chmod 660 machine/dev/kfd
chmod 400 machine/dev/dri/renderD128
finds Fault 'this user may not open machine/dev/dri/renderD128 ' setfacl
has stdout '^  machine/dev/kfd: .*may be opened$'

# A Mali whose driver goes by another of its names is not told to register it again.
new_machine
touch machine/dev/mali0
install_driver machine/usr/lib/libmali.so
doctor 1
has stdout '^Fault: no OpenCL driver is registered for a Mali GPU'
register MaliOpenCL
doctor 1
lacks stdout 'no OpenCL driver is registered'

# A cache that others could put code in.
new_machine
export SNN_CACHE_DIR=$PWD/kernels
doctor 0
has stdout '^  kernel cache .*/kernels: not made yet$'
mkdir -m 777 kernels
doctor 0
has stdout '^Note: .*/kernels is not trusted with compiled kernels, since other users can write to it'
mend chmod
doctor 0
lacks stdout 'not trusted'
