option(CAMSYNC_HTTP "Build --http, if libwebsockets is found" ON)
option(CAMSYNC_OSC "Build --osc, if liblo is found" ON)
option(CAMSYNC_NATS "Build --nats, if libnats is found" ON)
set(CAMSYNC_CONSOLE_DIR "" CACHE PATH "The built console, to embed in camsyncd")

find_package(Threads REQUIRED)
pkg_check_modules(UV REQUIRED IMPORTED_TARGET libuv)
pkg_check_modules(LO IMPORTED_TARGET liblo)
pkg_check_modules(LWS libwebsockets)
pkg_check_modules(NATS libnats>=3.4)

add_subdirectory(hub)

add_library(cs_udp STATIC ../udp/datagrams.c ../udp/enet_server.c)
target_link_libraries(cs_udp PUBLIC cs_proto PkgConfig::ENET)

add_library(cs_server STATIC absent.c address.c daemon.c diagnostics.c filename.c host.c keyfile.c
                             metrics.c notify.c options.c retention.c edge_store.c stderr_queue.c steady_clock.c store.c
                             nats/chunk.c nats/split.c)
target_link_libraries(cs_server PUBLIC cs_hub cs_json cs_udp PkgConfig::UV Threads::Threads)

if(CAMSYNC_OSC AND LO_FOUND)
  file(GLOB osc_sources CONFIGURE_DEPENDS osc/*.c)
  target_sources(cs_server PRIVATE ${osc_sources})
  target_compile_definitions(cs_server PRIVATE CS_WITH_OSC)
  target_link_libraries(cs_server PRIVATE PkgConfig::LO)
endif()

if(CAMSYNC_HTTP AND LWS_FOUND)
  include(http/assets.cmake)
  camsync_embed("${CAMSYNC_CONSOLE_DIR}" ${CMAKE_CURRENT_BINARY_DIR}/embedded.c)
  file(GLOB http_sources CONFIGURE_DEPENDS http/*.c)
  target_sources(cs_server PRIVATE ${http_sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded.c)
  target_include_directories(cs_server SYSTEM PRIVATE ${LWS_INCLUDE_DIRS})
  # It is loaded when asked for (see http/library.h), under the name that linking would record.
  find_library(LWS_FILE websockets HINTS ${LWS_LIBRARY_DIRS} REQUIRED)
  file(REAL_PATH ${LWS_FILE} lws_name)
  get_filename_component(lws_name ${lws_name} NAME)
  # Only its OBJ reader is used, so the C++ library behind its glTF reader is not to be loaded.
  target_link_libraries(cs_server PRIVATE cs_level_import)
  target_link_options(cs_server INTERFACE LINKER:--as-needed)
  target_compile_definitions(cs_server PRIVATE CS_WITH_HTTP CS_LWS_NAME="${lws_name}")
  target_link_libraries(cs_server PRIVATE ${CMAKE_DL_LIBS})
endif()

if(CAMSYNC_NATS AND NATS_FOUND)
  target_sources(cs_server PRIVATE nats/edge.c nats/fetch.c nats/library.c nats/link.c nats/nats.c nats/origin.c nats/pool.c
                                   nats/lookup.c nats/publication.c nats/restore.c nats/url.c)
  target_include_directories(cs_server SYSTEM PRIVATE ${NATS_INCLUDE_DIRS})
  # It too is loaded when asked for, by its soname, which has the major and minor version.
  string(REGEX MATCH "^[0-9]+\\.[0-9]+" nats_version ${NATS_VERSION})
  target_compile_definitions(cs_server PRIVATE CS_WITH_NATS CS_NATS_NAME="libnats.so.${nats_version}")
  target_link_libraries(cs_server PRIVATE ${CMAKE_DL_LIBS})
endif()

add_executable(camsyncd main.c)
target_compile_definitions(camsyncd PRIVATE CS_VERSION="${PROJECT_VERSION}")
target_link_libraries(camsyncd PRIVATE cs_server)
