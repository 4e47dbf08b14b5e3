# shellcheck shell=bash
# package               build, then make the Debian package build/camsync_VERSION_ARCH.deb
need dpkg-dev file
# shellcheck source=tools/run/build.sh
source "$ROOT/tools/run/build.sh"
(cd "$ROOT/build" && umask 022 && cpack)
