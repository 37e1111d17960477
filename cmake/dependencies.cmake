# Finding what the build needs, and downloading it if SNN_DOWNLOAD_MISSING_DEPS allows.
include(FetchContent)
if(POLICY CMP0135)
    cmake_policy(SET CMP0135 NEW)
endif()

# Fetches a pinned archive and sets NAME_SOURCE_DIR, without building it. MEND says how else to get it.
function(snn_download name url sha256 mend)
    if(NOT SNN_DOWNLOAD_MISSING_DEPS)
        message(FATAL_ERROR "${name} is missing: ${mend}, or set SNN_DOWNLOAD_MISSING_DEPS=ON.")
    endif()
    message(NOTICE "${name} is missing, so snn takes ${url}. To build offline, ${mend}.")
    FetchContent_Declare(${name} URL ${url} URL_HASH SHA256=${sha256} SOURCE_SUBDIR none)
    FetchContent_MakeAvailable(${name})
    set(${name}_SOURCE_DIR ${${name}_SOURCE_DIR} PARENT_SCOPE)
endfunction()

# Makes the interface library TARGET, which gives HEADER from the folder in the cache variable FOLDER. The rest are the
# arguments of snn_download, with the Debian package last.
#
# These headers are the same for every processor, so a cross-build may take the build machine's. They are reached through
# a link, since the other headers in /usr/include would hide the target's.
function(snn_find_header target header folder name url sha256 package)
    find_path(${folder} ${header} DOC "Folder that holds ${header}" CMAKE_FIND_ROOT_PATH_BOTH)
    set(found "${${folder}}")
    if(NOT found)
        snn_download(${name} ${url} ${sha256} "install ${package}, or set ${folder} to the folder that holds ${header}")
        set(found "${${name}_SOURCE_DIR}")
    elseif(NOT EXISTS "${found}/${header}")
        message(FATAL_ERROR "${folder} is \"${found}\", which does not hold ${header}.")
    endif()
    string(REGEX MATCH "^[^/]+" entry ${header})
    set(links ${PROJECT_BINARY_DIR}/headers/${name})
    file(MAKE_DIRECTORY ${links})
    file(CREATE_LINK "${found}/${entry}" ${links}/${entry} SYMBOLIC)
    add_library(${target} INTERFACE)
    target_include_directories(${target} SYSTEM INTERFACE ${links})
endfunction()

snn_find_header(snn_opencl_headers CL/cl.h OpenCL_INCLUDE_DIR opencl_headers
    https://github.com/KhronosGroup/OpenCL-Headers/archive/refs/tags/v2023.04.17.tar.gz
    0ce992f4167f958f68a37918dec6325be18f848dee29a4521c633aae3304915d opencl-c-headers)
snn_find_header(snn_xxhash xxhash.h SNN_XXHASH_INCLUDE_DIR xxhash
    https://github.com/Cyan4973/xxHash/archive/refs/tags/v0.8.1.tar.gz
    3bb6b7d6f30c591dd65aaaff1c8b7a5b94d81687998ca9400082c739a690436c libxxhash-dev)
find_package(Threads REQUIRED)

# libsnn_net is built by default where all that it needs is found, but not inside another project.
set(net_found OFF)
if(PROJECT_IS_TOP_LEVEL OR SNN_BUILD_NET)
    find_program(SNN_PROTOC_C protoc-c DOC "protobuf-c's compiler, for the build machine")
    # The schema is the same for every processor.
    find_file(SNN_ONNX_PROTO onnx/onnx.proto DOC "ONNX's onnx.proto" CMAKE_FIND_ROOT_PATH_BOTH)
    find_path(SNN_PROTOBUF_C_INCLUDE_DIR protobuf-c/protobuf-c.h DOC "Folder that holds protobuf-c/protobuf-c.h")
    find_library(SNN_PROTOBUF_C_LIBRARY protobuf-c DOC "The protobuf-c library")
    if(SNN_PROTOC_C AND SNN_ONNX_PROTO AND SNN_PROTOBUF_C_INCLUDE_DIR AND SNN_PROTOBUF_C_LIBRARY)
        set(net_found ON)
    else()
        set(needs "libsnn_net needs protobuf-c-compiler and libonnx-dev, and libprotobuf-c-dev for the target")
        if(SNN_BUILD_NET)
            message(FATAL_ERROR "${needs}: install them, or set SNN_BUILD_NET=OFF.")
        elseif(NOT DEFINED SNN_BUILD_NET)
            message(NOTICE "${needs}. To run ONNX models, install them and set SNN_BUILD_NET=ON.")
        endif()
    endif()
endif()
option(SNN_BUILD_NET "Build libsnn_net, which runs ONNX models" ${net_found})

if(SNN_BUILD_TESTS)
    find_path(SNN_CMOCKA_INCLUDE_DIR cmocka.h DOC "Folder that holds cmocka.h")
    find_library(SNN_CMOCKA_LIBRARY cmocka DOC "The cmocka library")
    if(SNN_CMOCKA_INCLUDE_DIR AND SNN_CMOCKA_LIBRARY)
        add_library(snn_cmocka INTERFACE)
        target_include_directories(snn_cmocka SYSTEM INTERFACE ${SNN_CMOCKA_INCLUDE_DIR})
        target_link_libraries(snn_cmocka INTERFACE ${SNN_CMOCKA_LIBRARY})
    else()
        snn_download(cmocka https://cmocka.org/files/1.1/cmocka-1.1.5.tar.xz
            f0ccd8242d55e2fd74b16ba518359151f6f8383ff8aef4976e48393f77bba8b6
            "install libcmocka-dev, or set SNN_BUILD_TESTS=OFF")
        # Its own CMake files would take over installing and packaging.
        add_library(snn_cmocka STATIC ${cmocka_SOURCE_DIR}/src/cmocka.c)
        target_include_directories(snn_cmocka SYSTEM PUBLIC ${cmocka_SOURCE_DIR}/include)
        target_compile_definitions(snn_cmocka PRIVATE _GNU_SOURCE HAVE_INTTYPES_H HAVE_SIGNAL_H HAVE_STRINGS_H
            HAVE_SIGLONGJMP HAVE_STRSIGNAL HAVE_STRUCT_TIMESPEC HAVE_CLOCK_REALTIME HAVE_GCC_THREAD_LOCAL_STORAGE)
    endif()
endif()

if(SNN_BUILD_BENCHMARKS)
    enable_language(CXX)
    find_package(benchmark 1.7 QUIET)
    if(NOT benchmark_FOUND)
        snn_download(benchmark https://github.com/google/benchmark/archive/refs/tags/v1.7.1.tar.gz
            6430e4092653380d9dc4ccb45a1e2dc9259d581f4866dc0759713126056bc1d7
            "install libbenchmark-dev, or set SNN_BUILD_BENCHMARKS=OFF")
        foreach(feature TESTING INSTALL WERROR)
            set(BENCHMARK_ENABLE_${feature} OFF CACHE BOOL "")
        endforeach()
        add_subdirectory(${benchmark_SOURCE_DIR} benchmark EXCLUDE_FROM_ALL)
    endif()
endif()
