# shellcheck shell=bash
# unity/: a package for Unity's package manager, with the libraries in it.
sdk_part linux
sdk_part windows
need python3
"$PYTHON" "$ROOT/tools/unity_package.py" "$SDK" "$VERSION"
