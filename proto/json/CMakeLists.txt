pkg_check_modules(JSONC REQUIRED IMPORTED_TARGET json-c)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(cs_json STATIC ${sources})
target_link_libraries(cs_json PUBLIC PkgConfig::JSONC cs_proto)
