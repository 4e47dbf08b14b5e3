# shellcheck shell=bash
# The benchmark's driver and its Node peers.
# shellcheck source=tests/bench/node/install.sh
source "$ROOT/tests/bench/node/install.sh"
"$PYTHON" -m mypy --strict "$ROOT"/tests/bench/driver/*.py
(cd "$ROOT/tests/bench/node" && npx --no eslint . && npx --no -- tsc)
