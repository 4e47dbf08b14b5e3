# Makes godot/addons/camsync in the build folder, ready to copy into a project.
set(addon ${PROJECT_BINARY_DIR}/godot/addons/camsync)
add_library(camsync_godot MODULE shim.c api.c variant.c)
target_link_libraries(camsync_godot PRIVATE camsync_static)
target_link_options(camsync_godot PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(camsync_godot PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${addon})

file(GLOB scripts RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS addons/camsync/*.gd)
foreach(script ${scripts})
  configure_file(${script} ${PROJECT_BINARY_DIR}/godot/${script} COPYONLY)
endforeach()
