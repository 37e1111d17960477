include(harness.cmake)
find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)

foreach(subject image jpeg netpbm png)
    add_executable(tools_test_${subject} test_${subject}.c)
    set_target_properties(tools_test_${subject} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(tools_test_${subject} PRIVATE snn_image_fixtures PNG::PNG JPEG::JPEG)
    snn_add_program_test(tools.${subject} tools_test_${subject})
endforeach()

snn_add_program_test(tools.command bash ${CMAKE_CURRENT_SOURCE_DIR}/test_command.sh
    $<TARGET_FILE:snn_command> ${PROJECT_VERSION} ${CMAKE_COMMAND})
snn_add_program_test(tools.tune bash ${CMAKE_CURRENT_SOURCE_DIR}/test_tune.sh $<TARGET_FILE:snn_command>)
snn_add_program_test(tools.chart bash ${CMAKE_CURRENT_SOURCE_DIR}/test_chart.sh ${PROJECT_SOURCE_DIR})
snn_add_program_test(tools.scripts bash ${CMAKE_CURRENT_SOURCE_DIR}/test_scripts.sh ${PROJECT_SOURCE_DIR})
