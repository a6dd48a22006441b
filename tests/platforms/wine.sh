#!/bin/bash
# Runs the README's two Windows commands on a Windows Python under Wine.
# Needs root, debootstrap, micromamba and the network. Wine is Trixie's, in a chroot: Bookworm's is too old for
# the newest libraries.
#
#   sudo tests/platforms/wine.sh FOLDER [PYTEST ARGUMENT]...
#
# The test command is given the arguments, or else check_commands.py. FOLDER keeps what was installed.
set -euo pipefail
mkdir -p "${1:?a folder to work in}"
root=$(readlink -f "$1") source=$(readlink -f "$(dirname "$0")/../..")
shift
(($#)) || set -- tests/platforms/check_commands.py

[[ -f $root/etc/debian_version ]] || debootstrap --variant=minbase trixie "$root"
[[ -d $root/python ]] ||
    CONDA_OVERRIDE_WIN=10 micromamba create -y -q -p "$root/python" --platform win-64 -c conda-forge python=3.13
cp /etc/resolv.conf /etc/hosts "$root/etc/"
cp /etc/ssl/certs/ca-certificates.crt "$root/host-certificates.crt"

mkdir -p "$root/src"
find "$root/src" -mindepth 1 -maxdepth 1 ! -name .venv -exec rm -rf {} +
git -C "$source" ls-files -z --cached --others --exclude-standard |
    tar -C "$source" --null --ignore-failed-read -T - -c | tar -C "$root/src" -x

# In a process tree of its own, so that Wine's servers end with it.
unshare --mount --pid --fork --kill-child --mount-proc="$root/proc" chroot "$root" \
    env -i PATH=/usr/sbin:/usr/bin HOME=/root LANG=C.UTF-8 /src/tests/platforms/windows.sh "$@"
