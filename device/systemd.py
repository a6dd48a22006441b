"""What the box tells systemd. Outside a unit, all of it does nothing."""

import logging
import os
import socket
import time
from pathlib import Path
from typing import TextIO

log = logging.getLogger(__name__)

FEEDS_PER_TIMEOUT = 4


class Notifier:
    """Readiness, the watchdog and stopping, for a unit of Type=notify."""

    def __init__(self) -> None:
        self._address = os.environ.get("NOTIFY_SOCKET", "")
        timeout_s = int(os.environ.get("WATCHDOG_USEC", 0)) / 1e6
        self._feed_every_s = timeout_s / FEEDS_PER_TIMEOUT
        self._fed_at = float("-inf")

    def ready(self) -> None:
        self._send("READY=1")

    def alive(self) -> None:
        """Feeds the watchdog. Cheap enough to call on every turn of the loop that it vouches for."""
        if self._feed_every_s and time.monotonic() - self._fed_at >= self._feed_every_s:
            self._fed_at = time.monotonic()
            self._send("WATCHDOG=1")

    def stopping(self) -> None:
        self._send("STOPPING=1")

    def _send(self, notice: str) -> None:
        if not self._address:
            return
        address = "\0" + self._address[1:] if self._address.startswith("@") else self._address
        try:
            with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
                channel.setblocking(False)
                channel.sendto(notice.encode(), address)
        except OSError as error:
            log.warning("systemd was not told %s: %s", notice, error)


def goes_to_journal(stream: TextIO) -> bool:
    """Whether what is written there is kept in the system's log, which is no place for a secret."""
    if not (journal := os.environ.get("JOURNAL_STREAM")):
        return False
    try:  # A desktop's terminal inherits the variable, so systemd.exec(5) says to compare it.
        status = os.fstat(stream.fileno())
    except (OSError, ValueError):
        return False
    return journal == f"{status.st_dev}:{status.st_ino}"


def request_power_off() -> bool:
    """Makes the file that touchline-power-off.path waits for, so the service itself needs no privilege.

    False where the box is not installed as a service.
    """
    request = os.environ.get("TOUCHLINE_POWER_OFF_FILE")
    if not request:
        log.warning("Only the installed service can switch the Pi off.")
        return False
    Path(request).touch()
    return True
