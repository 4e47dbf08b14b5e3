add_executable(net_game game.c)
set_target_properties(net_game PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(net_game PRIVATE camsync_static m)
