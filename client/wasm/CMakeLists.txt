# camsync.wasm: the portable client, the readers of files, and this folder as their platform.
# tools/web.sh configures it, with CGLM_INCLUDE, JSON_C_SOURCE, SODIUM_SOURCE and EXPORTS.
cmake_minimum_required(VERSION 3.21)
set(CMAKE_TOOLCHAIN_FILE ${CMAKE_CURRENT_SOURCE_DIR}/toolchain.cmake)
project(camsync_wasm LANGUAGES C)
get_filename_component(root ../.. ABSOLUTE)
add_compile_options(-O2 -DNDEBUG -fvisibility=hidden)

include(${root}/cmake/sodium.cmake)
target_compile_definitions(sodium PRIVATE _WASI_EMULATED_SIGNAL) # it includes signal.h, and uses none
set(UNIX ON) # or json-c does not look for snprintf and isnan
set(BUILD_SHARED_LIBS OFF CACHE BOOL "")
set(BUILD_TESTING OFF CACHE BOOL "")
set(DISABLE_WERROR ON CACHE BOOL "")
add_subdirectory(${JSON_C_SOURCE} json-c EXCLUDE_FROM_ALL)
target_compile_options(json-c PRIVATE -w)

# Of the host's headers, only cglm's may be seen.
set(headers ${CMAKE_CURRENT_BINARY_DIR}/include)
file(COPY ${CGLM_INCLUDE}/cglm DESTINATION ${headers})
file(GLOB json_headers ${JSON_C_SOURCE}/*.h ${CMAKE_CURRENT_BINARY_DIR}/json-c/json*.h)
file(COPY ${json_headers} DESTINATION ${headers}/json-c)

file(GLOB sources CONFIGURE_DEPENDS ${root}/client/*/*.c ${root}/proto/*.c ${root}/proto/json/*.c)
list(FILTER sources EXCLUDE REGEX "/client/(cli|demo|examples|native)/[^/]+$")
add_executable(camsync ${sources} ${root}/client/native/platform.c ${root}/client/native/tokens.c)
set_target_properties(camsync PROPERTIES SUFFIX .wasm C_STANDARD 11 LINK_DEPENDS ${EXPORTS})
target_include_directories(camsync PRIVATE ${root} ${root}/client/include)
target_include_directories(camsync SYSTEM PRIVATE ${headers})
target_compile_definitions(camsync PRIVATE _GNU_SOURCE)
target_compile_options(camsync PRIVATE -ffp-contract=off -fno-math-errno -Wall -Wextra
                       -Werror=implicit-function-declaration -Werror=incompatible-pointer-types)
target_link_libraries(camsync PRIVATE sodium json-c)
target_link_options(camsync PRIVATE -mexec-model=reactor @${EXPORTS}
                    LINKER:--strip-all,--stack-first,-z,stack-size=1048576)
