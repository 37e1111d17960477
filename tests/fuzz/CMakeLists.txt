# snn_add_fuzzer(NAME SOURCE...): snn-fuzz-NAME, which scripts/fuzz.sh runs. Without SNN_BUILD_FUZZERS, the target is
# there only to give clang-tidy its flags.
function(snn_add_fuzzer name)
    if(SNN_BUILD_FUZZERS)
        add_executable(snn-fuzz-${name} ${ARGN})
        target_compile_options(snn-fuzz-${name} PRIVATE -fsanitize=fuzzer)
        target_link_options(snn-fuzz-${name} PRIVATE -fsanitize=fuzzer)
    else()
        add_library(snn-fuzz-${name} OBJECT EXCLUDE_FROM_ALL ${ARGN})
    endif()
    target_compile_options(snn-fuzz-${name} PRIVATE -Wall -Wextra)
    target_compile_definitions(snn-fuzz-${name} PRIVATE _GNU_SOURCE)
endfunction()

if(SNN_BUILD_NET)
    snn_add_fuzzer(model model.c mutator.c)
    target_link_libraries(snn-fuzz-model PRIVATE snn::net)
    if(SNN_BUILD_FUZZERS)
        target_compile_options(snn_net_objects PRIVATE -fsanitize=fuzzer-no-link)
        # libsnn is checked, but does not guide the fuzzer. Optimising its sanitized kernels takes Clang minutes.
        target_compile_options(snn_objects PRIVATE -O0)
    endif()
endif()

snn_add_fuzzer(npy npy.c ${PROJECT_SOURCE_DIR}/tools/snn/net/npy.c)
target_include_directories(snn-fuzz-npy PRIVATE ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(snn-fuzz-npy PRIVATE snn::snn)
