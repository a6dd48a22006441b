#!/bin/bash
# Checks the shell scripts and the units. It installs and starts nothing, and needs no root.
set -euo pipefail
cd "$(dirname "$0")"

shellcheck ./*.sh touchline ../tests/{systemd,platforms}/*.sh

# systemd-analyze wants each ExecStart to exist, so the copies that it reads name `true` instead.
copies=$(mktemp -d)
trap 'rm -rf "$copies"' EXIT
for unit in *.service *.path; do
    sed "s|/opt/touchline/[^ ]*|$(type -P true)|" "$unit" >"$copies/$unit"
done
# A misspelt key is only a warning to it, so any line about these units fails the check.
report=$(systemd-analyze verify --man=no "$copies"/* 2>&1) || { echo "$report"; exit 1; }
if grep touchline <<<"$report"; then exit 1; fi
# It cannot know that each of these would hide the camera and the pins.
if grep -E '^(PrivateDevices|DeviceAllow|DevicePolicy|ProtectClock)=' touchline.service; then exit 1; fi
echo "The units and scripts are sound."
