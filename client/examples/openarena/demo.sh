#!/usr/bin/env bash
# `./run demo --game`: installs OpenArena, builds camsync with its console, and starts a match.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/../../../tools/setup.sh"

need python3
if [[ " $* " != *" --help "* ]]; then
    if [[ $(uname -sm) != "Linux x86_64" ]]; then
        echo "The OpenArena example needs Linux on x86-64." >&2
        exit 1
    fi
    need openarena xvfb libgl1-mesa-dri
    echo "Building camsync" >&2
    said=$("$ROOT/run" build 2>&1) || {
        echo "$said" >&2
        exit 1
    }
    grep "without the console" <<<"$said" >&2 || true
fi
exec "$PYTHON" -B "$ROOT/client/examples/openarena/demo.py" "$@"
