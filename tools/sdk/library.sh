# shellcheck shell=bash
# What the parts that make a library share.
# shellcheck source=tools/sources.sh
source "$ROOT/tools/sources.sh"

# build_library PLATFORM FILE [CMAKE OPTION]...: leaves FILE, and its licences, in $SDK/PLATFORM.
build_library() {
    local work=$ROOT/build/sdk-parts/$1 licenses=$SDK/$1/licenses enet sodium
    need cmake ninja-build pkgconf libcglm-dev
    enet=$(source_of enet)
    sodium=$(source_of libsodium)
    cmake -S "$ROOT/tools/sdk/library" -B "$work" -G Ninja --log-level=WARNING -Wno-deprecated \
        -DCMAKE_BUILD_TYPE=Release -DENET_SOURCE="$enet" -DSODIUM_SOURCE="$sodium" \
        -DCGLM_INCLUDE="$(pkg-config --variable=includedir cglm)" "${@:3}" >/dev/null
    echo "Building $1/$2" >&2
    cmake --build "$work" --target camsync >"$work/log" || { grep -v '^\[' "$work/log" >&2 && return 1; }
    mkdir -p "$licenses"
    cp "$work/$2" "$SDK/$1"
    cp "$ROOT/LICENSE" "$licenses/camsync.txt"
    cp "$enet/LICENSE" "$licenses/enet.txt"
    cp "$sodium/LICENSE" "$licenses/libsodium.txt"
    cp /usr/share/doc/libcglm-dev/copyright "$licenses/cglm.txt"
}
