# 32-bit ARM, with the distribution's cross compiler. SNN_SYSROOT_DIR may name a copy of the board's libraries.
include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)
snn_setting(SNN_SYSROOT_DIR PATH)
snn_use_gcc(arm-linux-gnueabihf arm-linux-gnueabihf- "${SNN_SYSROOT_DIR}")
