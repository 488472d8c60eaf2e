#!/bin/sh
# Runs the README's commands on a fresh clone of the last commit, in a bare Debian root.
# The root is kept for the next time, with the packages that those commands installed.
# Usage: in_debian.sh RELEASE ROOT 'BOARDS' 'TARGETS', with MIRROR and STRICT in the environment.
set -eu
release=$1 root=$2 boards=$3 targets=$4
sudo=
[ "$(id -u)" = 0 ] || sudo=sudo

if [ ! -e "$root/etc/debian_version" ] || [ -e "$root/debootstrap" ]; then
    echo "Building a root of Debian $release in $root${sudo:+ with sudo}" >&2
    mkdir -p "$root"
    $sudo debootstrap --variant=minbase --include=make "$release" "$root" ${MIRROR:+"$MIRROR"} \
        >"$root.log" || {
        tail "$root.log" >&2
        exit 1
    }
fi

clone=$(mktemp -d)
trap 'rm -rf "$clone"' EXIT
git -c advice.detachedHead=false clone --quiet . "$clone"
$sudo rm -rf "$root/rvcalc"
$sudo cp -R "$clone" "$root/rvcalc"

# shellcheck disable=SC2016 # for the shell in the root
commands='cd /rvcalc
for board in $1; do
    answer=$(echo "19.99*3" | make run BOARD="$board")
    echo "make run BOARD=$board answers $answer"
    [ "$answer" = 59.97 ]
done
for target in $2; do make "$target"; done'

# In namespaces of their own, the mounts and processes end with this command, however it ends.
# shellcheck disable=SC2016
$sudo unshare --mount --pid --kill-child sh -ec '
    mount --rbind /dev "$1/dev"
    mount -t proc proc "$1/proc"
    exec chroot "$@"' sh "$root" \
    env -i HOME=/root PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 STRICT="${STRICT:-}" \
    sh -ec "$commands" sh "$boards" "$targets"
