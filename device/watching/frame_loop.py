"""The frame thread: camera to Observer to Table."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

from device.cameras import Camera
from device.cameras.live import LiveCamera
from device.cameras.phone import NO_PHONE, PhoneCamera
from device.table.loop import TableLoop
from device.table.snapshot import Sight
from device.table.table import Table
from device.watching.observers import MakeObserver, ObserverBuilder, in_this_process
from referee.board import Board
from referee.inputs import InputError
from referee.match import Match
from referee.messages import Message
from vision.locating import View
from vision.reports import Frame, Report

log = logging.getLogger(__name__)

PIECES_EVERY_S = 0.1
"""Moving pieces reach the screens this often. Calls and hints go at once."""
PIECE_STEP_MM = 2
"""Places are rounded to this, so that a piece at rest sends nothing."""
RETRY_S = 1.0
HICCUP_S = 0.8
"""A shorter gap between frames is not reported."""
STALLED_S = 60
"""No frame takes this long, even on a Pi that is building its first observer."""

NO_PICTURE = Message("no_picture", "The camera gives no picture. Play on by tapping.")
CANNOT_WATCH = Message("cannot_watch", "The camera cannot read this board. Play on by tapping.")


@dataclass(frozen=True)
class LocatedFrame:
    frame: Frame
    board: Board
    view: View | None
    """Where the board is in the frame, if it has been found."""


class FrameLoop:
    """Watches whichever board the Table has. Whatever goes wrong here, taps still work."""

    latest: LocatedFrame | None = None
    """The newest frame, or None while the camera gives no picture."""

    def __init__(
        self,
        camera: Camera | None,
        table: Table,
        loop: TableLoop,
        make_observer: MakeObserver = in_this_process,
    ) -> None:
        self.camera, self._table, self._loop = camera, table, loop
        self.phone = camera if isinstance(camera, PhoneCamera) else None
        self._followers: list[Callable[[LocatedFrame], None]] = []
        self._board, self._expected = table.watched
        self._builder = ObserverBuilder(make_observer, waits_for_first=not self.phone)
        self._observer_is_due = True
        self._sight, self._sight_sent_at = Sight(), 0.0
        self._frame_at = float("-inf")
        self._turned_at = time.monotonic()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="frames", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._thread.join(0.5)

    @property
    def needs_restart(self) -> bool:
        """Whether this thread or the camera's has hung where only a new process can help."""
        stalled = self._thread.is_alive() and time.monotonic() - self._turned_at > STALLED_S
        return stalled or (isinstance(self.camera, LiveCamera) and self.camera.needs_restart)

    @property
    def is_learning(self) -> bool:
        """Whether the Table's board has yet to be learnt. That begins with a frame, and takes seconds."""
        behind = self._observer_is_due or self._builder.busy or self._table.watched[0] != self._board
        return behind and self._thread.is_alive()

    def follow(self, follower: Callable[[LocatedFrame], None]) -> Callable[[], None]:
        """Gives the follower every frame until the returned function is called.

        A follower runs on the frame thread, so it must only queue the frame.
        """
        self._followers.append(follower)
        return partial(self._followers.remove, follower)

    def _run(self) -> None:
        while self.camera and not self.camera.finished and not self._stop.is_set():
            self._turned_at = time.monotonic()
            try:
                self._observe(self.camera.read())
            except InputError as error:  # A film that is cut short.
                log.warning("%s", error)
                break
            except Exception:
                log.exception("Watching failed, and starts afresh")
                self._observer_is_due = True
                self._show(Sight("trouble", CANNOT_WATCH))
                self._stop.wait(RETRY_S)
        self.latest = None
        self._show(Sight())
        self._builder.close()

    def _observe(self, frame: Frame | None) -> None:
        if frame is None:
            if time.monotonic() - self._frame_at > HICCUP_S:
                self._miss_the_picture()
            return
        self._frame_at = time.monotonic()
        match = self._catch_up()
        if observer := self._builder.observer():
            report, view = observer.observe(frame, match), observer.view
            if self.phone and observer.needs_every_frame:
                self.phone.hurry()
        else:
            report, view = Report(trouble=CANNOT_WATCH if self._builder.failed else None), None
        if report.events:
            self._expected = match.after(report.actions)
            self._loop.submit(partial(self._table.propose, report.events, match))
        self.latest = seen = LocatedFrame(frame, self._board, view)
        for follower in list(self._followers):
            follower(seen)
        pieces_mm = {
            kind: (round(x / PIECE_STEP_MM) * PIECE_STEP_MM, round(y / PIECE_STEP_MM) * PIECE_STEP_MM)
            for kind, (x, y) in report.pieces_mm.items()
        }
        trouble = report.trouble or (self.phone.warning if self.phone else None)
        sight = Sight("watching", trouble, report.hint, dict(pieces_mm), report.in_order)
        self._show(replace(sight, camera="trouble") if report.trouble else sight)

    def _miss_the_picture(self) -> None:
        self.latest = None
        why = (self.phone.problem if self.phone else None) or NO_PICTURE
        if why == NO_PHONE:  # It has been put away, and its observer may hold a whole process.
            self._builder.discard()
            self._observer_is_due = True
            self._show(Sight())
        elif self._sight.camera != "none":  # A box that never had a camera has no trouble to report.
            self._show(Sight("trouble", why))

    def _catch_up(self) -> Match[Any]:
        """The match to watch: the Table's, or while proposals are on their way, what they will make of it."""
        if self._loop.idle:
            board, match = self._table.watched
            self._observer_is_due |= board is not self._board and board != self._board
            self._board = board
            if not match.same_as(self._expected):
                self._expected = match
        if self._observer_is_due:
            self._builder.begin(self._board)
            self._observer_is_due = False
        return self._expected

    def _show(self, sight: Sight) -> None:
        only_pieces_differ = replace(sight, pieces_mm=self._sight.pieces_mm) == self._sight
        too_soon = time.monotonic() - self._sight_sent_at < PIECES_EVERY_S
        if sight != self._sight and not (only_pieces_differ and too_soon):
            self._sight, self._sight_sent_at = sight, time.monotonic()
            self._loop.submit(partial(self._table.see, sight))
