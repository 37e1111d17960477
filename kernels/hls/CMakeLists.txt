# The targets `xclbin` and `xclbin-reports`, which run Vitis. Neither is part of `all`. See docs/fpga.md.
set(SNN_FPGA_PLATFORM "" CACHE STRING "Vitis platform: a name or an .xpfm file")
set(SNN_FPGA_TARGET "" CACHE STRING "hw (the default) or hw_emu")
set(SNN_FPGA_PROFILE "" CACHE STRING "alveo (the default) or zynq")
set(SNN_FPGA_CLOCK_MHZ "" CACHE STRING "The kernels' clock; by default the platform's")
set(SNN_FPGA_MEMORY "" CACHE STRING "The memory of all ports, such as DDR[1] or HBM[0:31]; by default the platform's")
set(SNN_FPGA_KERNELS "" CACHE STRING "The kernels to build; by default all")

# Gives a setting in the lower-case variable: from the cache, else the environment, else the default.
function(read_setting name default pattern expected)
    string(TOUPPER SNN_FPGA_${name} setting)
    set(value "${${setting}}")
    if(value STREQUAL "")
        set(value "$ENV{${setting}}")
    endif()
    if(value STREQUAL "")
        set(value "${default}")
    elseif(NOT value MATCHES "^(${pattern})$")
        message(FATAL_ERROR "${setting} is \"${value}\", but must be ${expected}.")
    endif()
    set_property(CACHE ${setting} PROPERTY VALUE "${value}")
    set(${name} "${value}" PARENT_SCOPE)
endfunction()

read_setting(platform "" ".+" "a platform")
find_program(SNN_VPP v++ DOC "Vitis's compiler" NO_CMAKE_FIND_ROOT_PATH)
if(NOT platform OR NOT SNN_VPP)
    foreach(target xclbin xclbin-reports)
        add_custom_target(${target}
            COMMAND ${CMAKE_COMMAND} -E echo "Put v++ on the PATH, set SNN_FPGA_PLATFORM, and configure again."
            COMMAND ${CMAKE_COMMAND} -E false VERBATIM)
    endforeach()
    return()
endif()
read_setting(target hw "hw|hw_emu" "hw or hw_emu")
read_setting(profile alveo "alveo|zynq" "alveo or zynq")
read_setting(clock_mhz "" "[1-9][0-9]*" "a whole number")
read_setting(memory "" "[A-Za-z][A-Za-z0-9_]*(\\[[0-9]+(:[0-9]+)?\\])?" "a bank or a range, such as DDR[1] or HBM[0:31]")
read_setting(kernels "" "[a-z ,;]+" "a list of kernels")

set(here ${CMAKE_CURRENT_SOURCE_DIR})
file(GLOB headers CONFIGURE_DEPENDS ${here}/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS profile.h signature.h ports.in)
string(TOUPPER -DSNN_PROFILE_${profile} define)
execute_process(COMMAND ${CMAKE_C_COMPILER} -E -P ${define} -x c ${here}/ports.in OUTPUT_VARIABLE expanded
    COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "{[a-z]+ snn_[^}]*}" descriptions "${expanded}")
set(roles "")
foreach(description IN LISTS descriptions)
    string(REGEX MATCHALL "[a-z0-9_]+" words "${description}")
    list(POP_FRONT words role)
    list(POP_FRONT words ${role}_name)
    set(${role}_pointers ${words})
    list(APPEND roles ${role})
endforeach()
string(REGEX MATCHALL "[a-z]+" kernels "${kernels}")
list(REMOVE_DUPLICATES kernels)
if(NOT kernels)
    set(kernels ${roles})
endif()

if(platform MATCHES "\\.(xpfm|xsa)$")
    # CMake would look in this folder, and may next be run from another.
    file(REAL_PATH "${platform}" platform BASE_DIRECTORY "$ENV{PWD}")
    if(NOT EXISTS "${platform}")
        message(FATAL_ERROR "SNN_FPGA_PLATFORM names ${platform}, which does not exist.")
    endif()
    set_property(CACHE SNN_FPGA_PLATFORM PROPERTY VALUE "${platform}")
endif()
set(general "platform=${platform}\n")
if(clock_mhz)
    string(APPEND general "freqhz=${clock_mhz}000000\n")
endif()

# Each configuration file changes only if its text does, so configuring again costs no hours.
set(out ${PROJECT_BINARY_DIR}/fpga)
set(connectivity "")
foreach(role IN LISTS kernels)
    if(NOT role IN_LIST roles)
        message(FATAL_ERROR "SNN_FPGA_KERNELS has \"${role}\", which is not one of ${roles}.")
    endif()
    set(common "${general}\n[hls]\nflow_target=vitis\nsyn.file=${here}/${role}.c\nsyn.cflags=${define}\n")
    string(APPEND common "syn.top=${${role}_name}\n")
    file(CONFIGURE OUTPUT ${out}/reports/${role}.cfg CONTENT "${common}package.output.format=rtl\n" @ONLY)
    file(CONFIGURE OUTPUT ${out}/${role}.cfg @ONLY CONTENT
        "${common}package.output.format=xo\npackage.output.syn=1\npackage.output.file=${out}/${role}.xo\n")

    add_custom_command(OUTPUT ${out}/${role}.xo
        COMMAND ${SNN_VPP} --compile --mode hls --config ${out}/${role}.cfg --work_dir ${out}/${role}
        DEPENDS ${role}.c ${headers} ${out}/${role}.cfg WORKING_DIRECTORY ${out} VERBATIM)
    set(report ${out}/reports/${role}/hls/syn/report/csynth.rpt)
    add_custom_command(OUTPUT ${report}
        COMMAND ${SNN_VPP} --compile --mode hls --config ${out}/reports/${role}.cfg --work_dir ${out}/reports/${role}
        DEPENDS ${role}.c ${headers} ${out}/reports/${role}.cfg WORKING_DIRECTORY ${out}/reports VERBATIM)
    list(APPEND objects ${out}/${role}.xo)
    list(APPEND reports ${report})

    # The kernel's name and its instance's must fit in 63 characters together.
    string(APPEND connectivity "nk=${${role}_name}:1:${role}_1\n")
    if(memory)
        foreach(pointer IN LISTS ${role}_pointers)
            string(APPEND connectivity "sp=${role}_1.${pointer}:${memory}\n")
        endforeach()
    endif()
endforeach()

set(linked ${out}/${target})
file(CONFIGURE OUTPUT ${linked}/link.cfg CONTENT "${general}\n[connectivity]\n${connectivity}" @ONLY)
set(products ${linked}/snn.xclbin)
add_custom_command(OUTPUT ${products}
    COMMAND ${SNN_VPP} --link --target ${target} --config ${linked}/link.cfg --output ${products} ${objects}
    DEPENDS ${objects} ${linked}/link.cfg WORKING_DIRECTORY ${linked} USES_TERMINAL VERBATIM)
if(target STREQUAL hw_emu)
    get_filename_component(vitis ${SNN_VPP} DIRECTORY)
    add_custom_command(OUTPUT ${linked}/emconfig.json
        COMMAND ${vitis}/emconfigutil --platform ${platform} --od ${linked}
        DEPENDS ${linked}/link.cfg WORKING_DIRECTORY ${linked} VERBATIM)
    list(APPEND products ${linked}/emconfig.json)
endif()

add_custom_target(xclbin DEPENDS ${products})
add_custom_target(xclbin-reports DEPENDS ${reports})
