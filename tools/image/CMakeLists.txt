add_library(snn_image STATIC image.c netpbm.c orientation.c read.c)
target_include_directories(snn_image PUBLIC ..)
target_link_libraries(snn_image PRIVATE snn_files)
snn_strict_warnings(snn_image)

# snn_add_codec(PACKAGE SOURCE DEBIAN_PACKAGE [VERSION]): the format is read only if its library is there.
function(snn_add_codec package source debian)
    find_package(${package} ${ARGN} QUIET)
    if(${package}_FOUND)
        target_sources(snn_image PRIVATE ${source})
        target_compile_definitions(snn_image PRIVATE IMAGE_HAS_${package})
        target_link_libraries(snn_image PRIVATE ${package}::${package})
    else()
        message(NOTICE "The snn command will not read ${package} images, which need ${debian}.")
    endif()
endfunction()

snn_add_codec(PNG png.c libpng-dev 1.6.31)
snn_add_codec(JPEG jpeg.c libjpeg-dev)
