#!/bin/bash
# Boots Debian under qemu with a simulated GPIO chip, camera and Wi-Fi radio, installs Touchline there and uses it.
# Needs root, debootstrap, qemu-system-x86 and e2fsprogs, and the network to prepare; the guest has none.
#
#   sudo tests/platforms/qemu.sh FOLDER [STAGE]...
#
# Each stage is one boot, and a function in guest.py. Only `install` starts from a fresh disk.
# FOLDER keeps the prepared system for the next run, the disk, and each boot's console.
set -euo pipefail
mkdir -p "${1:?a folder to work in}"
work=$(readlink -f "$1") source=$(readlink -f "$(dirname "$0")/../..")
root=$work/root
shift
(($#)) || set -- install play recover

# What the console shows when a stage is over. The power is then cut.
declare -A ENDINGS=([install]="reboot: Power down" [play]="^Cut the power" [recover]="sysrq: Resetting")
# Without the first the kernel may not boot under emulation. The other two let qemu reuse what it has translated.
FOR_EMULATION="no_timer_check mitigations=off norandmaps"

in_chroot() {
    unshare --mount --pid --fork --mount-proc="$root/proc" chroot "$root" \
        env -i PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 PIP_CERT=/host-certificates.crt /src/tests/platforms/guest.sh "$1"
}

copy_source() {
    rm -rf "$root/src" "$work/source.img"
    mkdir "$root/src"
    git -C "$source" ls-files -z --cached --others --exclude-standard |
        tar -C "$source" --null --ignore-failed-read -T - -c | tar -C "$root/src" -x
    # A disk of its own, so that a later stage can be run again with a changed guest.py.
    mkfs.ext4 -q -d "$root/src" "$work/source.img" 512M >/dev/null
}

make_disk() {
    cp /etc/resolv.conf /etc/hosts "$root/etc/"
    cp /etc/ssl/certs/ca-certificates.crt "$root/host-certificates.crt"
    [[ -f $work/prepared ]] || in_chroot install_packages
    touch "$work/prepared"
    in_chroot download_wheels
    in_chroot configure
    rm -f "$work/system.img"
    mkfs.ext4 -q -E lazy_itable_init=0 -d "$root" "$work/system.img" 4G >/dev/null
}

boot() {
    local console=$work/$1.log ending=${ENDINGS[$1]}
    : >"$console"
    qemu-system-x86_64 -accel tcg -cpu Nehalem -m 2048 -nodefaults -display none -no-reboot -serial "file:$console" \
        -drive "file=$work/system.img,format=raw,if=virtio" -drive "file=$work/source.img,format=raw,if=virtio" \
        -kernel "$root/vmlinuz" -initrd "$root/initrd.img" \
        -append "root=/dev/vda rw console=ttyS0 $FOR_EMULATION loglevel=1 systemd.show_status=no systemd.setenv=STAGE=$1" &
    local qemu=$! deadline=$((SECONDS + 1800))
    while kill -0 $qemu 2>/dev/null && ((SECONDS < deadline)) && ! grep -aEq "$ending|^Given up" "$console"; do sleep 0.5; done
    kill -KILL $qemu 2>/dev/null || true
    wait $qemu 2>/dev/null || true
    grep -aE '^(ok|FAILED):' "$console" || true
    if grep -aq ^FAILED: "$console" || ! grep -aEq "$ending" "$console"; then
        echo "The stage $1 failed: see $console" >&2
        exit 1
    fi
    echo "ok: the stage $1 ends with \"${ending#^}\""
}

[[ -f $root/etc/debian_version ]] || debootstrap --variant=minbase trixie "$root"
copy_source
for stage; do
    [[ $stage != install ]] || make_disk
    boot "$stage"
done
