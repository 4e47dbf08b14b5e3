# shellcheck shell=bash
# demo [CLIP.bvh]...    run a show on a real daemon, and draw it; --console keeps one running; --game runs OpenArena

[[ ${1-} != --game ]] || exec "$ROOT/client/examples/openarena/demo.sh" "${@:2}"

# The build is heard only if it fails.
quietly() {
    local said
    said=$("$@" 2>&1) || {
        echo "$said" >&2
        exit 1
    }
}

[[ -x $ROOT/build/bin/camsync-demo ]] || echo "Building camsync" >&2
configure build -DCMAKE_BUILD_TYPE=Release
if [[ " $* " == *" --console "* ]]; then
    [[ -d $ROOT/build/console ]] || echo "Building the console, with clang and npm" >&2
    quietly env CAMSYNC_CONSOLE=1 "$ROOT/run" build
    if [[ ! -f $ROOT/build/console/index.html ]]; then
        echo "The console could not be built: see $ROOT/build/console.log" >&2
        exit 1
    fi
fi
quietly cmake --build "$ROOT/build" --target camsync_demo camsync_cli
exec "$ROOT/build/bin/camsync-demo" "$@"
