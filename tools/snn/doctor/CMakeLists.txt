# `snn doctor`. It is built with the library's own diagnosis, which the public API gives only as a line of text.
file(GLOB setup CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/backends/cl_runtime/setup/*.c)
add_library(snn_doctor STATIC cache.c doctor.c isolate.c jobs.c quarantine.c report.c ${setup})
target_include_directories(snn_doctor PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(snn_doctor PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64 CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(snn_doctor PRIVATE snn_cli snn_opencl_headers ${CMAKE_DL_LIBS})
snn_strict_warnings(snn_doctor)
