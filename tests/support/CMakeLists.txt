add_subdirectory(src)
