# The headers, the CMake package, and CPack's .deb and .tar.gz.
include(CMakePackageConfigHelpers)

install(DIRECTORY include/snn TYPE INCLUDE FILES_MATCHING PATTERN *.h)
install(FILES LICENSE TYPE DOC RENAME copyright)

# xxHash is compiled into the library, and its licence asks that binaries come with its notice.
file(READ ${PROJECT_BINARY_DIR}/headers/xxhash/xxhash.h header LIMIT 8192)
string(FIND "${header}" "*/" end)
string(SUBSTRING "${header}" 0 ${end} notice)
file(CONFIGURE OUTPUT copyright-xxhash CONTENT "@notice@*/\n" @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/copyright-xxhash TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/snn)
install(EXPORT snn NAMESPACE snn:: FILE snn-targets.cmake DESTINATION ${package_folder})
file(CONFIGURE OUTPUT package/snn-config.cmake CONTENT [[include("${CMAKE_CURRENT_LIST_DIR}/snn-targets.cmake")]] @ONLY)
write_basic_package_version_file(package/snn-config-version.cmake COMPATIBILITY SameMajorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_folder})

if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_FILE_NAME snn-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The snn project")
set(CPACK_PACKAGE_DESCRIPTION "Convolution, matrix products and the other operators of a neural network, on OpenCL devices,
FPGAs and the bare CPU. It holds the libraries, the headers and the snn command.")
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "^${PROJECT_SOURCE_DIR}/build/" "^${PROJECT_BINARY_DIR}/")
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ocl-icd-libopencl1 | libopencl1")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "opencl-icd, opencl-c-headers")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
if(NOT CMAKE_CROSSCOMPILING)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
else()
    # dpkg would answer for the build machine.
    set(CPACK_DEBIAN_PACKAGE_DEPENDS libc6)
    string(REGEX REPLACE "^arm.*" armhf architecture ${CMAKE_SYSTEM_PROCESSOR})
    string(REPLACE aarch64 arm64 architecture ${architecture})
    set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE ${architecture} CACHE STRING "Debian's name for the target")
endif()
include(CPack)
