# The Godot 4 extension, as a project of its own. CAMSYNC_LIBRARY names the library to link, which
# is loaded from the extension's own folder. tools/sdk/50-godot4.sh builds it.
cmake_minimum_required(VERSION 3.21)
project(camsync_godot LANGUAGES C)
get_filename_component(root ../../.. ABSOLUTE)
find_package(Python3 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
file(GLOB inputs ${root}/client/include/*.h ${root}/proto/*.def ${root}/tools/*.py)
add_custom_command(OUTPUT api.c DEPENDS ${inputs}
                   COMMAND Python3::Interpreter ${root}/tools/godot4_api.py > api.c)

add_library(camsync_godot MODULE ${sources} api.c)
target_include_directories(camsync_godot PRIVATE ${root} ${root}/client/include)
target_link_libraries(camsync_godot PRIVATE ${CAMSYNC_LIBRARY} m)
target_compile_options(camsync_godot PRIVATE -Wall -Wextra)
set_target_properties(camsync_godot PROPERTIES C_STANDARD 11 C_VISIBILITY_PRESET hidden
                                               BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN)
if(WIN32)
  set_target_properties(camsync_godot PROPERTIES PREFIX "")
  target_link_options(camsync_godot PRIVATE -static-libgcc)
endif()
