# The samples use these three libraries even when the parts that hold them are off.
if(NOT TARGET snn_cli)
    add_subdirectory(../tools/cli cli)
endif()
find_package(PNG 1.6.31 REQUIRED)
find_package(JPEG REQUIRED)
if(NOT TARGET snn_image)
    add_subdirectory(../tools/image image)
endif()
if(NOT TARGET snn_networks)
    add_subdirectory(../bench/networks networks)
endif()

add_executable(snn-quickstart quickstart.c)
target_link_libraries(snn-quickstart PRIVATE snn::snn)

add_library(snn_pipeline STATIC image_pipeline/filters.c image_pipeline/pipeline.c)
target_include_directories(snn_pipeline PUBLIC image_pipeline)
target_link_libraries(snn_pipeline PUBLIC snn::snn snn_cli snn_image m)

add_executable(snn-image-pipeline image_pipeline/draw.c image_pipeline/main.c image_pipeline/sheet.c)
target_link_libraries(snn-image-pipeline PRIVATE snn_pipeline)

add_executable(snn-resnet50-layers resnet50_layers.c)
target_link_libraries(snn-resnet50-layers PRIVATE snn::snn snn_cli snn_networks m)

find_package(ZLIB 1.2.9 REQUIRED)
add_executable(snn-train train/dataset.c train/graph.c train/layers.c train/main.c train/model.c)
target_link_libraries(snn-train PRIVATE snn::snn snn_cli ZLIB::ZLIB m)

foreach(target snn-quickstart snn_pipeline snn-image-pipeline snn-resnet50-layers snn-train)
    target_compile_definitions(${target} PRIVATE _POSIX_C_SOURCE=200809L _FILE_OFFSET_BITS=64)
    snn_strict_warnings(${target})
endforeach()

if(SNN_INSTALL_SAMPLES)
    snn_install_programs(snn-quickstart snn-image-pipeline snn-resnet50-layers snn-train)
endif()

if(SNN_BUILD_TESTS AND NOT CMAKE_CROSSCOMPILING)
    add_subdirectory(tests)
endif()
