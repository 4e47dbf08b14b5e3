# shellcheck shell=bash
# windows-x86_64/camsync.dll, and camsync.lib, which Visual C++ and MinGW link against.
# shellcheck source=tools/sdk/library.sh
source "$ROOT/tools/sdk/library.sh"

need gcc-mingw-w64-x86-64-win32 lld
exports=$ROOT/build/sdk-parts/windows-x86_64/camsync.def
build_library windows-x86_64 camsync.dll --toolchain "$ROOT/cmake/mingw.cmake" \
    -DCMAKE_SHARED_LINKER_FLAGS="-Wl,--output-def,'$exports'"
lld-link /def:"$exports" /machine:x64 /out:camsync.dll /implib:"$SDK/windows-x86_64/camsync.lib"
cp /usr/share/doc/mingw-w64-common/copyright "$SDK/windows-x86_64/licenses/mingw-w64.txt"
