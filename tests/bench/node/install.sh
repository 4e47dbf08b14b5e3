# shellcheck shell=bash
# Installs the benchmark's Node packages, unless they are newer than their lock file.
command -v npm >/dev/null || need nodejs npm
if [[ ! $ROOT/tests/bench/node/node_modules/.package-lock.json -nt $ROOT/tests/bench/node/package-lock.json ]]; then
    npm ci --prefix "$ROOT/tests/bench/node" --ignore-scripts --no-audit --no-fund >&2
fi
