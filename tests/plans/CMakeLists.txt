add_library(snn-test-made-up MODULE driver.c)
target_include_directories(snn-test-made-up PRIVATE ${PROJECT_SOURCE_DIR}/kernels/cl)
target_compile_definitions(snn-test-made-up PRIVATE _GNU_SOURCE CL_TARGET_OPENCL_VERSION=120)
target_compile_options(snn-test-made-up PRIVATE -Wall -Wextra)
target_link_options(snn-test-made-up PRIVATE LINKER:--no-as-needed)
target_link_libraries(snn-test-made-up PRIVATE OpenCL::OpenCL)

add_test(NAME test.plans COMMAND ${PROJECT_SOURCE_DIR}/scripts/plans.sh --check ${PROJECT_BINARY_DIR})
