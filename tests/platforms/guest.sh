#!/bin/bash
# The part of qemu.sh that makes Debian resemble a Pi: in a chroot beforehand, and `add_hardware` at each boot.
set -euo pipefail
[[ -f /host-certificates.crt ]] || { echo "Run qemu.sh instead." >&2; exit 1; }
export DEBIAN_FRONTEND=noninteractive
# shellcheck source=SCRIPTDIR/../systemd/stand-ins.sh
. /src/tests/systemd/stand-ins.sh

install_packages() {
    printf '#!/bin/sh\nexit 101\n' | install -m 0755 /dev/stdin /usr/sbin/policy-rc.d
    echo force-unsafe-io >/etc/dpkg/dpkg.cfg.d/quick
    # Only the backported kernel has gpio-sim.
    sed -n 's/ trixie / trixie-backports /p' /etc/apt/sources.list >/etc/apt/sources.list.d/backports.list
    make_stand_ins
    apt-get update -q
    apt-get install -y -q --no-install-recommends /tmp/stand-ins/*.deb systemd-sysv udev dbus kmod tzdata ca-certificates \
        python3-venv python3-numpy python3-gpiozero avahi-daemon mosquitto network-manager wpasupplicant dnsmasq-base \
        e2fsprogs v4l-utils iw iproute2 busybox gcc swig python3-dev initramfs-tools
    printf 'MODULES=list\nBUSYBOX=n\n' >/etc/initramfs-tools/conf.d/small
    printf 'virtio_pci\nvirtio_blk\next4\n' >/etc/initramfs-tools/modules
    apt-get install -y -q --no-install-recommends -t trixie-backports linux-image-amd64
    # The real lgpio, where apt's would be.
    python3 -m venv --system-site-packages /opt/tools
    /opt/tools/bin/pip install -q setuptools wheel
    rm -f /usr/lib/python3/dist-packages/lgpio.py
    PYPI=1 /opt/tools/bin/pip install -q --no-build-isolation --target /usr/lib/python3/dist-packages lgpio==0.2.2.0
    rm /usr/sbin/policy-rc.d
    # The guest has no network, so its `apt-get update` is given nothing to ask.
    rm -rf /etc/apt/sources.list /etc/apt/sources.list.d/* /var/lib/apt/lists/* /var/cache/apt/archives/*.deb
}

# What install.sh would download.
download_wheels() {
    local numpy opencv
    numpy=$(python3 -c 'import numpy; print(numpy.__version__)') opencv=$(sed -n 's/^OPENCV=//p' /src/systemd/install.sh)
    rm -rf /etc/pip.conf /wheels
    /opt/tools/bin/pip wheel -q --prefer-binary -w /wheels hatchling "numpy==$numpy" "$opencv" /src
    rm /wheels/touchline-*
    # Compiling every module would take minutes under emulation. Those that the installer imports still are.
    printf '[global]\nno-index = true\nfind-links = /wheels\n[install]\ncompile = false\n' >/etc/pip.conf
}

configure() {
    echo '/dev/vdb /src ext4 defaults' >/etc/fstab
    cat >/etc/systemd/system/checks.service <<'END'
[Unit]
After=multi-user.target
[Service]
ExecStart=/usr/bin/python3 -um tests.platforms.guest
WorkingDirectory=/src
StandardOutput=tty
TTYPath=/dev/ttyS0
TimeoutStopSec=5
[Install]
WantedBy=graphical.target
END
    cat >/etc/systemd/system/pi-hardware.service <<'END'
[Unit]
Before=touchline.service NetworkManager.service
[Service]
Type=oneshot
ExecStart=/src/tests/platforms/guest.sh add_hardware
[Install]
WantedBy=multi-user.target
END
    systemctl enable --quiet checks.service pi-hardware.service
    systemctl mask --quiet {serial-getty@ttyS0,getty@tty1,getty-static,NetworkManager-wait-online,e2scrub_reap}.service timers.target
    printf '[Manager]\nDefaultTimeoutStartSec=600\n' | install -D /dev/stdin /etc/systemd/system.conf.d/emulated.conf
    # As Raspberry Pi OS ships.
    echo 'SUBSYSTEM=="gpio", GROUP="gpio", MODE="0660"' >/etc/udev/rules.d/99-gpio.rules
    groupadd --system --force gpio
    printf '[Journal]\nStorage=volatile\n' | install -D /dev/stdin /usr/lib/systemd/journald.conf.d/40-rpi-volatile-storage.conf
    printf '[main]\nWirelessEnabled=false\n' | install -D /dev/stdin /var/lib/NetworkManager/NetworkManager.state
    echo touchline >/etc/hostname
    mkdir -p /boot/firmware
    /usr/lib/systemd/systemd-update-done # Or the first boot rebuilds caches that apt has just made.
}

# A Pi 4's header and revision, a camera, and two radios: the Pi's, and a tablet's in a network of its own.
add_hardware() {
    local chip=/sys/kernel/config/gpio-sim/pi
    modprobe -a gpio-sim mac80211_hwsim
    modprobe vivid node_types=0x80001 num_inputs=1 input_types=0 # A webcam, and a touch sensor to hang it by.
    mountpoint -q /sys/kernel/config || mount -t configfs none /sys/kernel/config
    mkdir -p $chip/bank
    echo 58 >$chip/bank/num_lines
    echo pinctrl-bcm2711 >$chip/bank/label
    echo 1 >$chip/live
    printf 'Hardware\t: BCM2835\nRevision\t: c03114\n' | cat /proc/cpuinfo - >/run/cpuinfo
    mount --bind /run/cpuinfo /proc/cpuinfo
    udevadm settle
    ip netns add tablet
    iw phy phy1 set netns name tablet
}

"$1"
