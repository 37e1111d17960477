add_subdirectory(cli)

add_executable(snn_command snn/devices.c snn/main.c snn/xclbin.c)
target_sources(snn_command PRIVATE snn/csv.c snn/layer_list.c snn/tune.c snn/tune_jobs.c)
target_compile_definitions(snn_command PRIVATE _POSIX_C_SOURCE=200809L)
set_target_properties(snn_command PROPERTIES OUTPUT_NAME snn)
target_link_libraries(snn_command PRIVATE snn::snn snn_cli)
snn_strict_warnings(snn_command)
snn_install_programs(snn_command)
string(TIMESTAMP today %Y-%m-%d UTC) # SOURCE_DATE_EPOCH overrides it.
configure_file(snn/snn.1.in snn.1 @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/snn.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

if(SNN_BUILD_TESTS AND NOT CMAKE_CROSSCOMPILING)
    add_subdirectory(image)
    add_subdirectory(tests)
endif()
