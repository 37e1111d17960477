# What the tests of the tools and of the samples share.
include_guard(GLOBAL)

add_library(snn_image_fixtures STATIC ${CMAKE_CURRENT_LIST_DIR}/fixtures.c)
target_compile_definitions(snn_image_fixtures PUBLIC _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)
target_link_libraries(snn_image_fixtures PUBLIC snn_image snn_cmocka)

# snn_add_program_test(NAME COMMAND...): the test test.NAME. It runs in a folder of its own, apart from the user's
# kernels and tuning results.
function(snn_add_program_test name)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name}.files)
    file(MAKE_DIRECTORY ${folder})
    add_test(NAME test.${name} COMMAND ${ARGN} WORKING_DIRECTORY ${folder})
    set_tests_properties(test.${name} PROPERTIES LABELS programs TIMEOUT 600
        ENVIRONMENT "SNN_CACHE_DIR=${PROJECT_BINARY_DIR}/program-cache;SNN_TUNING_DIR=")
endfunction()
