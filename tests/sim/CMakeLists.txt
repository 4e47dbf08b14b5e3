add_library(sim STATIC audit.c disk.c game.c network.c world.c)
target_link_libraries(sim PUBLIC cs_hub camsync_static PkgConfig::CMOCKA m)
camsync_tests(sim)

add_library(sim_show OBJECT soak.c)
target_link_libraries(sim_show PUBLIC sim)

function(add_soak name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE sim_show)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endfunction()

# Passes only if the simulation fails, for that reason, and names its seed.
function(expect_caught name reason)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION
                       "FAILED: [^\n]*(${reason}).*soak --seed [0-9]+")
endfunction()

# Builds the simulation with one product file edited. Linked first, it stands in for the real one.
function(plant name file right wrong reason)
  file(READ ${PROJECT_SOURCE_DIR}/${file} source)
  string(REPLACE "${right}" "${wrong}" source "${source}")
  file(GENERATE OUTPUT ${name}.c CONTENT "${source}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${file})
  add_soak(sim_${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
  expect_caught(sim_catches_${name} "${reason}" sim_${name} 1 60)
endfunction()

add_soak(sim_soak)
add_test(NAME sim_soak COMMAND sim_soak 1 16)

expect_caught(sim_catches_a_forgetful_disk "and lost|differs from the log|older value"
              sim_soak 1 60 forgetful)
plant(a_retry_taken_as_new server/hub/session.c "request->seq <= known->seq" "request->seq < known->seq"
      "applied twice|but was acknowledged as")
plant(an_early_record server/hub/batch.c "frame.commit_us <= limit_us" "frame.commit_us <= limit_us + 500000"
      "minimum delay")
plant(a_missed_overtaking client/replica/replica.c "record->time_us < room->time_us" "false"
      "differs from the log")
plant(play_time_going_back client/source/live.c "playhead->us += dt_us *"
      "playhead->us += error_us + dt_us *" "ran backwards")
