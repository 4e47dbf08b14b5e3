# The tests here also compile these two against release 1's header.
foreach(name pinned_show released_structs)
  add_executable(${name} ../support/src/${name}.c)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(${name} PRIVATE camsync::camsync m)
endforeach()
