# The engine finds these by name, in the mod folder that build/openarena becomes. They need none of
# the game's files to compile.
function(openarena_module name)
  add_library(openarena_${name} MODULE engine.c map.c players.c ${ARGN})
  set_target_properties(openarena_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name}x86_64
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/openarena)
  target_link_libraries(openarena_${name} PRIVATE camsync m ${CMAKE_DL_LIBS})
endfunction()

openarena_module(qagame server.c portals.c)
openarena_module(cgame spectator.c history.c)
