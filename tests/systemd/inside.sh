#!/bin/bash
# The part of chroot.sh that runs inside the chroot.
set -euo pipefail
[[ -f /.touchline-chroot ]] || { echo "Run chroot.sh instead." >&2; exit 1; }
export DEBIAN_FRONTEND=noninteractive
installer=/src/systemd/install.sh
python=/opt/touchline/venv/bin/python

check() { "${@:2}" || { echo "FAILED: $1" >&2; exit 1; }; echo "ok: $1"; }
not() { ! "$@"; }

# shellcheck source=SCRIPTDIR/../systemd/stand-ins.sh
. /src/tests/systemd/stand-ins.sh

like_a_pi() {
    make_stand_ins
    apt-get update -q
    apt-get install -y -q --no-install-recommends systemd tzdata ca-certificates iproute2 /tmp/stand-ins/*.deb
    mkdir -p /boot/firmware
    rm -f /etc/country
}

kept() { cat /var/lib/touchline{,-hub}/access.json /etc/touchline/hub.env /etc/NetworkManager/system-connections/*; }
# In a network of its own, which has nothing but loopback.
serves() { unshare --net sh -c "ip link set lo up && $python -I /src/tests/systemd/serves.py $1"; }

like_a_pi
$installer --purge
check "a hotspot with no country is refused" not $installer --hotspot

$installer --hotspot --country gb --hub | tee /tmp/first.log
pin=$(sed -n 's/^PIN: *//p' /tmp/first.log)
check "it ends with the PIN" grep -Eq '^PIN: +[0-9]{6}$' <(tail -n 1 /tmp/first.log)
check "the PIN is on the SD card" grep -q "$pin" /boot/firmware/touchline-pin.txt
check "NumPy is apt's" $python -Ic 'import cv2, numpy; assert numpy.__file__.startswith("/usr/lib/")'
check "the units are sound" systemd-analyze verify --man=no /etc/systemd/system/touchline*
check "the units are enabled" systemctl is-enabled touchline touchline-hub touchline-power-off.path
check "NetworkManager reads the hotspot" grep -q mode=ap \
    <(nmcli --offline connection modify connection.autoconnect yes </etc/NetworkManager/system-connections/touchline-*)
check "box, broker and hub serve, and a match starts" serves start
before=$(kept)

$installer
check "an upgrade keeps the PINs and passwords" test "$before" = "$(kept)"
check "an upgrade leaves one release" test "$(find /opt/touchline -maxdepth 1 -name 'release-*' | wc -l)" = 1
check "an upgrade keeps the match" serves resume
check "the doctor runs as the service's user" grep -q "No camera is connected" <(touchline doctor --no-input)

echo broken >>/src/pyproject.toml
check "a broken upgrade fails" not $installer
check "and leaves the old release working" touchline --version

$installer --uninstall
check "uninstalling removes the units" test -z "$(find /etc/systemd/system -name 'touchline*')"
check "uninstalling keeps the matches" test -s /var/lib/touchline/journal.sqlite
$installer --purge
check "purging leaves nothing" test -z "$(find /etc /opt /var/lib /boot /usr/local -name 'touchline*')"
check "and no user" not id touchline
useradd touchline
$installer --purge
check "but spares a login of that name" userdel touchline
echo "The installer passed."
