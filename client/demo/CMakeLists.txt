# The demo reads its shots from the checkout, so it is not installed.
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(camsync_demo ${sources} ../cli/input.c ../cli/lookalike.c ../cli/terminal.c)
set_target_properties(camsync_demo PROPERTIES OUTPUT_NAME camsync-demo)
target_link_libraries(camsync_demo PRIVATE cs_formats camsync_static PkgConfig::UTF8PROC)
target_compile_definitions(camsync_demo PRIVATE CS_CHECKOUT="${PROJECT_SOURCE_DIR}"
                           CS_BUILD="${PROJECT_BINARY_DIR}")
add_dependencies(camsync_demo camsyncd)
