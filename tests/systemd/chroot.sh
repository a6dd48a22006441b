#!/bin/bash
# Runs the installer for real in a throwaway Debian chroot. Not part of the test suite: it needs root,
# debootstrap, the network and some minutes.
#
#   sudo tests/systemd/chroot.sh bookworm|trixie FOLDER
#
# FOLDER is made with debootstrap unless it is a chroot already. Only the Pi's own packages are stood in
# for. systemd does not run in a chroot, so the units' commands are started by hand, as their user.
set -euo pipefail
suite=${1:?bookworm or trixie} root=$(readlink -f "${2:?a folder for the chroot}")
source=$(readlink -f "$(dirname "$0")/../..")
marker=$root/.touchline-chroot

if [[ ! -f $marker ]]; then
    [[ ! -e $root ]] || { echo "$root exists, and this script did not make it" >&2; exit 1; }
    debootstrap --variant=minbase "$suite" "$root"
    touch "$marker"
fi
printf '#!/bin/sh\nexit 101\n' | install -m 0755 /dev/stdin "$root/usr/sbin/policy-rc.d"
cp /etc/resolv.conf /etc/hosts "$root/etc/"
cp /etc/ssl/certs/ca-certificates.crt "$root/host-certificates.crt"
rm -rf "$root/src"
mkdir "$root/src"
git -C "$source" ls-files -z --cached --others --exclude-standard | tar -C "$source" --null --ignore-failed-read -T - -c | tar -C "$root/src" -x

# Its own mounts and processes, so that nothing is left behind however it ends.
unshare --mount --pid --fork --mount-proc="$root/proc" chroot "$root" \
    env -i PATH=/usr/local/bin:/usr/sbin:/usr/bin LANG=C.UTF-8 PIP_CERT=/host-certificates.crt \
    /src/tests/systemd/inside.sh
