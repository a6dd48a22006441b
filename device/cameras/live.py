"""A real camera, read on a thread of its own since it may be missing, vanish, or hang in its driver."""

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
BUSY = Message("camera_busy", "The camera is busy, or this user may not use it.")
STUCK = Message("camera_stuck", "The camera's driver has stopped answering.")

BACKLOG_FRAMES = 4
"""Enough to ride out a hiccup in the middle of a flick, too few to make a call late."""
MOST_STUCK_THREADS = 3
CLOSE_WAIT_S = 1.0
"""Time for a webcam to be given its automation back."""


@dataclass(frozen=True)
class Timeouts:
    read_s: float = 0.25
    """Short, so that whoever reads can stop promptly."""
    retry_s: float = 2.0
    stuck_s: float = 20.0
    """Longer than OpenCV's own 10 s timeout, and than the slowest start of a ribbon camera."""
    proven_s: float = 60.0
    """A camera that hangs sooner than this after the start would only hang again after a restart."""


def failed(error: Exception) -> Message:
    return Message("camera_failed", "The camera failed (%(detail)s).", {"detail": str(error)})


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

    def __init__(self, connect: Callable[[], Source], timeouts: Timeouts | None = None) -> None:
        self.name = ""
        self.problem: Message | None = STARTING
        """Why there are no pictures."""
        self._connect = connect
        self._timeouts = timeouts or Timeouts()
        self._frames: deque[Frame] = deque(maxlen=BACKLOG_FRAMES)
        self._arrived = threading.Condition()
        self._last_t = float("-inf")
        self._first_frame_at: float | None = None
        self._worked_s = 0.0
        self._stuck: list[threading.Thread] = []
        self._abandoned_at = float("inf")
        self._start()

    @property
    def needs_restart(self) -> bool:
        """Whether a camera that worked has hung in its driver, and a fresh thread has not got it back."""
        retried = time.monotonic() - self._abandoned_at > self._timeouts.stuck_s
        return self.problem == STUCK and retried and self._worked_s >= self._timeouts.proven_s

    def read(self) -> Frame | None:
        with self._arrived:
            if self._arrived.wait_for(lambda: self._frames, self._timeouts.read_s):
                return self._frames.popleft()
        if time.monotonic() - self._alive_at > self._timeouts.stuck_s:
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
        self._abandoned_at = min(self._abandoned_at, time.monotonic())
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
                self._report(failed(error))
            dismissed.wait(self._timeouts.retry_s)

    def _deliver(self, frame: Frame) -> None:
        self._alive_at, self._abandoned_at = time.monotonic(), float("inf")
        self._first_frame_at = self._first_frame_at or self._alive_at
        self._worked_s = self._alive_at - self._first_frame_at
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
