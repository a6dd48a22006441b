#!/bin/sh
# Runs as root after touchline.service has stopped, and has the unit's TimeoutStopSec to finish.
# A process that hangs in a camera's driver survives SIGKILL, and keeps the port and the data folder from
# every later start. Only a reboot frees them.
set -eu
KERNEL_KEYS=/proc/sysrq-trigger

# systemd gives MAINPID only while that process exists. The cgroup's lists leave out one that hangs as it exits.
[ "$SERVICE_RESULT" = watchdog ] && [ -n "${MAINPID:-}" ] || exit 0

echo "Touchline cannot be killed, so the Pi reboots."
[ -w "$KERNEL_KEYS" ] || exec systemctl --no-block reboot
# An orderly shutdown waits minutes for that process, and can hang on it. So the kernel itself is told to
# write everything out, make the disks read-only, and reboot.
timeout 3 journalctl --sync || true
for key in s u b; do
    echo $key >>"$KERNEL_KEYS"
    sleep 2
done
