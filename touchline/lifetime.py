"""How a command that serves pages runs until it is told to stop."""

import atexit
import gc
import logging
import signal
import sys
import threading

if sys.platform == "win32":
    WINDOW_CLOSED = signal.SIGBREAK
else:
    WINDOW_CLOSED = signal.SIGHUP


class Lifetime:
    """Make one on the main thread before anything else, so that even an early signal stops cleanly."""

    def __init__(self) -> None:
        logging.basicConfig(level=logging.INFO, format="%(message)s")
        atexit.register(gc.freeze)  # The interpreter's last collections would take a Pi seconds.
        self.over = False
        self._woken = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._stop)
        if signal.getsignal(WINDOW_CLOSED) != signal.SIG_IGN:  # As it is under nohup.
            signal.signal(WINDOW_CLOSED, self._stop)

    def restart(self) -> None:
        """Ends `wait` without ending the lifetime. Any thread may call it."""
        self._woken.set()

    def wait(self) -> None:
        """Returns on a signal to stop, or a restart."""
        while not (self.over or self._woken.wait(0.1)):
            pass
        self._woken.clear()

    def _stop(self, *_: object) -> None:
        self.over = True  # Not the Event: a signal may arrive while this thread holds its lock.
