file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(cs_proto_objects OBJECT ${sources})
target_link_libraries(cs_proto_objects PUBLIC PkgConfig::SODIUM m)

add_library(cs_proto STATIC)
target_link_libraries(cs_proto PUBLIC cs_proto_objects)

if(CAMSYNC_PROGRAMS)
  add_subdirectory(json)
endif()
