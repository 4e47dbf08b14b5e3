set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "camsync" CACHE STRING "The Debian package's Maintainer")
set(CPACK_PACKAGE_DESCRIPTION
    "The daemon, the command-line tool, and the library that a game links, with its header.
Installing starts nothing: `systemctl enable --now camsyncd` does.")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/cmake/debian/stage.cmake)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS libsodium-dev)
# The daemon loads libwebsockets when asked to, so dpkg-shlibdeps does not see it.
if(CAMSYNC_HTTP AND LWS_FOUND)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS libwebsockets-evlib-uv)
endif()
if(CAMSYNC_NATS AND NATS_FOUND)
  string(REGEX MATCH "^[0-9]+\\.[0-9]+" nats_version ${NATS_VERSION})
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libnats${nats_version})
endif()
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA conffiles triggers postinst prerm postrm)
list(TRANSFORM CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA PREPEND ${PROJECT_SOURCE_DIR}/cmake/debian/)
include(CPack)
