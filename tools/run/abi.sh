# shellcheck shell=bash
# abi [--add]           check the library against client/abi.txt; or add what is new to it
need python3
configure build
cmake --build "$ROOT/build" --target camsync >&2
"$PYTHON" "$ROOT/tools/abi.py" "$@"
