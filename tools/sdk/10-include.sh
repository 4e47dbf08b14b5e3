# shellcheck shell=bash
# include/: the public headers.
mkdir -p "$SDK/include"
cp "$ROOT"/client/include/*.h "$SDK/include"
