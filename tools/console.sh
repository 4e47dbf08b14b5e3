#!/usr/bin/env bash
# Builds the console into build/console, which CAMSYNC_CONSOLE_DIR embeds in camsyncd.
# It installs what it lacks, and repeats only the steps whose inputs have changed.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$ROOT"

page=server/console work=build/console-parts
wasm=(clang --target=wasm32-wasi -std=c11 -I. -Iclient/include -D_GNU_SOURCE)

# step NAME RESULT INPUT...: runs make_NAME, unless RESULT was made from these very inputs.
step() {
    local sum
    sum=$(cksum tools/console.sh "${@:3}" | cksum)
    [[ ! -e $2 || ! -f $work/$1.sum || $(<"$work/$1.sum") != "$sum" ]] || return 0
    rm -f "$work/$1.sum"
    "make_$1"
    echo "$sum" >"$work/$1.sum"
}

make_packages() {
    command -v npm >/dev/null || need nodejs npm
    (cd "$page" && npm ci --ignore-scripts --no-audit --no-fund --fetch-retries=1 --loglevel=error)
}

make_library() {
    need clang lld wasi-libc libclang-rt-dev-wasm32 libcglm-dev pkgconf python3
    # Of the host's headers, only cglm's may be seen.
    mkdir -p "$work/include"
    ln -sfn "$(pkg-config --variable=includedir cglm)/cglm" "$work/include/cglm"
    "${wasm[@]}" -O2 -DNDEBUG -ffp-contract=off -fno-math-errno -fvisibility=hidden -Wall -Wextra \
        -isystem "$work/include" -mexec-model=reactor \
        -Wl,--export-dynamic,--strip-all,--stack-first,-z,stack-size=1048576 \
        "${sources[@]}" -o "$work/camsync.wasm"
    "$PYTHON" tools/wasm_abi.py "${wasm[@]}" >"$page/library/abi.ts"
}

make_page() {
    rm -rf "$work/page"
    "$page/node_modules/.bin/esbuild" "console=$page/main.ts" "console=$page/styles/console.css" \
        --bundle --minify --format=esm --target=es2022 --log-level=warning --outdir="$work/page"
    cp "$page/index.html" "$page/icon.svg" "$work/camsync.wasm" "$work/page"
    cp "$page/node_modules/three/LICENSE" "$work/page/three-license.txt"
    rm -rf build/console
    mv "$work/page" build/console
}

mkdir -p "$work"
sources=(client/{core,solver,wasm}/*.c client/formats/{bvh,lines,motion,skeleton}.c)
for file in proto/*.c; do
    [[ $file == proto/seal.c || $file == proto/token.c ]] || sources+=("$file")
done
step packages "$page/node_modules/three" "$page/package-lock.json" >&2
step library "$page/library/abi.ts" "${sources[@]}" proto/*.{h,def} client/*/*.h tools/wasm_abi.py
mapfile -t files < <(find "$page" -name node_modules -prune -o -type f -print | sort)
step page build/console/index.html "${files[@]}" "$work/camsync.wasm"
