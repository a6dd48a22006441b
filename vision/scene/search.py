"""Looking for the board, at the start and whenever it has moved."""

from concurrent.futures import Future, ThreadPoolExecutor

from vision.locating import Locator, View
from vision.reports import Frame
from vision.scene.bare import Reference
from vision.scene.scene import Scene
from vision.scene.trouble import is_blank
from vision.sighting.ink import InkMeter, in_grey

FIRST_PAUSE_S = 0.1
"""A knocked camera shakes, and an arm sweeps past, for about this long."""
PAUSE_SHARE = 0.15
LONGEST_PAUSE_S = 0.8
"""The pause between searches grows with the time lost, so that a bare table costs little."""
THOROUGH_EVERY = 6


class BoardSearch:
    """Runs on a thread of its own if `live`, so that no frame waits; otherwise at once, and so repeatably."""

    def __init__(self, locator: Locator, live: bool) -> None:
        self._locator = locator
        picture, view = locator.reference, locator.reference_view
        self._ink = InkMeter(picture, view)
        self._in_colour, self._in_grey = Reference(picture, view), Reference(in_grey(picture), view)
        self._worker = ThreadPoolExecutor(1, "search") if live else None
        self._running: Future[Scene | None] | None = None
        self._tries = 0
        self._tried_t = -LONGEST_PAUSE_S

    def step(self, frame: Frame, lost_t: float, last_view: View | None) -> Scene | None:
        """A new scene, once the board that has been lost since `lost_t` is found."""
        if self._running is None and self._is_due(frame, lost_t, last_view):
            self._tries += 1
            self._tried_t = frame.t
            thorough = self._tries % THOROUGH_EVERY == 0
            if self._worker is None:
                return self._find(frame, last_view, thorough)
            self._running = self._worker.submit(self._find, frame, last_view, thorough)
        if self._running and self._running.done():
            done, self._running = self._running, None
            return done.result()
        return None

    def call_off(self) -> None:
        """The board is in view: whatever a running search finds is out of date."""
        if self._running:
            self._running.cancel()
        self._running, self._tries = None, 0

    def close(self) -> None:
        if self._worker:
            self._worker.shutdown(wait=False, cancel_futures=True)

    def _is_due(self, frame: Frame, lost_t: float, last_view: View | None) -> bool:
        if self._tries or last_view:
            pause_s = min(FIRST_PAUSE_S + PAUSE_SHARE * (frame.t - lost_t), LONGEST_PAUSE_S)
            if frame.t - max(lost_t, self._tried_t) < pause_s:
                return False
        return not is_blank(frame.pixels)

    def _find(self, frame: Frame, last_view: View | None, thorough: bool) -> Scene | None:
        view = self._locator.locate(frame.pixels, thorough)
        if view is None and last_view:
            view = self._locator.refine(frame.pixels, last_view)
        if view is None:
            return None
        return Scene(self._in_grey if self._ink.is_mono(frame.pixels, view) else self._in_colour, view, frame)
