# 32-bit ARMv7 with NEON, with the distribution's cross compiler. SNN_SYSROOT_DIR may name a copy of the board's
# libraries.
include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)
snn_setting(SNN_SYSROOT_DIR PATH)
snn_use_gcc(arm-linux-gnueabihf arm-linux-gnueabihf- "${SNN_SYSROOT_DIR}")

# The compiler's own default has no NEON.
set(CMAKE_C_FLAGS_INIT -mfpu=neon)
set(CMAKE_CXX_FLAGS_INIT -mfpu=neon)
