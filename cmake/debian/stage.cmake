# What Debian wants beyond `cmake --install`, which keeps within its prefix.
set(share ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share)
file(MAKE_DIRECTORY ${CPACK_TEMPORARY_DIRECTORY}/etc/default)
file(RENAME ${share}/doc/camsync/camsyncd.env ${CPACK_TEMPORARY_DIRECTORY}/etc/default/camsyncd)
file(GLOB pages ${share}/man/man1/*.1)
if(pages)
  execute_process(COMMAND gzip -9n ${pages} COMMAND_ERROR_IS_FATAL ANY)
endif()
