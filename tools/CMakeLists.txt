add_subdirectory(cli)
add_subdirectory(image)
add_subdirectory(snn/doctor)

add_executable(snn_command snn/devices.c snn/main.c snn/xclbin.c)
target_sources(snn_command PRIVATE snn/csv.c snn/layer_list.c snn/options.c snn/text.c snn/tune.c snn/tune_jobs.c
    snn/tune_table.c)
if(TARGET snn_net)
    set(net_sources array.c compile.c inputs.c npy.c picture.c profile.c report.c run.c run_options.c scores.c
        session.c tune_model.c)
    list(TRANSFORM net_sources PREPEND snn/net/)
    target_sources(snn_command PRIVATE ${net_sources})
    target_link_libraries(snn_command PRIVATE snn::net snn_image m)
else()
    message(NOTICE "The snn command will not read ONNX models, which need SNN_BUILD_NET.")
    target_sources(snn_command PRIVATE snn/net/absent.c)
endif()
target_compile_definitions(snn_command PRIVATE _GNU_SOURCE)
set_target_properties(snn_command PROPERTIES OUTPUT_NAME snn)
target_link_libraries(snn_command PRIVATE snn::snn snn_cli snn_doctor snn_files)
snn_strict_warnings(snn_command)
snn_install_programs(snn_command)
string(TIMESTAMP today %Y-%m-%d UTC) # SOURCE_DATE_EPOCH overrides it.
configure_file(snn/snn.1.in snn.1 @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/snn.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

if(SNN_BUILD_TESTS AND NOT CMAKE_CROSSCOMPILING)
    add_subdirectory(tests)
endif()
