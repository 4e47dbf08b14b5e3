# shellcheck shell=bash
# The console: types, ESLint and formatting. Building it makes library/abi.ts, which they need.
"$ROOT/tools/console.sh"
(cd "$ROOT/server/console" && npm run --silent lint)
