"""A real camera, kept at arm's length: it may be missing, vanish, or hang inside its driver."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from typing import Protocol, Self

from referee.messages import Message
from vision.reports import Frame

log = logging.getLogger(__name__)

STARTING = Message("camera_starting", "The camera is starting.")
LOST = Message("camera_lost", "The camera has stopped sending pictures.")
STUCK = Message("camera_stuck", "The camera's driver has stopped answering.")

BACKLOG_FRAMES = 4
"""Enough to ride out a hiccup in the middle of a flick, too few to make a call late."""
MOST_STUCK_THREADS = 3
CLOSE_WAIT_S = 0.5


@dataclass(frozen=True)
class Patience:
    read_s: float = 0.25
    """Short, so that whoever reads can stop promptly."""
    retry_s: float = 2.0
    stuck_s: float = 20.0
    """Longer than OpenCV's own 10 s timeout, and than the slowest start of a ribbon camera."""


class NoCamera(Exception):
    """A camera cannot be opened, or has stopped."""

    def __init__(self, why: Message) -> None:
        super().__init__(why)
        self.why = why


class Source(Protocol):
    """One connection to a camera. Opening and `grab` raise NoCamera; any call may block for ever."""

    name: str

    def grab(self) -> Frame: ...

    def close(self) -> None: ...


class LiveCamera:
    """Connects, and connects again, on a thread of its own, so that `read` and `close` always return."""

    finished = False

    def __init__(self, connect: Callable[[], Source], patience: Patience | None = None) -> None:
        self.name = ""
        self.problem: Message | None = STARTING
        """Why there are no pictures."""
        self._connect = connect
        self._patience = patience or Patience()
        self._frames: deque[Frame] = deque(maxlen=BACKLOG_FRAMES)
        self._arrived = threading.Condition()
        self._last_t = float("-inf")
        self._stuck: list[threading.Thread] = []
        self._start()

    def read(self) -> Frame | None:
        with self._arrived:
            if self._arrived.wait_for(lambda: self._frames, self._patience.read_s):
                return self._frames.popleft()
        if time.monotonic() - self._alive_at > self._patience.stuck_s:
            self._abandon()
        return None

    def close(self) -> None:
        self._dismissed.set()
        self._thread.join(CLOSE_WAIT_S)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _start(self) -> None:
        self._alive_at = time.monotonic()
        self._dismissed = threading.Event()
        self._thread = threading.Thread(target=self._run, args=[self._dismissed], name="camera", daemon=True)
        self._thread.start()

    def _abandon(self) -> None:
        """A thread inside a hung driver cannot be killed, but a fresh one may find the camera replugged."""
        self._report(STUCK)
        self._stuck = [thread for thread in self._stuck if thread.is_alive()]
        if len(self._stuck) < MOST_STUCK_THREADS and not self._dismissed.is_set():
            self._dismissed.set()
            self._stuck.append(self._thread)
            self._start()

    def _run(self, dismissed: threading.Event) -> None:
        while not dismissed.is_set():
            self._alive_at = time.monotonic()
            try:
                with closing(self._connect()) as source:
                    self.name = source.name
                    while not dismissed.is_set():
                        self._deliver(source.grab())
            except NoCamera as failure:
                self._report(STUCK if any(thread.is_alive() for thread in self._stuck) else failure.why)
            except Exception as error:  # Drivers raise all sorts, and none of it may end the retries.
                self._report(
                    Message("camera_failed", "The camera failed (%(detail)s).", {"detail": str(error)})
                )
            dismissed.wait(self._patience.retry_s)

    def _deliver(self, frame: Frame) -> None:
        self._alive_at = time.monotonic()
        self._report(None)
        with self._arrived:
            if frame.t > self._last_t:
                self._last_t = frame.t
                self._frames.append(frame)
                self._arrived.notify()

    def _report(self, problem: Message | None) -> None:
        if problem == self.problem:
            return
        self.problem = problem
        if problem:
            log.warning("%s Taps and buttons still work.", problem)
        else:
            log.info("Watching through %s.", self.name)
