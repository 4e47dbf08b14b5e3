# shellcheck shell=bash
# The sources of the libraries that are compiled into the wasm and the SDK's libraries.
#
# Each is Debian's archive of the upstream release, pinned by checksum, and fetched once into
# build/sources. CAMSYNC_SOURCES names a folder to take them from in place of Debian: it holds the
# archives, which are checked in the same way, or folders named enet, json-c and libsodium.

# NAME: Debian release, archive, SHA-256.
declare -A PINNED=(
    [enet]="trixie enet_1.3.18+ds.orig.tar.xz f1ba5f8aaf253cb19b9545031450bf74122f151435998259ca978808e9e4fec3"
    [json-c]="bookworm json-c_0.16.orig.tar.gz 3ecaeedffd99a60b1262819f9e60d7d983844073abc74e495cb822b251904185"
    [libsodium]="bookworm libsodium_1.0.18.orig.tar.gz d59323c6b712a1519a5daf710b68f5e7fde57040845ffec53850911f10a5d4f4"
)

# The Debian mirror that apt uses, or on another system, Debian's own.
debian_mirror() {
    # shellcheck disable=SC2016 # apt fills in $(REPO_URI)
    apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 2>/dev/null | grep -m 1 . ||
        echo https://deb.debian.org/debian
}

# download_source NAME RELEASE FOLDER: uses lists of its own, so apt's settings stay as they are.
download_source() {
    local keyring=/usr/share/keyrings/debian-archive-keyring.gpg state=$3/apt-$2
    command -v apt-get >/dev/null || return 1
    need debian-archive-keyring
    mkdir -p "$state/lists/partial"
    echo "deb-src [signed-by=$keyring] $(debian_mirror) $2 main" >"$state/sources.list"
    local apt=(apt-get -qq -o "Dir::Etc::sourcelist=$state/sources.list" -o Dir::Etc::sourceparts=-
        -o "Dir::State::lists=$state/lists" -o "Dir::Cache=$state" -o "APT::Sandbox::User=$(id -un)")
    echo "Fetching the source of $1 from Debian" >&2
    (cd "$3" && "${apt[@]}" update && "${apt[@]}" source --download-only --tar-only "$1") >&2
    rm -rf "$state"
}

# source_of NAME: prints the folder that holds that library's source.
source_of() {
    local release archive sum cache=$ROOT/build/sources given=${CAMSYNC_SOURCES:-}
    read -r release archive sum <<<"${PINNED[$1]}"
    if [[ -n $given && -d $given/$1 ]]; then
        realpath "$given/$1"
        return
    fi
    local file=${given:-$cache}/$archive folder=$cache/$1-${sum:0:8}
    mkdir -p "$cache"
    [[ -n $given || -f $file ]] || download_source "$1" "$release" "$cache" || true
    if [[ ! -f $file ]]; then
        echo "The source of $1 is missing: put $archive, or a folder $1, in the folder that" \
            "CAMSYNC_SOURCES names${given:+ ($given)}." >&2
        return 1
    fi
    if [[ $(sha256sum <"$file") != "$sum  -" ]]; then
        echo "$file is not the pinned source of $1: its SHA-256 should be $sum." >&2
        return 1
    fi
    if [[ ! -d $folder ]]; then
        [[ $archive != *.xz ]] || need xz-utils
        mkdir -p "$folder.part"
        tar -xf "$file" -C "$folder.part" --strip-components=1 --no-same-owner || return
        mv "$folder.part" "$folder"
    fi
    echo "$folder"
}
