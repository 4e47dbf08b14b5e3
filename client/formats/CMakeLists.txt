file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(cs_formats STATIC ${sources})
target_link_libraries(cs_formats PUBLIC cs_json m)
