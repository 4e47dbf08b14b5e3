# Everything installed finds the rest by relative paths, so the prefix can be chosen or moved later.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/camsync)
install(TARGETS camsync camsync_archive EXPORT camsync
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY client/include/ TYPE INCLUDE)
install(FILES LICENSE TYPE DOC RENAME copyright)

install(EXPORT camsync NAMESPACE camsync:: FILE camsync-targets.cmake DESTINATION ${cmake_folder})
configure_file(cmake/camsync-config.cmake.in package/camsync-config.cmake @ONLY)
write_basic_package_version_file(package/camsync-config-version.cmake
                                 COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/camsync-config.cmake
              ${PROJECT_BINARY_DIR}/package/camsync-config-version.cmake
        DESTINATION ${cmake_folder})

file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
                                 ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN camsync_needs " -l" pc_needs)
list(JOIN camsync_system_libraries " -l" pc_system)
configure_file(cmake/camsync.pc.in package/camsync.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/camsync.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(NOT CAMSYNC_PROGRAMS)
  return()
endif()

install(TARGETS camsync_cli camsyncd)
install(DIRECTORY docs/ TYPE DOC)
install(FILES server/deploy/camsyncd.env TYPE DOC)
install(FILES server/deploy/camsyncd.service DESTINATION lib/systemd/system)
install(FILES server/deploy/camsync.sysusers DESTINATION lib/sysusers.d RENAME camsync.conf)

# The pages come from running the programs.
if(NOT CMAKE_CROSSCOMPILING)
  set(pages ${PROJECT_BINARY_DIR}/man/camsync.1 ${PROJECT_BINARY_DIR}/man/camsyncd.1)
  add_custom_command(OUTPUT ${pages}
    COMMAND sh ${PROJECT_SOURCE_DIR}/cmake/manual.sh $<TARGET_FILE:camsync_cli>
            $<TARGET_FILE:camsyncd> ${PROJECT_VERSION} ${PROJECT_BINARY_DIR}/man
    DEPENDS camsync_cli camsyncd cmake/manual.sh cmake/manual.awk VERBATIM)
  add_custom_target(camsync_manual ALL DEPENDS ${pages})
  install(FILES ${pages} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/package.cmake)
endif()
