#!/bin/bash
# Runs checks in a network and a process tree of their own, so that they reach nothing and leave nothing behind.
# Needs root and iproute2, and whatever the check's own file names.
#
#   tests/platforms/isolated.sh tests/platforms/check_browsers.py [PYTEST ARGUMENT]...
set -euo pipefail
cd "$(dirname "$0")/../.."
if [[ -z ${TOUCHLINE_ISOLATED:-} ]]; then
    TOUCHLINE_ISOLATED=yes exec unshare --net --pid --fork --kill-child --mount-proc tests/platforms/isolated.sh "$@"
fi
ip link set lo up
mount -t tmpfs none /run
mount -t sysfs -o ro none /sys  # So that it lists this network's links.
python -m pytest -p no:cacheprovider "$@"
