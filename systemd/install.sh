#!/bin/bash
# Installs, upgrades or removes Touchline on 64-bit Raspberry Pi OS. See docs/build.md.
set -euo pipefail
umask 022

HERE=$(dirname "$(readlink -f "$0")")
HOME_DIR=/opt/touchline
VENV=$HOME_DIR/venv
DATA=/var/lib/touchline
HUB_DATA=/var/lib/touchline-hub
HUB_SECRETS=/etc/touchline/hub.env
HUB_PORT=8081
HOTSPOT=/etc/NetworkManager/system-connections/touchline-hotspot.nmconnection
HOTSPOT_ADDRESS=10.42.0.1
CARD=/boot/firmware/touchline-pin.txt
CONSOLE_CARD=/etc/issue.d/touchline.issue
LOG_SETTINGS=/etc/systemd/journald.conf.d/90-touchline.conf
COUNTRIES=/usr/share/zoneinfo/iso3166.tab
# The last release that runs on both Bookworm's NumPy 1.24 and Trixie's 2.2.
OPENCV=opencv-python-headless==4.11.0.86

usage() {
    cat <<'END'
Usage: sudo systemd/install.sh [OPTION]...
Installs Touchline. Run it again to upgrade: matches, boards, settings, PIN, hotspot and hub are kept.

  --hotspot      make the Pi its own Wi-Fi network, from the next boot
  --country XX   the Wi-Fi country, such as GB, FR or JP, if none is set yet
  --no-hotspot   remove the hotspot
  --hub          also run the classroom hub and its broker
  --new-pin      replace the PIN, which signs every screen out
  --uninstall    remove Touchline but keep its data
  --purge        remove Touchline and all its data
END
}

fail() { echo "install.sh: $*" >&2; exit 1; }
step() { echo; echo "== $*"; }
booted() { [[ -d /run/systemd/system ]]; }
apt_install() { DEBIAN_FRONTEND=noninteractive apt-get install -y -q --no-install-recommends "$@"; }
random_text() { /usr/bin/python3 -Ic "import secrets; print(''.join(secrets.choice('$1') for _ in range($2)))"; }
card() { runuser -u touchline -- "$VENV/bin/python" -I - "$@" <"$HERE/card.py"; }
qr() { "$VENV/bin/segno" --compact "$1"; }

read_options() {
    action=install hotspot=keep country="" hub=no new_pin=no
    [[ ! -f $HUB_SECRETS ]] || hub=yes
    while (($#)); do
        case $1 in
            --hotspot) hotspot=add ;;
            --no-hotspot) hotspot=remove ;;
            --country)
                [[ ${2:-} =~ ^[A-Za-z]{2}$ ]] || fail "--country needs two letters, such as GB"
                country=${2^^}
                grep -q "^$country" "$COUNTRIES" ||
                    fail "$country is no ISO country code. The United Kingdom is GB; all are in $COUNTRIES"
                shift
                ;;
            --hub) hub=yes ;;
            --new-pin) new_pin=yes ;;
            --uninstall | --purge) action=${1#--} ;;
            -h | --help) usage; exit ;;
            *) usage >&2; fail "unknown option $1" ;;
        esac
        shift
    done
}

check_system() {
    [[ $(getconf LONG_BIT) == 64 ]] || fail "this system is 32-bit; OpenCV needs 64-bit Raspberry Pi OS"
    grep -Eq '^VERSION_CODENAME=(bookworm|trixie)$' /etc/os-release || fail "needs Raspberry Pi OS Bookworm or Trixie"
    [[ -f $HERE/../pyproject.toml ]] || fail "run it from Touchline's own folder"
    if [[ $hotspot == add && -z $country ]] && ! raspi-config nonint get_wifi_country >/dev/null 2>&1; then
        fail "Wi-Fi stays off until it has a country: add --country GB, with your own country's letters"
    fi
}

install_packages() {
    step "Installing the Pi's own libraries"
    apt-get update -q
    apt_install python3-venv python3-numpy python3-picamera2 python3-lgpio python3-gpiozero avahi-daemon
}

make_user() {
    for group in video render gpio; do
        groupadd --system --force "$group"
    done
    id touchline >/dev/null 2>&1 ||
        useradd --system --user-group --home-dir "$DATA" --no-create-home --shell /usr/sbin/nologin touchline
    usermod --append --groups video,render,gpio touchline
    own_folder "$DATA"
}

own_folder() {
    install -d -m 0700 "$1"
    chown -R --no-dereference touchline: "$1"
}

# Each release gets a new venv, put in place only once it works: a failed upgrade changes nothing.
install_program() {
    step "Installing Touchline"
    mkdir -p "$HOME_DIR"
    fresh=$(mktemp -d "$HOME_DIR/release-XXXXXX")
    trap 'rm -rf "$fresh"' EXIT
    chmod 0755 "$fresh"
    # picamera2 must stay apt's, which matches libcamera, and it breaks under any NumPy but apt's.
    /usr/bin/python3 -m venv --system-site-packages "$fresh"
    local numpy
    numpy=$(/usr/bin/python3 -Ic 'import numpy; print(numpy.__version__)')
    "$fresh/bin/python" -Im pip install --quiet --no-cache-dir --prefer-binary "numpy==$numpy" "$OPENCV" "$HERE/.."
    "$fresh/bin/python" -Ic 'import cv2, picamera2, touchline.commands.run' || fail "the new release does not load"
    sync
    ln -sfn "$fresh" "$VENV.new"
    trap - EXIT
    stop_services
    mv -T "$VENV.new" "$VENV"
    find "$HOME_DIR" -maxdepth 1 -name 'release-*' ! -path "$fresh" -exec rm -rf {} +
    install -m 0755 "$HERE/after-stop.sh" "$HOME_DIR/"
    install -m 0755 "$HERE/touchline" /usr/local/bin/touchline
}

install_hub() {
    step "Setting up the classroom hub"
    apt_install mosquitto
    own_folder "$HUB_DATA"
    mkdir -p "$(dirname "$HUB_SECRETS")"
    [[ -s $HUB_SECRETS ]] || install -m 0600 /dev/stdin "$HUB_SECRETS" <<END
TOUCHLINE_HUB_PASSWORD=$(random_text 0123456789abcdef 32)
TOUCHLINE_JOIN_CODE=$(random_text 0123456789 8)
END
    grep -q ^TOUCHLINE_WATCHER_PASSWORD= "$HUB_SECRETS" ||
        echo "TOUCHLINE_WATCHER_PASSWORD=$(random_text 0123456789abcdef 16)" >>"$HUB_SECRETS"
    local passwords=/etc/mosquitto/touchline.passwd
    install -m 0600 /dev/stdin "$passwords" <<END
hub:$(value_in "$HUB_SECRETS" TOUCHLINE_HUB_PASSWORD)
table:$(value_in "$HUB_SECRETS" TOUCHLINE_JOIN_CODE)
watcher:$(value_in "$HUB_SECRETS" TOUCHLINE_WATCHER_PASSWORD)
END
    mosquitto_passwd -U "$passwords"
    chown mosquitto: "$passwords"
    install -m 0600 -o mosquitto -g mosquitto "$HERE/mosquitto.acl" /etc/mosquitto/touchline.acl
    install -m 0644 "$HERE/mosquitto.conf" /etc/mosquitto/conf.d/touchline.conf
    install -m 0644 "$HERE/touchline-hub.service" /etc/systemd/system/
    services+=(mosquitto.service touchline-hub.service)
}

value_in() { sed -n "s/^$2=//p" "$1"; }

# The profile is only written: starting it now would cut the Wi-Fi link that this script may be run over.
install_hotspot() {
    step "Setting up the Wi-Fi hotspot"
    apt_install network-manager wpasupplicant dnsmasq-base
    [[ -f $HOTSPOT ]] || install -D -m 0600 /dev/stdin "$HOTSPOT" <<END
[connection]
id=touchline-hotspot
uuid=$(/usr/bin/python3 -Ic 'import uuid; print(uuid.uuid4())')
type=wifi
autoconnect=true
autoconnect-priority=100

[wifi]
mode=ap
band=bg
ssid=Touchline-$(random_text 0123456789 4)

[wifi-security]
key-mgmt=wpa-psk
proto=rsn
pairwise=ccmp
group=ccmp
# The Pi's radio cannot host a network with protected management frames.
pmf=1
psk=$(random_text abcdefghjkmnpqrstuvwxyz23456789 12)

[ipv4]
method=shared
address1=$HOTSPOT_ADDRESS/24

[ipv6]
method=disabled
END
}

# Raspberry Pi OS ships with Wi-Fi off in NetworkManager, and setting the country may leave it so.
switch_radio_on() {
    local state=/var/lib/NetworkManager/NetworkManager.state
    if booted && systemctl is-active --quiet NetworkManager.service; then
        nmcli radio wifi on
    elif [[ -f $state ]]; then
        sed -i 's/^WirelessEnabled=.*/WirelessEnabled=true/' "$state"
    fi
}

stop_services() {
    for unit in touchline.service touchline-hub.service; do
        if booted && [[ -f /etc/systemd/system/$unit ]]; then systemctl stop "$unit"; fi
    done
}

start_services() {
    step "Starting"
    install -m 0644 "$HERE"/touchline.service "$HERE"/touchline-power-off.{path,service} /etc/systemd/system/
    # From the next boot: this boot's log may hold the PIN, which the first release printed.
    install -D -m 0644 "$HERE/journald.conf" "$LOG_SETTINGS"
    systemctl enable --quiet "${services[@]}"
    if booted; then
        systemctl daemon-reload
        systemctl restart "${services[@]}" || fail "it did not start. To see why: journalctl -u touchline -n 30"
    fi
}

# Sets `urls`, the surest first.
find_urls() {
    mapfile -t urls < <(card urls "$1")
    [[ ! -f $HOTSPOT ]] || urls=("http://$HOTSPOT_ADDRESS:$1/" "${urls[-1]}")
}

# The same few lines go to the terminal, the SD card's boot folder and a screen plugged into the Pi.
finish() {
    local lines=() ssid password
    if [[ -f $HOTSPOT ]]; then
        ssid=$(value_in "$HOTSPOT" ssid) password=$(value_in "$HOTSPOT" psk)
        step "After the next boot, join the box's Wi-Fi"
        qr "WIFI:T:WPA;S:$ssid;P:$password;;"
        lines+=("Wi-Fi:      $ssid" "Password:   $password")
    fi
    if [[ $hub == yes ]]; then
        find_urls "$HUB_PORT"
        lines+=("Hub:        ${urls[*]}" "Hub PIN:    $hub_pin")
        lines+=("Join code:  $(value_in "$HUB_SECRETS" TOUCHLINE_JOIN_CODE)")
    fi
    find_urls "$port"
    lines+=("Scoreboard: ${urls[*]}" "PIN:        $pin")
    step "Touchline is installed"
    qr "${urls[0]}"
    printf '%s\n' "${lines[@]}"
    printf '%s\n' Touchline "${lines[@]}" "" | install -D -m 0600 /dev/stdin "$CONSOLE_CARD"
    if [[ -d $(dirname "$CARD") ]]; then printf '%s\r\n' Touchline "${lines[@]}" >"$CARD"; fi
    sync
}

install_all() {
    check_system
    services=(touchline-power-off.path touchline.service)
    install_packages
    make_user
    [[ -z $country ]] || raspi-config nonint do_wifi_country "$country" || fail "raspi-config refused the country $country"
    [[ $hotspot != add ]] || install_hotspot
    [[ $hotspot != add && -z $country ]] || switch_radio_on
    [[ $hotspot != remove ]] || rm -f "$HOTSPOT"
    [[ $hub == no ]] || install_hub
    install_program
    [[ $new_pin == no ]] || rm -f "$DATA/access.json" "$HUB_DATA/access.json"
    pin=$(card pin "$DATA")
    [[ $hub == no ]] || hub_pin=$(card pin "$HUB_DATA")
    port=$(card port "$DATA")
    start_services
    finish
}

uninstall() {
    stop_services
    for unit in touchline.service touchline-hub.service touchline-power-off.path touchline-power-off.service; do
        [[ -f /etc/systemd/system/$unit ]] || continue
        if booted; then systemctl stop "$unit"; fi
        systemctl disable --quiet "$unit"
        rm "/etc/systemd/system/$unit"
    done
    rm -rf "$HOME_DIR" /usr/local/bin/touchline "$CARD" "$CONSOLE_CARD" "$HOTSPOT" "$LOG_SETTINGS"
    rm -f /etc/mosquitto/conf.d/touchline.conf /etc/mosquitto/touchline.{passwd,acl}
    if booted; then
        systemctl daemon-reload
        if [[ $hub == yes ]]; then systemctl try-restart mosquitto.service || true; fi
    fi
    if [[ $action == purge ]]; then
        rm -rf "$DATA" "$HUB_DATA" "$(dirname "$HUB_SECRETS")"
        # Not if that is also the name that the Pi's owner logs in with.
        if [[ $(getent passwd touchline | cut -d: -f6) == "$DATA" ]]; then userdel touchline; fi
        echo "Touchline and its data are removed."
    else
        echo "Touchline is removed. Its data is still in $DATA; --purge deletes that too."
    fi
}

read_options "$@"
((EUID == 0)) || fail "run it with sudo"
cd /
if [[ $action == install ]]; then install_all; else uninstall; fi
