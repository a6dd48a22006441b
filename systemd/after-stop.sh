#!/bin/sh
# Runs as root after touchline.service has stopped.
# A process that hangs in a camera's driver survives SIGKILL, and keeps the port and the data folder from
# every later start. Only a reboot frees them.
set -eu
[ "$SERVICE_RESULT" = watchdog ] || exit 0

# systemd gives MAINPID only while that process exists. The cgroup's lists leave out one that hangs as it exits.
if [ -n "${MAINPID:-}" ]; then
    echo "Touchline cannot be killed, so the Pi reboots."
    exec systemctl --no-block reboot
fi
