#!/usr/bin/env bash
# Runs `./run test` on Debian 13, whose libraries are newer: on a copy of the checkout's files, in a
# chroot that is kept in build-debian13/. Arguments are passed on to pytest.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/../../tools/setup.sh"
[[ $EUID -eq 0 ]] || exec sudo "$0" "$@"

need debootstrap debian-archive-keyring git rsync
system=$ROOT/build-debian13
if [[ ! -f $system/installed ]]; then
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    echo "Installing Debian 13 in $system" >&2
    rm -rf "$system"
    debootstrap --variant=minbase trixie "$system" ${mirror:+"$mirror"} >/dev/null
    apt-config dump | grep -i '^Acquire::.*proxy' >"$system/etc/apt/apt.conf.d/proxy" || true
    touch "$system/installed"
fi
rsync -a --delete --exclude=/build\* --exclude=/.git --exclude=node_modules "$ROOT/" "$system/camsync"

# The mounts end with the namespace.
# shellcheck disable=SC2016
unshare --mount sh -ec 'mount --rbind /proc "$0/proc"; mount --rbind /dev "$0/dev"
    exec chroot "$0" env -u CMAKE_C_COMPILER_LAUNCHER LANG=C.UTF-8 PYTEST_ADDOPTS="$*" /camsync/run test' \
    "$system" "$@"
