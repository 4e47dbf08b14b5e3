#!/usr/bin/env bash
# Builds the console into build/console, which CAMSYNC_CONSOLE_DIR embeds in camsyncd.
# It installs what it lacks, and repeats only the steps whose inputs have changed.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/setup.sh"
# shellcheck source=tools/web.sh
source "$ROOT/tools/web.sh"
cd "$ROOT"

page=server/console work=build/console-parts

make_page() {
    rm -rf "$work"
    node "$page/shots.mjs"
    "$NODE_BIN/esbuild" "console=$page/main.ts" "console=$page/styles/console.css" \
        --bundle --minify --format=esm --target=es2022 --log-level=warning --outdir="$work"
    cp "$page/index.html" "$page/icon.svg" "$WEB/dist/camsync.wasm" "$work"
    cp node_modules/three/LICENSE "$work/three-license.txt"
    cp node_modules/mediabunny/LICENSE "$work/mediabunny-license.txt"
    tail -n +1 "$WEB"/dist/licenses/* | sed "s|$WEB/dist/licenses/||" >"$work/wasm-licenses.txt"
    rm -rf build/console
    mv "$work" build/console
}

build_web
mapfile -t files < <(find "$page" -name node_modules -prune -o -type f ! -name shots.json -print | sort)
step page build/console/index.html tools/console.sh "${files[@]}" docs/shots/*.jsonl \
    "$WEB"/dist/{index.js,camsync.wasm}
