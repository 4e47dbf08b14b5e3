# shellcheck shell=bash
# The npm package and the console: types, ESLint and formatting. They need what the build generates.
"$ROOT/tools/console.sh"
(cd "$ROOT" && npm run --silent lint)
