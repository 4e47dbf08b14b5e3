# shellcheck shell=bash
# linux-x86_64/libcamsync.so, or that of this machine's processor.
# shellcheck source=tools/sdk/library.sh
source "$ROOT/tools/sdk/library.sh"

need gcc libc6-dev
build_library "linux-$(uname -m)" libcamsync.so
