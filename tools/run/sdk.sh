# shellcheck shell=bash
# sdk [PART]...         make what a game ships with, in build/sdk: libraries, headers, packages
#
# Each part is a script tools/sdk/NUMBER-PART.sh. They run in order of number, with SDK set to the
# output folder and VERSION to camsync's. One that builds on another calls `sdk_part PART` first.

SDK=${CAMSYNC_SDK:-$ROOT/build/sdk}
# shellcheck disable=SC2034 # for the parts
VERSION=$(sed -n 's/^#define CAMSYNC_VERSION "\(.*\)"/\1/p' "$ROOT/client/include/camsync.h")
mapfile -t sdk_parts < <(basename -s .sh "$ROOT"/tools/sdk/[0-9]*.sh | cut -d - -f 2-)
sdk_made=" "

# sdk_part PART: makes that part, unless this run already has.
sdk_part() {
    [[ $sdk_made != *" $1 "* ]] || return 0
    sdk_made+="$1 "
    # shellcheck disable=SC1090
    source "$ROOT"/tools/sdk/[0-9][0-9]-"$1".sh
}

for part in "$@"; do
    [[ " ${sdk_parts[*]} " != *" $part "* ]] || continue
    echo "./run sdk: there is no part \"$part\"; the parts are ${sdk_parts[*]}" >&2
    exit 2
done
[[ $# -eq 0 ]] || sdk_parts=("$@")
mkdir -p "$SDK"
SDK=$(realpath "$SDK")
for part in "${sdk_parts[@]}"; do
    sdk_part "$part"
done
echo "$SDK"
