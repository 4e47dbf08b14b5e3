# shellcheck shell=bash
# portability [NAME]... compile the library for musl and macos, and check it for msvc (Visual C++)
# shellcheck source=tools/sdk/library.sh
source "$ROOT/tools/sdk/library.sh"
SDK=$ROOT/build/portability

portable_musl() {
    need musl-tools
    build_library linux-musl libcamsync.so -DCMAKE_C_COMPILER=musl-gcc -DCAMSYNC_WERROR=ON
}

# Zig's C compiler carries macOS's headers. It comes from conda-forge unless it is on the PATH.
portable_macos() {
    local zig tools=$ROOT/build/zig
    zig=$(command -v zig) || zig=$tools/bin/zig
    if [[ ! -x $zig ]] && ! micromamba create -q -y -p "$tools" -c conda-forge zig; then
        echo "macos: this takes zig, or micromamba to install it" >&2
        return 1
    fi
    mkdir -p "$tools"
    for tool in "cc -target aarch64-macos" ar ranlib; do
        printf '#!/bin/sh\nexec "%s" %s "$@"\n' "$zig" "$tool" >"$tools/macos-${tool%% *}"
        chmod +x "$tools/macos-${tool%% *}"
    done
    ZIG_GLOBAL_CACHE_DIR=$tools/cache build_library macos-arm64 libcamsync.dylib \
        -DCMAKE_SYSTEM_NAME=Darwin -DCMAKE_SYSTEM_PROCESSOR=arm64 -DCAMSYNC_WERROR=ON \
        -DCMAKE_C_COMPILER="$tools/macos-cc" -DCMAKE_AR="$tools/macos-ar" \
        -DCMAKE_RANLIB="$tools/macos-ranlib"
}

portable_msvc() {
    need clang gcc-mingw-w64-x86-64-win32
    build_library windows-x86_64 camsync.dll --toolchain "$ROOT/cmake/mingw.cmake"
    "$PYTHON" "$ROOT/tools/check_msvc.py" "$ROOT/build/sdk-parts/windows-x86_64"
}

[[ $# -gt 0 ]] || set -- musl macos msvc
for name in "$@"; do
    if ! declare -F "portable_$name" >/dev/null; then
        echo "./run portability: \"$name\" is not musl, macos or msvc" >&2
        exit 2
    fi
    "portable_$name"
    echo "$name: ok"
done
