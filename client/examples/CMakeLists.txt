set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)

add_executable(first first.c)
target_link_libraries(first PRIVATE camsync)

pkg_check_modules(SDL2 QUIET IMPORTED_TARGET sdl2>=2.0.18)
if(SDL2_FOUND)
  add_executable(stage stage/main.c stage/figures.c stage/draw.c)
  target_link_libraries(stage PRIVATE camsync PkgConfig::SDL2 m)
endif()

# These two are put beside their bindings, as they would be in a game, so that they run as they are.
file(GLOB files CONFIGURE_DEPENDS love/*.lua ../bindings/lua/*.lua)
foreach(file ${files})
  get_filename_component(name ${file} NAME)
  configure_file(${file} ${PROJECT_BINARY_DIR}/love/${name} COPYONLY)
endforeach()

if(CMAKE_SYSTEM_NAME STREQUAL Linux AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_subdirectory(openarena)
  add_subdirectory(../bindings/godot godot-shim)
  foreach(file project.godot main.tscn main.gd)
    configure_file(godot/${file} ${PROJECT_BINARY_DIR}/godot/${file} COPYONLY)
  endforeach()
endif()
