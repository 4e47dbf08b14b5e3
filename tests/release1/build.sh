#!/usr/bin/env bash
# Builds release 1 from this repository's history into build-release1/out, once, for the tests and
# the benchmark. It exits with 3 in a checkout that lacks that commit.
set -euo pipefail
commit=0334236
root=$(cd "$(dirname "$0")/../.." && pwd)
folder=$root/build-release1

mkdir -p "$folder/source"
exec 9>"$folder/lock"
flock 9
[[ ! -f $folder/done ]] || exit 0
if ! git -C "$root" cat-file -e "$commit^{commit}" 2>/dev/null; then
    echo "this checkout's history lacks release 1, commit $commit" >&2
    exit 3
fi
git -C "$root" archive "$commit" | tar -xC "$folder/source"
cmake -S "$folder/source" -B "$folder/out" -G Ninja -DCAMSYNC_NATS=OFF >&2
cmake --build "$folder/out" --target camsync camsyncd camsync_cli >&2
touch "$folder/done"
