cmake_minimum_required(VERSION 3.21)
file(STRINGS client/include/camsync.h version_line REGEX "define CAMSYNC_VERSION")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(camsync VERSION ${version} LANGUAGES C
        DESCRIPTION "Cameras kept in step across a multiplayer session")

# Inside another project, only the client library is built: it needs neither libuv nor JSON.
option(CAMSYNC_PROGRAMS "Build camsyncd and camsync" ${PROJECT_IS_TOP_LEVEL})
option(CAMSYNC_INSTALL "Add the rules for installing and packaging" ${PROJECT_IS_TOP_LEVEL})
option(CAMSYNC_TESTS "Build the tests" OFF)
option(CAMSYNC_WERROR "Treat warnings as errors" OFF)
option(CAMSYNC_SANITIZE "Build with ASan and UBSan" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
else()
  # A game's own ENet, or a header of the same name as one of ours, must not be picked up here.
  set_directory_properties(PROPERTIES INCLUDE_DIRECTORIES "")
  set_property(DIRECTORY PROPERTY LINK_LIBRARIES "")
  set(CMAKE_UNITY_BUILD OFF)
endif()

if(NOT CMAKE_C_COMPILER_ID MATCHES "GNU|Clang" OR MSVC)
  message(FATAL_ERROR "camsync needs GCC or Clang. For Visual C++, build camsync.dll with MinGW.")
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# Fused multiply-adds would round the room's state differently from machine to machine, and
# a game's -ffast-math would also remove the checks for NaN.
add_compile_options(-fno-fast-math -ffp-contract=off -fno-math-errno
                    -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla)
add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
include_directories(${PROJECT_SOURCE_DIR})
if(CAMSYNC_WERROR)
  add_compile_options(-Werror)
endif()
if(CAMSYNC_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -O1)
  add_link_options(-fsanitize=address,undefined)
endif()

if(CAMSYNC_PROGRAMS OR CAMSYNC_TESTS)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(ENET REQUIRED IMPORTED_TARGET libenet)
  pkg_check_modules(SODIUM REQUIRED IMPORTED_TARGET libsodium)
  add_subdirectory(proto)
endif()
add_subdirectory(client)
if(CAMSYNC_PROGRAMS)
  add_subdirectory(server)
endif()
if(CAMSYNC_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(CAMSYNC_INSTALL)
  include(cmake/install.cmake)
endif()
