# shellcheck shell=bash
# build                 build/bin/camsyncd, build/bin/camsync and build/lib/libcamsync.so
compile build -DCMAKE_BUILD_TYPE=Release
