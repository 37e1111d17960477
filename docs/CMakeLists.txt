# The manual's pages and the API's reference, as one Doxygen site.
find_package(Doxygen 1.9 REQUIRED)

file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/snn/*.h)
file(GLOB others CONFIGURE_DEPENDS *.md *.svg *.png site/*)

# The site lists the pages in the order of the README's table.
set(readme ${PROJECT_SOURCE_DIR}/README.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${readme})
file(READ ${readme} text)
string(REGEX MATCHALL "\n\\| \\[[^]]+\\]\\([^)]+\\.md\\)" pages "${text}")
list(TRANSFORM pages REPLACE "^.*\\((.*)\\)$" "${PROJECT_SOURCE_DIR}/\\1")
set(inputs ${readme} ${pages} ${others} ${headers})
list(REMOVE_DUPLICATES inputs)
list(FILTER inputs INCLUDE REGEX "\\.(md|h)$")
list(JOIN inputs "\" \"" quoted_inputs)

set(on_warning NO)
if(SNN_WARNINGS_AS_ERRORS)
    set(on_warning FAIL_ON_WARNINGS)
endif()
configure_file(site/Doxyfile.in Doxyfile @ONLY)

add_custom_command(OUTPUT html.stamp
    COMMAND ${CMAKE_COMMAND} -E rm -rf html
    COMMAND Doxygen::doxygen Doxyfile
    COMMAND ${CMAKE_COMMAND} -E touch html.stamp
    DEPENDS ${inputs} ${others} ${CMAKE_CURRENT_BINARY_DIR}/Doxyfile
    COMMENT "Writing the manual with Doxygen" VERBATIM)
add_custom_target(doc ALL DEPENDS html.stamp)
install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/html TYPE DOC)
