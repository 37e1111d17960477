# A Yocto SDK, for 32-bit or 64-bit ARM. Set SNN_SYSROOT_DIR or SNN_POKY_ROOT to its `sysroots` folder, or to the folder
# that holds that one. An SDK is laid out like this, where a TARGET is such as cortexa9t2hf-neon-poky-linux-gnueabi:
#
#   environment-setup-TARGET                        names the compiler and its flags
#   sysroots/TARGET                                 the board's headers and libraries
#   sysroots/BUILD_MACHINE/usr/bin/TRIPLE/TRIPLE-gcc
include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)
snn_setting(SNN_SYSROOT_DIR PATH)
snn_setting(SNN_POKY_ROOT PATH)
snn_setting(SDKTARGETSYSROOT PATH) # An environment-setup script sets it, which chooses among several targets.

function(snn_refuse_sdk)
    unset(SNN_SYSROOT_DIR CACHE)
    unset(SNN_POKY_ROOT CACHE)
    message(FATAL_ERROR ${ARGN})
endfunction()

# Sets snn_sysroot, snn_triple, snn_prefix and snn_flags from the SDK that the variable `setting` names.
function(snn_read_sdk setting)
    set(sysroots "${${setting}}")
    if(IS_DIRECTORY "${sysroots}/sysroots")
        string(APPEND sysroots /sysroots)
    endif()

    file(GLOB folders RELATIVE "${sysroots}" "${sysroots}/*-linux*")
    set(targets "")
    foreach(folder IN LISTS folders)
        file(GLOB compilers "${sysroots}/${folder}/usr/bin/*/*-gcc")
        if(NOT compilers)
            list(APPEND targets ${folder})
        endif()
    endforeach()
    get_filename_component(target "${SDKTARGETSYSROOT}" NAME)
    if(NOT target IN_LIST targets)
        set(target "${targets}")
    endif()
    if(NOT target)
        snn_refuse_sdk("${setting} is \"${${setting}}\", which is not the sysroots folder of a Yocto SDK.")
    elseif(target MATCHES ";")
        list(JOIN targets ", " targets)
        snn_refuse_sdk("The SDK in ${setting} has several targets: ${targets}. "
            "Source the environment-setup script of one, or set SDKTARGETSYSROOT to its folder.")
    endif()

    # A target and its triple end alike. The flags matter, since one compiler serves both ways of passing floats.
    string(REGEX REPLACE "^.*(-[^-]+-linux.*)$" "*\\1" triple ${target})
    set(flags "")
    if(EXISTS "${sysroots}/../environment-setup-${target}")
        file(STRINGS "${sysroots}/../environment-setup-${target}" line REGEX "^export CC=")
        if(line MATCHES "^export CC=\"([^ ]+)-gcc([^\"]*)\"")
            set(triple ${CMAKE_MATCH_1})
            string(REGEX REPLACE " --sysroot=.*" "" flags "${CMAKE_MATCH_2}")
        endif()
    endif()
    file(GLOB compiler "${sysroots}/*/usr/bin/${triple}/${triple}-gcc")
    if(NOT compiler MATCHES "^([^;]*/([^/;]+)-)gcc$")
        snn_refuse_sdk("The SDK in ${setting} must have one compiler ${sysroots}/*/usr/bin/${triple}/${triple}-gcc.")
    endif()
    set(snn_prefix "${CMAKE_MATCH_1}" PARENT_SCOPE)
    set(snn_triple ${CMAKE_MATCH_2} PARENT_SCOPE)
    set(snn_sysroot "${sysroots}/${target}" PARENT_SCOPE)
    set(snn_flags "${flags}" PARENT_SCOPE)
endfunction()

if(SNN_SYSROOT_DIR)
    snn_read_sdk(SNN_SYSROOT_DIR)
elseif(SNN_POKY_ROOT)
    snn_read_sdk(SNN_POKY_ROOT)
else()
    message(FATAL_ERROR "Neither SNN_SYSROOT_DIR nor SNN_POKY_ROOT is set. "
        "Set one to the sysroots folder of the Yocto SDK, in the environment or with -D.")
endif()
snn_use_gcc(${snn_triple} "${snn_prefix}" "${snn_sysroot}")
# As part of the compiler's command, they survive a CMAKE_C_FLAGS of the user's.
separate_arguments(snn_flags UNIX_COMMAND "${snn_flags}")
list(APPEND CMAKE_C_COMPILER ${snn_flags})
list(APPEND CMAKE_CXX_COMPILER ${snn_flags})
