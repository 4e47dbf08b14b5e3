pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(camsync_cli ${sources})
set_target_properties(camsync_cli PROPERTIES OUTPUT_NAME camsync)
target_link_libraries(camsync_cli PRIVATE cs_formats cs_level_load camsync_static PkgConfig::UTF8PROC)
