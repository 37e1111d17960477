# The emulated card, in lib/emulator: its driver, and an xclbin for each profile. The target `emulator` makes them all.
set(folder ${PROJECT_BINARY_DIR}/lib/emulator)
set(library ${PROJECT_SOURCE_DIR}/src)

add_library(snn-emulator MODULE contract.c kernel.c memory.c platform.c program.c queue.c transfer.c
    ${library}/backends/xclbin/container.c ${library}/backends/xclbin/metadata.c ${library}/core/error.c
    ${library}/base/format.c ${library}/core/log.c)
set_target_properties(snn-emulator PROPERTIES C_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${folder})
# It has a last error of its own, which libsnn's must not replace.
target_link_options(snn-emulator PRIVATE LINKER:-Bsymbolic LINKER:--no-undefined)
target_link_libraries(snn-emulator PRIVATE snn_opencl_headers Threads::Threads ${CMAKE_DL_LIBS})

add_executable(snn-pack-xclbin pack.c)
set_target_properties(snn-pack-xclbin PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${folder})
target_link_libraries(snn-pack-xclbin PRIVATE snn_xxhash ${CMAKE_DL_LIBS})

foreach(target snn-emulator snn-pack-xclbin)
    target_include_directories(${target} PRIVATE ${library} ${PROJECT_SOURCE_DIR}/include)
    target_compile_definitions(${target} PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64 CL_TARGET_OPENCL_VERSION=120)
    snn_strict_warnings(${target})
endforeach()

# Makes lib/emulator/PROFILE.xclbin, for a target in the caller's folder. The other arguments are profile.h's macros.
function(snn_add_emulated_xclbin profile)
    set(payload snn-payload-${profile})
    set(folder ${PROJECT_BINARY_DIR}/lib/emulator)
    file(GLOB kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/hls/*.c)
    add_library(${payload} MODULE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/payload.c ${kernels})
    set_target_properties(${payload} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${folder})
    target_include_directories(${payload} PRIVATE ${PROJECT_SOURCE_DIR}/kernels)
    target_compile_definitions(${payload} PRIVATE ${ARGN})
    # The card rounds each product before it adds. GCC would remark on passing aligned words by value.
    target_compile_options(${payload} PRIVATE -ffp-contract=off -Wno-psabi)
    if(CMAKE_C_FLAGS MATCHES -fsanitize)
        # Inlining all the checks, and tracking variables through them, would take minutes.
        target_compile_options(${payload} PRIVATE -O1 -g1)
    endif()
    target_link_libraries(${payload} PRIVATE m)
    snn_strict_warnings(${payload})
    add_custom_command(OUTPUT ${folder}/${profile}.xclbin
        COMMAND snn-pack-xclbin $<TARGET_FILE:${payload}> ${folder}/${profile}.xclbin
        DEPENDS snn-pack-xclbin ${payload} VERBATIM)
endfunction()

snn_add_emulated_xclbin(alveo SNN_PROFILE_ALVEO)
snn_add_emulated_xclbin(zynq SNN_PROFILE_ZYNQ)
add_custom_target(emulator ALL DEPENDS snn-emulator ${folder}/alveo.xclbin ${folder}/zynq.xclbin)
