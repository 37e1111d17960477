#!/usr/bin/env bash
# The makers' drivers: missing, unregistered or switched off. Usage: test_drivers.sh BUILD_FOLDER
# shellcheck source=tools/tests/doctor/machine.sh
source "$(dirname "$0")/machine.sh"

# A container with NVIDIA's library and no ICD file. The library for the other word size comes first.
nvidia_container() {
    new_machine
    touch machine/dev/nvidia{ctl,0}
    install_driver machine/usr/lib/x86_64-linux-gnu/libnvidia-opencl.so.1
    mkdir machine/usr/lib/i386-linux-gnu
    printf '\177ELF%b' "\\$((3 - $(getconf LONG_BIT) / 32))" >machine/usr/lib/i386-linux-gnu/libnvidia-opencl.so.1
}
unregistered='no OpenCL driver is registered for an NVIDIA GPU: .*x86_64.*/libnvidia-opencl.so.1 is installed'

nvidia_container
finds Fault "$unregistered" 'as root, run .*/nvidia.icd'
has stdout '^1 fault found. host will be used'
mend mkdir
lists_the_gpu

nvidia_container
finds Fault "$unregistered" 'without root, run .export OCL_ICD_VENDORS=.*ignores OCL_ICD_FILENAMES'
mend export
lists_the_gpu

nvidia_container
export SNN_OPENCL_LIBRARY=$parts/libdoctor_test_loader.so
finds Fault "$unregistered" 'without root, run .export OCL_ICD_FILENAMES='
mend export
lists_the_gpu

# The library is also found on the library path. It is reported but not loaded, even if there is a CPU device.
new_machine
register_pocl
ln -s libcrashes-in-loading.so lib/libnvidia-opencl.so.1
install_driver lib/libcrashes-in-loading.so
LD_LIBRARY_PATH=/absent::$PWD/lib SNN_DEVICE=gpu devices 1
has stderr 'no device matches "gpu"; this machine has opencl:0 .*/lib/libnvidia-opencl.so.1 is installed'

new_machine
touch machine/dev/nvidia{ctl,0}
finds Note 'no OpenCL driver is registered for an NVIDIA GPU, at machine/dev/nvidiactl' NVIDIA_DRIVER_CAPABILITIES
register nvidia-opencl
export CUDA_VISIBLE_DEVICES=
finds Fault ".*lists no device, and CUDA_VISIBLE_DEVICES is ''" 'unset CUDA_VISIBLE_DEVICES'
mend unset
lists_the_gpu
new_machine
register nvidia-opencl-idle
finds Fault '.*lists no device, and there is no /dev/nvidiactl' '--gpus all'

# `auto` warns only of a GPU that it could have had.
new_machine
devices 0
lacks stderr .
register_pocl
devices 0
has stdout '^\* host'
lacks stderr .
add_gpu 128 i915
devices 0
has stderr 'using host, since no OpenCL driver is registered for an Intel GPU'

new_machine
add_gpu 128 i915
finds Note 'no OpenCL driver is registered for an Intel GPU, at machine/dev/dri/renderD128' intel-opencl-icd
install_driver machine/usr/lib/x86_64-linux-gnu/intel-opencl/libigdrcl.so
finds Fault 'no OpenCL driver is registered for an Intel GPU: .*libigdrcl.so is installed' intel.icd
mend mkdir
lists_the_gpu

new_machine
register amdocl64-idle
add_gpu 128 amdgpu
finds Note '.*libamdocl64-idle.so, .* lists no device' '--device /dev/kfd'

# rusticl drives only what it is told to.
new_machine
register RusticlOpenCL
finds Note '.*lists no device, and RUSTICL_ENABLE is not set' RUSTICL_ENABLE=llvmpipe
RUSTICL_ENABLE=llvmpipe finds Note '.*RUSTICL_ENABLE is llvmpipe' 'later Mesa'
add_gpu 128 amdgpu
add_gpu 129 xe
add_gpu 130 vgem
RUSTICL_ENABLE=amdgpu finds Fault '.*lists no device, and RUSTICL_ENABLE is amdgpu' RUSTICL_ENABLE=iris,radeonsi
finds Fault '.*lists no device, and RUSTICL_ENABLE is not set' RUSTICL_ENABLE=iris,radeonsi
mend 'export RUSTICL'
lists_the_gpu

# PoCL has no device without a cache folder.
new_machine
register_pocl
export TMPDIR=$PWD
POCL_CACHE_DIR=/dev/null/cache finds Fault 'libpocl.so.2, .* lists no device' POCL_CACHE_DIR
mend 'export POCL'
devices 0
has stdout '^  opencl:0 +cpu'
