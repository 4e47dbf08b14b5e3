#!/bin/sh
# manual.sh CAMSYNC CAMSYNCD VERSION FOLDER: writes the man pages, from what the programs print.
set -eu
cli=$1 daemon=$2 version=$3 folder=$4

roff() {
    awk -v part="$1" -v version="$version" -f "$(dirname "$0")/manual.awk"
}

# page PROGRAM and see_also OTHER begin and end a page.
page() {
    help=$("$1" --help)
    printf '%s\n' "$help" | roff page
}

see_also() {
    printf '.SH SEE ALSO\n.BR %s (1),\nand the manual in\n.IR /usr/share/doc/camsync .\n' "$1"
}

mkdir -p "$folder"
{
    page "$daemon"
    see_also camsync
} >"$folder/camsyncd.1"
{
    page "$cli"
    echo ".SH EACH COMMAND"
    for command in $("$cli" --help | awk '/^  [a-z]+  +[A-Z]/ { print $1 }'); do
        "$cli" "$command" --help | roff command
    done
    echo ".SH PARAMETERS"
    "$cli" params | roff table
    see_also camsyncd
} >"$folder/camsync.1"
