"""Where a frame loop's Observer comes from. Building one takes seconds, so it has a thread of its own."""

import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, Protocol

from referee.board import Board
from referee.inputs import InputError
from referee.match import Match
from vision.locating import View
from vision.observer import Observer
from vision.reports import Frame, Report

log = logging.getLogger(__name__)


class Observing(Protocol):
    """An Observer, in this process or another."""

    @property
    def view(self) -> View | None: ...

    @property
    def needs_every_frame(self) -> bool: ...

    def observe(self, frame: Frame, match: Match[Any]) -> Report: ...

    def close(self) -> None: ...


MakeObserver = Callable[[Board], Observing]


def in_this_process(board: Board) -> Observing:
    return Observer(board, live=True)


class ObserverBuilder:
    """Holds the observer of the board that was last asked for, and closes the earlier ones."""

    def __init__(self, make: MakeObserver, waits_for_first: bool = True) -> None:
        self._make, self._waits = make, waits_for_first
        self._worker = ThreadPoolExecutor(1, "observer-builder")
        self._building: Future[Observing | None] | None = None

    def begin(self, board: Board) -> None:
        """Returns at once, except perhaps the first time: a film must be watched from its first frame."""
        self.discard()
        self._building = self._worker.submit(self._build, board)
        if self._waits:
            wait([self._building])
        self._waits = False

    def observer(self) -> Observing | None:
        """None while it is being built, or if it has `failed`. Raises any other fault of the building."""
        return self._building.result() if self._building and self._building.done() else None

    @property
    def busy(self) -> bool:
        building = self._building
        return bool(building and not building.done())

    @property
    def failed(self) -> bool:
        """Whether the board cannot be watched, for want of its pictures."""
        return bool(self._building and self._building.done() and self._building.result() is None)

    def close(self) -> None:
        self.discard()
        self._worker.shutdown(wait=False)

    def _build(self, board: Board) -> Observing | None:
        try:
            return self._make(board)
        except InputError as error:
            log.warning("%s", error)
            return None

    def discard(self) -> None:
        if self._building and not self._building.cancel():
            self._building.add_done_callback(_close)
        self._building = None


def _close(built: Future[Observing | None]) -> None:
    if not built.exception() and (observer := built.result()):
        observer.close()
