# What the toolchain files share. It is not one itself.
set(CMAKE_SYSTEM_NAME Linux)

# Takes a setting from -D or else from the environment. It is cached, since a build may configure again from a shell
# that lacks it. TYPE is STRING, or PATH for a folder.
function(snn_setting name type)
    # CMake reads a toolchain file again for each trial compilation, which sees only the variables in this list.
    set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ${CMAKE_TRY_COMPILE_PLATFORM_VARIABLES} ${name} PARENT_SCOPE)
    set(value "${${name}}")
    if(value STREQUAL "")
        set(value "$ENV{${name}}")
    endif()
    if(value STREQUAL "")
        return()
    endif()
    if(type STREQUAL "PATH" AND NOT (IS_ABSOLUTE "${value}" AND IS_DIRECTORY "${value}"))
        unset(${name} CACHE)
        message(FATAL_ERROR "${name} is \"${value}\", which is not the absolute path of a folder.")
    endif()
    set(${name} "${value}" CACHE ${type} "A setting of the toolchain file" FORCE)
endfunction()

# Compiles with PREFIXgcc and PREFIXg++. With a sysroot, no library comes from the build machine.
macro(snn_use_gcc triple prefix sysroot)
    string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR "${triple}")
    set(CMAKE_C_COMPILER "${prefix}gcc")
    set(CMAKE_CXX_COMPILER "${prefix}g++")
    if(NOT "${sysroot}" STREQUAL "")
        set(CMAKE_SYSROOT "${sysroot}")
        set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
        set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
        set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
        set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
    endif()
endmacro()
