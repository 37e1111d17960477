# Any prebuilt GCC from version 9 on, such as Arm's. Set these in the environment or with -D:
#
#   SNN_TARGET_TRIPLE  the prefix of the compiler's name, such as aarch64-none-linux-gnu
#   SNN_TOOLCHAIN_DIR  the folder that holds bin/TRIPLE-gcc
#   SNN_SYSROOT_DIR    the target's libraries, often SNN_TOOLCHAIN_DIR/TRIPLE/libc
include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)
snn_setting(SNN_TARGET_TRIPLE STRING)
snn_setting(SNN_TOOLCHAIN_DIR PATH)
snn_setting(SNN_SYSROOT_DIR PATH)

set(snn_unset "")
foreach(snn_name SNN_TARGET_TRIPLE SNN_TOOLCHAIN_DIR SNN_SYSROOT_DIR)
    if(NOT ${snn_name})
        string(APPEND snn_unset "  ${snn_name} is not set.\n")
    endif()
endforeach()
if(snn_unset)
    message(FATAL_ERROR "${snn_unset}Set each in the environment or with -D. docs/cross-compiling.md explains them.")
endif()

set(snn_prefix "${SNN_TOOLCHAIN_DIR}/bin/${SNN_TARGET_TRIPLE}-")
if(NOT EXISTS "${snn_prefix}gcc")
    unset(SNN_TOOLCHAIN_DIR CACHE)
    unset(SNN_TARGET_TRIPLE CACHE)
    message(FATAL_ERROR "There is no compiler ${snn_prefix}gcc. Check SNN_TOOLCHAIN_DIR and SNN_TARGET_TRIPLE.")
endif()
snn_use_gcc(${SNN_TARGET_TRIPLE} "${snn_prefix}" "${SNN_SYSROOT_DIR}")
