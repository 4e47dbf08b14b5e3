# What the client library is built with. It does without pkg-config, which Windows seldom has.
#
# Sets dependency_folders, enet_definitions, found_libraries (paths), needed_libraries (their
# names) and system_libraries.

function(camsync_find variable command name package)
  cmake_language(CALL ${command} ${variable} NAMES ${name} lib${name})
  if(NOT ${variable})
    message(FATAL_ERROR "camsync cannot find ${name}. Install it (${package} on Debian), add its "
                        "prefix to CMAKE_PREFIX_PATH, or set ${variable}.")
  endif()
endfunction()

camsync_find(CAMSYNC_CGLM_INCLUDE find_path cglm/cglm.h libcglm-dev)
camsync_find(CAMSYNC_ENET_INCLUDE find_path enet/enet.h libenet-dev)
camsync_find(CAMSYNC_ENET_LIBRARY find_library enet libenet-dev)
camsync_find(CAMSYNC_SODIUM_INCLUDE find_path sodium.h libsodium-dev)
camsync_find(CAMSYNC_SODIUM_LIBRARY find_library sodium libsodium-dev)

set(dependency_folders ${CAMSYNC_CGLM_INCLUDE} ${CAMSYNC_ENET_INCLUDE} ${CAMSYNC_SODIUM_INCLUDE})
set(found_libraries ${CAMSYNC_SODIUM_LIBRARY})
set(needed_libraries sodium)
set(system_libraries m)
set(enet_definitions "")

include(CheckSymbolExists)
set(CMAKE_REQUIRED_DEFINITIONS -D_GNU_SOURCE)
check_symbol_exists(LM_ID_BASE dlfcn.h CAMSYNC_HAVE_DLMOPEN)
file(REAL_PATH ${CAMSYNC_ENET_LIBRARY} enet_file)

# A shared ENet is loaded, not linked, where that keeps it apart from a game's own: see
# client/native/enet_library.c.
if(CAMSYNC_HAVE_DLMOPEN AND enet_file MATCHES "^(.*)/([^/]+\\.so(\\.[0-9]+)?)[.0-9]*$")
  set(enet_definitions CS_ENET_FOLDER="${CMAKE_MATCH_1}" CS_ENET_NAME="${CMAKE_MATCH_2}")
  list(APPEND system_libraries ${CMAKE_DL_LIBS})
else()
  list(APPEND found_libraries ${CAMSYNC_ENET_LIBRARY})
  list(APPEND needed_libraries enet)
endif()
if(WIN32)
  list(APPEND system_libraries ws2_32 winmm)
endif()
