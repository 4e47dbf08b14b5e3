file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(cs_hub STATIC ${sources})
target_link_libraries(cs_hub PUBLIC cs_proto)
