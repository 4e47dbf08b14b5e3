# shellcheck shell=bash
# generate              rewrite what is derived from the parameter table
need python3
"$PYTHON" "$ROOT/tools/generate.py" "$@"
