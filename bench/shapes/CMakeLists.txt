add_executable(snn-shapes shapes.c)
target_compile_definitions(snn-shapes PRIVATE _GNU_SOURCE)
target_link_libraries(snn-shapes PRIVATE snn_net snn_cli)
snn_strict_warnings(snn-shapes)
