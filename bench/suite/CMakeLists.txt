add_executable(snn-bench catalog.c families.c main.c measure.c shim.cpp)
target_link_libraries(snn-bench PRIVATE snn_bench_harness benchmark::benchmark)
snn_strict_warnings(snn-bench)
if(SNN_INSTALL_BENCHMARKS)
    snn_install_programs(snn-bench)
    if(benchmark_FOUND)
        get_target_property(library benchmark::benchmark LOCATION)
        snn_bring_to_board(snn-bench ${library})
    endif()
endif()

add_test(NAME snn-bench CONFIGURATIONS Benchmark
    COMMAND snn-bench --benchmark_min_time=0.1
        "--benchmark_filter=-_gradient/(vgg16|mobilenet_v2)|/(yolov2|unet|resnext50|odd)/"
        --benchmark_out=${PROJECT_BINARY_DIR}/snn-bench.json)
set_tests_properties(snn-bench PROPERTIES LABELS benchmark RUN_SERIAL ON)
