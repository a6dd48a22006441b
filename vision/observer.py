"""From frames to reports: keeps the board in sight, and shows the game's watcher what can be trusted."""

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from math import inf
from typing import Any, Self

import cv2

from referee.board import Board
from referee.match import Match
from vision.games.sighters import sighter_for
from vision.games.watchers import WATCHERS
from vision.locating import Locator, View
from vision.locating.editions import EditionSpotter
from vision.reports import Frame, Report
from vision.scene import Scene, Watcher, trouble
from vision.scene.search import BoardSearch

PATIENCE_S = 1.0
"""A board that is found again within this time is not worth a word."""


class Observer:
    """Watches one board. It goes by the frames' own times, so a film gives the same calls every time."""

    def __init__(self, board: Board, live: bool = False) -> None:
        """If `live`, frames go by while the board is learnt anew or searched for; else `observe` waits."""
        cv2.setNumThreads(1)  # On pictures this small, OpenCV's thread pool costs more than it saves.
        self._live = live
        self._spotter = EditionSpotter(board)
        self._edition = board
        self._watcher, self._search = self._learn(board)
        self._learner = ThreadPoolExecutor(1, "learn")
        self._learning: Future[tuple[Watcher, BoardSearch]] | None = None
        self._scene: Scene | None = None
        self._lost_t: float | None = None
        self._last = Report()
        self._t = -inf
        self._unwatched: Scene | None = None
        """A scene whose work is spread over two frames. The second of them goes unread."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._learner.shutdown(wait=False, cancel_futures=True)
        self._search.close()

    @property
    def view(self) -> View | None:
        """Where the board lies in the latest frame, if it is in sight."""
        return self._scene.view if self._scene and self._lost_t is None else None

    @property
    def needs_every_frame(self) -> bool:
        """Whether something quick may happen in the next frame."""
        return self.view is not None and self._watcher.needs_every_frame

    def observe(self, frame: Frame, match: Match[Any]) -> Report:
        """Apply the report's actions to the match before the next frame."""
        interval_s, self._t = frame.t - self._t, frame.t
        if self._unwatched:
            self._last, self._unwatched = self._watcher.watch(self._unwatched, match), None
            return self._last
        if self._scene and not (self._is_due(frame.t) or self._watcher.is_urgent(frame)):
            self._scene.keep_up()
            return self._as_before()
        if not self._knows_the_edition(frame):
            return Report()
        scene = self._scene_of(frame)
        if scene is None:
            assert self._lost_t is not None
            if frame.t - self._lost_t < PATIENCE_S:
                return self._as_before()
            self._last = Report(trouble=trouble.why_unseen(frame.pixels))
            return self._last
        if scene.repeated and self._watcher.needs_every_frame:
            return self._as_before()
        self._watcher.look(scene, match)
        if interval_s < self._watcher.can_wait_s:
            self._unwatched = scene
            return self._as_before()
        self._last = self._watcher.watch(scene, match)
        return self._last

    def _as_before(self) -> Report:
        return replace(self._last, events=()) if self._last.events else self._last

    def looks_at(self, t: float) -> bool:
        """Whether `observe` may read the pixels of a frame of this time."""
        return self._watcher.needs_every_frame or self._watcher.glances or self._is_due(t)

    def _is_due(self, t: float) -> bool:
        if self._scene is None or self._lost_t is not None:
            return True
        return not 0 <= t - self._scene.t < self._watcher.slow_interval_s

    def _knows_the_edition(self, frame: Frame) -> bool:
        """False while another edition of the board, which has been seen on the table, is being learnt."""
        edition = self._spotter.edition(frame, board_in_sight=self.view is not None)
        if edition is not self._edition:
            self._search.close()
            self._edition, self._scene, self._lost_t, self._last = edition, None, None, Report()
            self._learning = self._learner.submit(self._learn, edition)
        if self._learning and (self._learning.done() or not self._live):
            learnt, self._learning = self._learning, None
            self._watcher, self._search = learnt.result()
        return self._learning is None

    def _learn(self, edition: Board) -> tuple[Watcher, BoardSearch]:
        locator = Locator(edition)
        watcher = WATCHERS[Match.on(edition).rules.name](edition, sighter_for(edition, locator))
        return watcher, BoardSearch(edition, locator, self._live)

    def _scene_of(self, frame: Frame) -> Scene | None:
        is_followed = self._scene is not None and self._scene.advance(frame)
        if is_followed:
            self._lost_t = None
        elif self._lost_t is None:
            self._lost_t = frame.t
        found = self._search.step(frame, self._lost_t, self._scene, self._watcher.needs_every_frame)
        if found and found.advance(frame):
            self._scene, self._lost_t = found, None
        return self._scene if self._lost_t is None else None
