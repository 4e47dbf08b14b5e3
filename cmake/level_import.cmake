# The programs' readers of level files: cs_level_import needs no client library, and cs_level_load
# does. glTF is read where tinygltf and a C++ compiler are found. CMake wants a language enabled
# in the top folder, so this is included from there.

set(level_folder ${PROJECT_SOURCE_DIR}/client/level)
add_library(cs_level_import STATIC ${level_folder}/import/import.c ${level_folder}/mesh.c
            ${level_folder}/obj.c ${level_folder}/polygon.c ${level_folder}/triangle.c)
target_include_directories(cs_level_import PUBLIC ${PROJECT_SOURCE_DIR}/client/include)
target_include_directories(cs_level_import SYSTEM PUBLIC ${CAMSYNC_CGLM_INCLUDE})
target_link_libraries(cs_level_import PUBLIC cs_proto)

add_library(cs_level_load STATIC ${level_folder}/import/load.c)
target_link_libraries(cs_level_load PUBLIC camsync_static cs_level_import)

option(CAMSYNC_GLTF "Read levels in glTF, if tinygltf is found" ON)
if(CAMSYNC_GLTF AND NOT CMAKE_CROSSCOMPILING)
  pkg_check_modules(TINYGLTF IMPORTED_TARGET tinygltf)
endif()
if(NOT CAMSYNC_GLTF OR NOT TINYGLTF_FOUND)
  message(STATUS "Levels will be read from OBJ only")
  return()
endif()
include(CheckLanguage)
check_language(CXX)
if(NOT CMAKE_CXX_COMPILER)
  message(WARNING "With no C++ compiler, levels will be read from OBJ only")
  return()
endif()

enable_language(CXX)
# The programs are still linked by the C compiler, whose sanitizers have no checks for C++.
set(CMAKE_CXX_LINKER_PREFERENCE_PROPAGATES OFF)
add_library(cs_gltf STATIC ${level_folder}/import/gltf.cpp)
get_target_property(gltf_options cs_gltf COMPILE_OPTIONS)
list(FILTER gltf_options EXCLUDE REGEX prototypes)
list(APPEND gltf_options -fno-sanitize=vptr $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function>)
set_target_properties(cs_gltf PROPERTIES COMPILE_OPTIONS "${gltf_options}" CXX_STANDARD 17)
target_include_directories(cs_gltf PRIVATE ${PROJECT_SOURCE_DIR}/client/include)
target_link_libraries(cs_gltf PRIVATE cs_proto PkgConfig::TINYGLTF stdc++)
target_link_libraries(cs_level_import PRIVATE cs_gltf)
target_compile_definitions(cs_level_import PUBLIC CS_HAVE_TINYGLTF)
