"""Looking for the board: at the start, whenever it has moved, and for a clearer sight than the first."""

from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

import numpy as np

from referee.board import Board
from vision.locating import Locator, View
from vision.locating.lens import over_the_table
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
CLEAR_SIGHT = 0.75
"""A scene that began with less of the board's detail in view has heads and arms in its backgrounds."""
CLEARER = 0.1
"""It is begun afresh once this much more shows."""
RETRY_SHARE = 0.5
"""That is tried after this share of the scene's age, so ever more rarely on a board that stays unclear."""
SAME_PLACE_MM = 3


class BoardSearch:
    """Runs on a thread of its own if `live`, so that no frame waits; otherwise at once, and so repeatably."""

    def __init__(self, board: Board, locator: Locator, live: bool) -> None:
        self._locator = locator
        sizes_mm = (piece.size_mm or (piece.diameter_mm or 0,) * 2 for piece in board.pieces)
        self._piece_mm2 = max((width * height for width, height in sizes_mm), default=0)
        picture, view = locator.reference, locator.reference_view
        self._ink = InkMeter(picture, view)
        self._in_colour, self._in_grey = Reference(picture, view), Reference(in_grey(picture), view)
        self._worker = ThreadPoolExecutor(1, "search") if live else None
        self._running: Future[Scene | None] | None = None
        self._tries = 0
        self._tried_t = self._found_t = -LONGEST_PAUSE_S
        self._is_lost = True

    def step(self, frame: Frame, lost_t: float | None, last_view: View | None) -> Scene | None:
        """Call it for each frame. Gives a new scene if the board is found, or found more clearly.

        `lost_t` is since when the board has been lost, or None while the scene of `last_view` follows it.
        """
        if lost_t is None and self._is_lost:
            self._call_off()
        self._is_lost = lost_t is not None
        if self._running is None and self._is_due(frame, lost_t, last_view):
            self._tries += 1
            self._tried_t = frame.t
            find = partial(self._find, frame, last_view, self._is_lost, self._tries % THOROUGH_EVERY == 0)
            if self._worker is None:
                return find()
            self._running = self._worker.submit(find)
        if self._running and self._running.done():
            done, self._running = self._running, None
            return done.result()
        return None

    def close(self) -> None:
        if self._worker:
            self._worker.shutdown(wait=False, cancel_futures=True)

    def _call_off(self) -> None:
        """The board is back in view: whatever a running search finds is out of date."""
        if self._running:
            self._running.cancel()
        self._running, self._tries = None, 0

    def _is_due(self, frame: Frame, lost_t: float | None, last_view: View | None) -> bool:
        if lost_t is None:
            pause_s = max(RETRY_SHARE * (self._tried_t - self._found_t), LONGEST_PAUSE_S)
            return bool(last_view and last_view.agreement < CLEAR_SIGHT and frame.t - self._tried_t > pause_s)
        if self._tries or last_view:
            pause_s = min(FIRST_PAUSE_S + PAUSE_SHARE * (frame.t - lost_t), LONGEST_PAUSE_S)
            if frame.t - max(lost_t, self._tried_t) < pause_s:
                return False
        return not is_blank(frame.pixels)

    def _find(self, frame: Frame, last_view: View | None, is_lost: bool, thorough: bool) -> Scene | None:
        view = self._locator.locate(frame.pixels, thorough) if is_lost else None
        if view is None and last_view:
            view = self._locator.refine(frame.pixels, last_view)
        if view is None or (last_view and not _is_worth_a_new_scene(view, last_view, is_lost)):
            return None
        self._found_t = frame.t
        reference = self._in_grey if self._ink.is_mono(frame.pixels, view) else self._in_colour
        return Scene(reference, over_the_table(view), frame, self._piece_mm2)


def _is_worth_a_new_scene(view: View, last_view: View, is_lost: bool) -> bool:
    """A board that a head merely hides keeps its scene, whose backgrounds were seen in a better moment."""
    if view.agreement > last_view.agreement + CLEARER or view.size_px != last_view.size_px:
        return True
    middle_px = np.median(np.linalg.norm(view.outline_px() - last_view.outline_px(), axis=1))
    has_moved = middle_px > SAME_PLACE_MM * view.px_per_mm
    return is_lost and (has_moved or view.agreement >= min(CLEAR_SIGHT, last_view.agreement - CLEARER))
