# shellcheck shell=bash
# Shared by `install` and `with-servers`.

# Where the servers' packages are unpacked. Unprivileged workers must be able to read it.
unpacked=${ANYGET_SERVER_CACHE:-/var/cache/anyget-real-servers}/unpacked
# A Python environment with warcio, which Debian does not package.
warcio=${unpacked%/*}/warcio

die() {
    echo "${0##*/}: $*" >&2
    exit 1
}

[[ $EUID == 0 ]] || die "run this as root: the servers use chroot and switch to other users"
