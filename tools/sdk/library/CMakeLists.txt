# libcamsync as one file that holds ENet and libsodium. tools/sdk/library.sh configures it, with
# CGLM_INCLUDE, ENET_SOURCE and SODIUM_SOURCE.
cmake_minimum_required(VERSION 3.21)
project(camsync_sdk LANGUAGES C)
get_filename_component(root ../../.. ABSOLUTE)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON) # for tools/check_msvc.py

# Hidden, so that a game's own ENet or libsodium neither calls ours nor is called in its place.
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-ffunction-sections -fdata-sections -ffile-prefix-map=${root}/=)

# ENet's own CMake project would ask for a C++ compiler.
file(GLOB enet_sources ${ENET_SOURCE}/*.c)
add_library(enet STATIC ${enet_sources})
target_include_directories(enet PRIVATE ${ENET_SOURCE}/include)
if(NOT WIN32)
  target_compile_definitions(enet PRIVATE HAS_FCNTL HAS_POLL HAS_GETADDRINFO HAS_GETNAMEINFO
                             HAS_INET_PTON HAS_INET_NTOP HAS_MSGHDR_FLAGS HAS_SOCKLEN_T)
endif()
target_compile_options(enet PRIVATE -w)

include(${root}/cmake/sodium.cmake)

# Of the host's headers, a cross compiler may see only cglm's.
file(COPY ${CGLM_INCLUDE}/cglm DESTINATION ${PROJECT_BINARY_DIR}/include)
set(CAMSYNC_CGLM_INCLUDE ${PROJECT_BINARY_DIR}/include)
set(CAMSYNC_ENET_INCLUDE ${ENET_SOURCE}/include)
set(CAMSYNC_ENET_LIBRARY enet)
set(CAMSYNC_SODIUM_INCLUDE ${sodium_root}/include)
set(CAMSYNC_SODIUM_LIBRARY sodium)
add_compile_definitions(SODIUM_STATIC)
add_compile_options("SHELL:-isystem ${sodium_generated}" "SHELL:-isystem ${sodium_root}/include/sodium")
add_subdirectory(${root} camsync)

set_property(TARGET camsync PROPERTY VERSION)
set_property(TARGET camsync PROPERTY SOVERSION)
set_target_properties(camsync PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                         RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT APPLE)
  target_link_options(camsync PRIVATE -s LINKER:--gc-sections)
endif()
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  target_link_options(camsync PRIVATE LINKER:--no-undefined)
endif()
