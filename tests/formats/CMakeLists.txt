if(CAMSYNC_PROGRAMS)
  camsync_tests(cs_formats)
  target_link_options(formats_survival PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)
endif()
