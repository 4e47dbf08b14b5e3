# shellcheck shell=bash
# Builds the npm package into client/web/dist: the library as wasm, and the TypeScript over it.
# It installs what it lacks, and repeats only the steps whose inputs have changed.
# shellcheck source=tools/sources.sh
source "$ROOT/tools/sources.sh"

WEB=$ROOT/client/web WASM_BUILD=$ROOT/build/wasm NODE_BIN=$ROOT/node_modules/.bin

# step NAME RESULT INPUT...: runs make_NAME, unless RESULT was made from these very inputs.
step() {
    local sum file=$WASM_BUILD/$1.sum
    sum=$(cksum "$ROOT/tools/web.sh" "${@:3}" | cksum)
    [[ ! -e $2 || ! -f $file || $(<"$file") != "$sum" ]] || return 0
    mkdir -p "$WASM_BUILD"
    rm -f "$file"
    "make_$1"
    echo "$sum" >"$file"
}

make_packages() {
    command -v npm >/dev/null || need nodejs npm
    (cd "$ROOT" && npm ci --ignore-scripts --no-audit --no-fund --fetch-retries=1 --loglevel=error)
}

make_abi() {
    "$PYTHON" "$ROOT/tools/wasm_abi.py" "$WEB/src/abi.ts" "$WASM_BUILD/exports"
}

make_toolchain() {
    local json sodium
    json=$(source_of json-c)
    sodium=$(source_of libsodium)
    cmake -S "$ROOT/client/wasm" -B "$WASM_BUILD" -G Ninja --log-level=ERROR -Wno-dev \
        -DJSON_C_SOURCE="$json" -DSODIUM_SOURCE="$sodium" -DEXPORTS="$WASM_BUILD/exports" \
        -DCGLM_INCLUDE="$(pkg-config --variable=includedir cglm)" >/dev/null
    mkdir -p "$WASM_BUILD/licenses"
    cp "$json/COPYING" "$WASM_BUILD/licenses/json-c.txt"
    cp "$sodium/LICENSE" "$WASM_BUILD/licenses/libsodium.txt"
    cp /usr/share/doc/wasi-libc/copyright "$WASM_BUILD/licenses/wasi-libc.txt"
    cp /usr/share/doc/libcglm-dev/copyright "$WASM_BUILD/licenses/cglm.txt"
}

make_package() {
    local bundle=("$NODE_BIN/esbuild" --bundle --format=esm --target=es2022 --packages=external
        --log-level=warning --outdir="$WEB/dist")
    "${bundle[@]}" "$WEB/src/index.ts"
    "${bundle[@]}" --platform=node "$WEB/src/node.ts"
    cp -r "$WASM_BUILD/camsync.wasm" "$WASM_BUILD/licenses" "$WEB/dist"
}

build_web() {
    need clang lld wasi-libc libclang-rt-dev-wasm32 libcglm-dev pkgconf python3 cmake ninja-build
    step packages "$ROOT/node_modules/three" "$ROOT/package-lock.json" >&2
    step abi "$WEB/src/abi.ts" "$ROOT"/client/{include/*.h,wasm/glue.h} "$ROOT"/proto/*.{h,def} \
        "$ROOT"/tools/{wasm_abi,table}.py
    step toolchain "$WASM_BUILD/build.ninja" "$ROOT/tools/sources.sh"
    cmake --build "$WASM_BUILD" >"$WASM_BUILD/log" || { grep -v '^\[' "$WASM_BUILD/log" >&2 && return 1; }
    step package "$WEB/dist/index.js" "$WEB"/src/*.ts "$WASM_BUILD/camsync.wasm"
}

# The package's declarations, which a type check of the console and the tarball need.
build_web_types() {
    "$NODE_BIN/tsc" -p "$WEB"
}
