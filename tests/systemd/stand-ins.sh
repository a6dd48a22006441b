#!/bin/bash
# Packages that stand in for the Pi's own, which Debian lacks. `make_stand_ins` leaves them in /tmp/stand-ins.

# stand_in PACKAGE DEPENDS FILE CONTENTS
stand_in() {
    local folder=/tmp/stand-ins/$1
    mkdir -p "$folder/DEBIAN" "$folder$(dirname "$3")"
    printf 'Package: %s\nVersion: 99\nArchitecture: all\nMaintainer: Touchline\nDepends: %s\nDescription: stand-in\n' \
        "$1" "$2" >"$folder/DEBIAN/control"
    printf '%b\n' "$4" >"$folder$3"
    chmod 0755 "$folder$3"
    dpkg-deb --build "$folder" "$folder.deb" >/dev/null
}

make_stand_ins() {
    local modules=/usr/lib/python3/dist-packages
    # As the real one does, this picamera2 loads a module of apt's that was compiled against apt's NumPy.
    stand_in python3-picamera2 "python3-bottleneck, python3-pil" $modules/picamera2.py \
        'import bottleneck\nclass Picamera2:\n    global_camera_info = staticmethod(list)'
    stand_in python3-lgpio python3 $modules/lgpio.py 'class error(Exception): pass'
    # shellcheck disable=SC2016
    stand_in raspi-config bash /usr/bin/raspi-config \
        '#!/bin/sh\nif [ "$2" = do_wifi_country ]; then echo "$3" >/etc/country; else cat /etc/country; fi'
}
