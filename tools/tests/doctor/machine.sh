# shellcheck shell=bash
# For tests of `snn doctor` on made-up machines. Each takes the build folder.
build=$1
parts=$build/tools/tests/doctor
# shellcheck source=tools/tests/expect.sh
source "$(dirname "${BASH_SOURCE[0]}")/../expect.sh"
export POCL_CACHE_DIR=$build/program-cache/pocl HOME=$PWD

# An empty machine: no driver, no node, and no variable that steers anything.
new_machine() {
    chmod -R u+rwx .
    rm -rf machine vendors lib
    mkdir -p machine/dev/dri vendors lib
    unset "${!OCL_ICD_@}" OPENCL_VENDOR_PATH SNN_DEVICE SNN_LOG SNN_OPENCL_LIBRARY RUSTICL_ENABLE LD_LIBRARY_PATH \
        CUDA_VISIBLE_DEVICES POCL_DEVICES XILINX_XRT XCL_EMULATION_MODE
    export OCL_ICD_VENDORS=$PWD/vendors/
}

# install_driver PATH: a copy of driver.c's library, whose name decides its faults.
install_driver() {
    install -D "$parts/libdoctor_test_driver.so" "$1"
}

# register NAME: such a library, and its ICD file.
register() {
    install_driver "lib/lib$1.so"
    echo "$PWD/lib/lib$1.so" >"vendors/$1.icd"
}

register_pocl() {
    echo libpocl.so.2 >vendors/pocl.icd
}

# add_gpu NUMBER MODULE: a render node under that kernel driver.
add_gpu() {
    touch "machine/dev/dri/renderD$1"
    mkdir -p "machine/sys/class/drm/renderD$1/device"
    ln -s "../../../bus/pci/drivers/$2" "machine/sys/class/drm/renderD$1/device/driver"
}

# doctor STATUS [OPTION]...
doctor() {
    run "$1" "$parts/doctor_test_command" doctor "${@:2}"
    lacks stderr .
}

# devices STATUS
devices() {
    run "$1" "$parts/doctor_test_command" devices
}

# finds Fault|Note CAUSE MEND: the doctor gives that finding, and so does a failed snn_device_open, in its one line.
finds() {
    SNN_DEVICE=abacus devices 1
    has stderr "^snn: snn_device_open: .*; $2.* \(mend: .*$3"
    doctor "$([[ $1 == Fault ]] && echo 1 || echo 0)"
    grep -EA1 -- "^$1: $2" "$scratch/stdout" | grep -Eq -- "^  Mend: .*$3" || fail "no $1 /$2/ with the mend /$3/"
}

# mend START: runs the command that starts so, from the doctor's last report.
mend() {
    local command
    command=$(grep -m1 -Eo -- "\`$1[^\`]*\`" "$scratch/stdout") || fail "no mend starts with /$1/"
    eval "${command//\`/}"
}

lists_the_gpu() {
    devices 0
    has stdout ' opencl:[0-9] +gpu .*Acme GPU'
}
