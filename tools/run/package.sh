# shellcheck shell=bash
# package               build, then make the Debian package build/camsync_VERSION_ARCH.deb
need dpkg-dev file
# Unlike a plain build, a package does not go on without the console unless it is told to.
[[ ${CAMSYNC_CONSOLE-} == 0 ]] || "$ROOT/tools/console.sh"
# shellcheck source=tools/run/build.sh
source "$ROOT/tools/run/build.sh"
(cd "$ROOT/build" && umask 022 && cpack)
