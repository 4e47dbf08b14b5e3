add_executable(cli_holder holder.c)
set_target_properties(cli_holder PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(cli_holder PRIVATE camsync_static)
