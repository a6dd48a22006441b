#!/bin/sh
# Runs as root after touchline.service has stopped.
# A thread that hangs in a camera's driver survives SIGKILL, and keeps the port and the data folder from
# every later start. Only a reboot frees them.
set -eu
[ "$SERVICE_RESULT" = watchdog ] || exit 0

group=$(sed -n 's/^0:://p' /proc/self/cgroup)
while read -r thread; do
    if [ "$thread" != $$ ]; then
        echo "A thread of Touchline cannot be killed, so the Pi reboots."
        exec systemctl --no-block reboot
    fi
done <"/sys/fs/cgroup$group/cgroup.threads"
