# shellcheck shell=bash
# What the commands of ./run share: installing packages, and building.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# Debian's own Python, which is the one that sees Debian's Python packages.
PYTHON=/usr/bin/python3
[[ -x $PYTHON ]] || PYTHON=python3

# need PACKAGE...: installs those of these Debian packages that are missing.
need() {
    if ! command -v dpkg-query >/dev/null; then
        echo "Not a Debian system; going on as if these were installed: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing+=("$package")
    done
    [[ ${#missing[@]} -gt 0 ]] || return 0
    [[ $EUID -eq 0 ]] || as_root=(sudo)
    echo "Installing ${missing[*]}" >&2
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq
        -o DPkg::Lock::Timeout=600)
    "${apt[@]}" update >&2 || echo "apt-get update failed; trying the lists at hand" >&2
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
}

# configure FOLDER [CMAKE OPTION]...: prepares a build in FOLDER, under the checkout.
configure() {
    need gcc libc6-dev cmake ninja-build pkgconf libenet-dev libsodium-dev libcglm-dev \
        libuv1-dev libjson-c-dev liblo-dev libwebsockets-dev libwebsockets-evlib-uv libnats-dev \
        libutf8proc-dev g++ libtinygltf-dev
    cmake -S "$ROOT" -B "$ROOT/$1" -G Ninja --log-level=WARNING "${@:2}" >/dev/null
}

compile() {
    configure "$@"
    cmake --build "$ROOT/$1" >&2
}
