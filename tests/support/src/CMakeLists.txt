# Programs that the Python tests start.
foreach(name holder rotator)
  add_executable(cli_${name} ${name}.c)
  set_target_properties(cli_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(cli_${name} PRIVATE camsync_static)
endforeach()

add_executable(net_game net_game.c)
set_target_properties(net_game PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(net_game PRIVATE camsync_static m)

function(camsync_game name)
  add_executable(${name} match.c)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests
                                           ENABLE_EXPORTS ON)
  target_link_libraries(${name} PRIVATE ${ARGN} m)
  target_link_options(${name} PRIVATE LINKER:--no-as-needed)
endfunction()

camsync_game(game_match camsync::camsync)

# The game's ENet is in its executable, or beside it under the very name of the real one.
add_library(own_enet_within OBJECT own_enet.c)
add_library(own_enet_beside SHARED own_enet.c)
set_target_properties(own_enet_beside PROPERTIES OUTPUT_NAME enet SOVERSION 7
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
foreach(place within beside)
  camsync_game(game_enet_${place}_shared camsync::camsync own_enet_${place})
  camsync_game(game_enet_${place}_static camsync::static own_enet_${place})
endforeach()

if(CAMSYNC_PROGRAMS)
  add_executable(game_make_log make_log.c)
  set_target_properties(game_make_log PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(game_make_log PRIVATE cs_formats)
endif()

# tests/install builds this one for Windows.
add_executable(game_platform_probe EXCLUDE_FROM_ALL platform_probe.c)
target_link_libraries(game_platform_probe PRIVATE camsync_static)

# tests/install builds this one against the SDK.
add_executable(game_sdk EXCLUDE_FROM_ALL sdk_game.c)
target_link_libraries(game_sdk PRIVATE camsync_static)

add_executable(net_rebinder rebinder.c)
set_target_properties(net_rebinder PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(net_rebinder PRIVATE camsync_static)
add_executable(relay_game relay_game.c)
set_target_properties(relay_game PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(relay_game PRIVATE camsync_static)

# tests/client/test_growth.py builds this one against a library of its own.
add_executable(sized_game EXCLUDE_FROM_ALL sized_game.c)
target_link_libraries(sized_game PRIVATE camsync_static)
