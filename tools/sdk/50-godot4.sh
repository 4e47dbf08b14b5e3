# shellcheck shell=bash
# godot4/addons/camsync/: the Godot 4 addon, for this machine, and for Windows if that part has been made.
sdk_part linux
need python3
addon=$SDK/godot4/addons/camsync
rm -rf "$addon"
mkdir -p "$addon"
cp "$ROOT"/client/bindings/godot4/addons/camsync/* "$addon"

# build_extension PLATFORM LIBRARY EXTENSION [CMAKE OPTION]...
build_extension() {
    local work=$ROOT/build/sdk-parts/godot4-$1
    cmake -S "$ROOT/client/bindings/godot4" -B "$work" -G Ninja --log-level=WARNING \
        -DCMAKE_BUILD_TYPE=MinSizeRel -DCAMSYNC_LIBRARY="$SDK/$1/$2" "${@:4}" >/dev/null
    echo "Building godot4/addons/camsync/$1/$3" >&2
    cmake --build "$work" -- --quiet >&2
    mkdir -p "$addon/$1"
    cp -r "$work/$3" "$SDK/$1/$2" "$SDK/$1/licenses" "$addon/$1"
}

build_extension "linux-$(uname -m)" libcamsync.so libcamsync_godot.so
[[ ! -f $SDK/windows-x86_64/camsync.dll ]] ||
    build_extension windows-x86_64 camsync.dll camsync_godot.dll --toolchain "$ROOT/cmake/mingw.cmake"
