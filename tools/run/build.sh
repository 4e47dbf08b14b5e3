# shellcheck shell=bash
# build                 build/bin/camsyncd, build/bin/camsync and build/lib/libcamsync.so

console=
mkdir -p "$ROOT/build"
[[ -d $ROOT/build/console || ${CAMSYNC_CONSOLE-} == 0 ]] || echo "Building the console" >&2
if [[ ${CAMSYNC_CONSOLE-} == 0 ]]; then
    echo "Building without the console, as CAMSYNC_CONSOLE=0 asks." >&2
elif "$ROOT/tools/console.sh" >"$ROOT/build/console.log" 2>&1; then
    console=build/console
else
    echo "Building without the console, which could not be made: see build/console.log." >&2
fi
compile build -DCMAKE_BUILD_TYPE=Release -DCAMSYNC_CONSOLE_DIR="${console:+$ROOT/$console}"
