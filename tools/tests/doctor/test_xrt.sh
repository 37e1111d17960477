#!/usr/bin/env bash
# The real XRT, with its set-up not sourced. Usage: test_xrt.sh BUILD_FOLDER
# shellcheck source=tools/tests/doctor/machine.sh
source "$(dirname "$0")/machine.sh"

# The test needs a release of XRT that aborts.
grep -qs 'XILINX_XRT not set' "$build/lib/test-xrt/lib/libxrt_coreutil.so.2" || exit 77
aborts='libxilinxopencl.so.2, which .*/xilinx.icd names, would abort the process, since'

new_machine
register_pocl
echo libxilinxopencl.so.2 >vendors/xilinx.icd
run 0 "$build/bin/snn" devices
has stderr "using host, since $aborts XILINX_XRT is not set"
SNN_DEVICE=xclbin:$build/lib/emulator/zynq.xclbin devices 1
has stderr "there is no FPGA card.*$aborts XILINX_XRT is not set"
finds Fault "$aborts XILINX_XRT is not set" 'export XILINX_XRT='
has stdout '^  opencl:0: '
has stdout '^1 fault found. host will be used'

rm vendors/pocl.icd
XILINX_XRT=/absent finds Fault "$aborts XILINX_XRT is /absent, which has no" 'export XILINX_XRT='
mend mkdir
finds Note 'libxilinxopencl.so.2, .* lists no platform' 'xrt-smi examine'
XCL_EMULATION_MODE=hw finds Fault "$aborts XCL_EMULATION_MODE is hw" 'unset XCL_EMULATION_MODE'
XCL_EMULATION_MODE=noop devices 0
has stdout '^  xclbin:0 '

# XRT with no loader.
new_machine
SNN_OPENCL_LIBRARY=libxilinxopencl.so.2 finds Fault '.*SNN_OPENCL_LIBRARY names, would abort' 'export XILINX_XRT='
has stdout 'a driver, with no loader$'

# AMD's own package, whose script also puts the library on the path.
new_machine
install -D /dev/null machine/opt/xilinx/xrt/setup.sh
echo libxilinxopencl.so.99 >vendors/xilinx.icd
finds Fault 'libxilinxopencl.so.99, .* cannot be loaded' 'source machine/opt/xilinx/xrt/setup.sh'
echo libxilinxopencl.so.2 >vendors/xilinx.icd
finds Fault "$aborts XILINX_XRT is not set" 'source machine/opt/xilinx/xrt/setup.sh'
