# shellcheck shell=bash
# The Debian package's scripts, and the script that runs the export checkers.
shellcheck "$ROOT"/cmake/debian/{postinst,prerm,postrm}
# shellcheck source=tests/bench/node/install.sh
source "$ROOT/tests/bench/node/install.sh"
(cd "$ROOT/tests/bench/node" && npx --no -- eslint --stdin <"$ROOT/tests/cli/checkers/check.js")
