# A game sees camsync::camsync and camsync::static. Every name here starts with camsync, because
# targets and cache variables are shared with the project that embeds this one.
include(${PROJECT_SOURCE_DIR}/cmake/dependencies.cmake)

set(folders api frame following players prediction replica source net solver level director native
            ../server/hub)
list(TRANSFORM folders APPEND /*.c)
file(GLOB sources CONFIGURE_DEPENDS ${folders})
# Older C libraries keep threads, which a look-up of a host name uses, in a library of their own.
check_symbol_exists(pthread_create pthread.h CAMSYNC_HAVE_PTHREAD_IN_LIBC)
if(NOT WIN32 AND NOT CAMSYNC_HAVE_PTHREAD_IN_LIBC)
  list(APPEND system_libraries pthread)
endif()
set(objects $<TARGET_OBJECTS:camsync_objects>)
if(TARGET cs_proto_objects AND NOT WIN32)
  list(APPEND objects $<TARGET_OBJECTS:cs_proto_objects>)
else()
  file(GLOB proto_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/proto/*.c)
  list(APPEND sources ${proto_sources})
endif()

function(camsync_compiles target)
  target_include_directories(${target} PRIVATE include)
  target_include_directories(${target} SYSTEM PRIVATE ${dependency_folders})
  target_compile_definitions(${target} PRIVATE ${enet_definitions})
endfunction()

add_library(camsync_objects OBJECT ${sources})
camsync_compiles(camsync_objects)

if(WIN32)
  add_library(camsync SHARED ${sources})
  camsync_compiles(camsync)
  set_target_properties(camsync PROPERTIES PREFIX "" DEFINE_SYMBOL CAMSYNC_BUILDING_SHARED)
  target_link_options(camsync PRIVATE -static-libgcc)
else()
  add_library(camsync SHARED ${objects})
endif()
set_target_properties(camsync PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  target_link_options(camsync PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,nodelete)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL Linux AND CMAKE_SIZEOF_VOID_P EQUAL 8 AND CMAKE_OBJCOPY)
  # Joined into one object, in which the cs_ names can be local: other libraries use that prefix.
  set(joined ${CMAKE_CURRENT_BINARY_DIR}/camsync.o)
  add_custom_command(OUTPUT ${joined}
    COMMAND ${CMAKE_LINKER} -r -o ${joined} ${objects}
    COMMAND ${CMAKE_OBJCOPY} --wildcard --localize-symbol=*cs_* ${joined}
    DEPENDS camsync_objects ${objects} COMMAND_EXPAND_LISTS VERBATIM)
  add_library(camsync_archive STATIC ${joined})
  target_compile_options(camsync_objects PRIVATE -fno-lto)
  if(TARGET cs_proto_objects)
    target_compile_options(cs_proto_objects PRIVATE -fno-lto)
    add_dependencies(camsync_archive cs_proto_objects)
  endif()
else()
  add_library(camsync_archive STATIC ${objects})
endif()
set_target_properties(camsync_archive PROPERTIES OUTPUT_NAME camsync EXPORT_NAME static
                                                 LINKER_LANGUAGE C)

add_library(camsync::camsync ALIAS camsync)
add_library(camsync::static ALIAS camsync_archive)
set(libraries camsync camsync_archive)
if(NOT PROJECT_IS_TOP_LEVEL AND NOT CAMSYNC_INSTALL)
  set_target_properties(camsync_objects ${libraries} PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

if(CAMSYNC_PROGRAMS OR CAMSYNC_TESTS)
  # With its internals in reach, for the CLI and the tests.
  add_library(camsync_static STATIC ${objects})
  list(APPEND libraries camsync_static)
endif()

foreach(library ${libraries})
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_link_libraries(${library} PRIVATE "$<BUILD_INTERFACE:${found_libraries}>"
                                           ${system_libraries})
endforeach()
set(camsync_needs ${needed_libraries} PARENT_SCOPE)
set(camsync_system_libraries ${system_libraries} PARENT_SCOPE)

if(CAMSYNC_PROGRAMS)
  add_subdirectory(formats)
  add_subdirectory(cli)
  if(PROJECT_IS_TOP_LEVEL)
    add_subdirectory(examples)
    add_subdirectory(demo)
  endif()
endif()

# tools/console.sh compiles these to wasm. This target only tells clang-tidy and editors their flags.
if(CAMSYNC_TESTS)
  file(GLOB wasm_sources CONFIGURE_DEPENDS wasm/*.c)
  add_library(cs_wasm OBJECT EXCLUDE_FROM_ALL ${wasm_sources})
  target_include_directories(cs_wasm PRIVATE include)
  target_include_directories(cs_wasm SYSTEM PRIVATE ${CGLM_INCLUDE_DIRS})
endif()
