if(NOT CAMSYNC_PROGRAMS)
  return()
endif()

add_library(fuzz_targets STATIC targets.c world.c to_daemon.c to_client.c stored.c feed.c typed.c levels.c)
target_link_libraries(fuzz_targets PUBLIC cs_hub cs_formats cs_level_load PkgConfig::CMOCKA)

camsync_tests(fuzz_targets)
target_link_options(fuzz_sweeps PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)

# `./run fuzz` builds this one, with clang.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzzer.c)
target_link_libraries(fuzzer PRIVATE fuzz_targets)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
