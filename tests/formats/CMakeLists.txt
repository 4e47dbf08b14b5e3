if(CAMSYNC_PROGRAMS)
  camsync_tests(cs_formats)
endif()
