# shellcheck shell=bash
# demo [CLIP.bvh]...    run a show on a real daemon, measure it and draw it; --console keeps one running

# The compiler is heard only if it fails.
build_quietly() {
    local said
    said=$(cmake --build "$ROOT/build" "$@" 2>&1) || {
        echo "$said" >&2
        exit 1
    }
}

if [[ " $* " == *" --console "* ]]; then
    "$ROOT/run" build
else
    [[ -x $ROOT/build/bin/camsync-demo ]] || echo "Building camsync" >&2
    configure build -DCMAKE_BUILD_TYPE=Release
    build_quietly --target camsync_demo camsync_cli
fi
exec "$ROOT/build/bin/camsync-demo" "$@"
