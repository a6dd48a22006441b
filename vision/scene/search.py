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
SLID_MM = 5
"""The landmarks follow a shift, a turn and a stretch, but no perspective, which may add a fifth."""

Found = Scene | tuple[View, View] | None
"""A new scene; or for the present one, where it had the board and where that was measured."""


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
        self._running: Future[Found] | None = None
        self._tries = 0
        self._tried_t = self._found_t = -LONGEST_PAUSE_S
        self._is_lost = True

    def step(self, frame: Frame, lost_t: float | None, scene: Scene | None, in_a_hurry: bool) -> Scene | None:
        """Call it for each frame. Gives a new scene if the board is found, or found more clearly.

        `lost_t` is since when the board has been lost, or None while `scene` follows it. Once the board
        has slid far, that scene is corrected. `in_a_hurry` puts off any search for a board that is followed.
        """
        if lost_t is None and self._is_lost:
            self._call_off()
        self._is_lost, found = lost_t is not None, None
        if self._running is None and self._is_due(frame, lost_t, scene, in_a_hurry):
            self._tries += 1
            self._tried_t, last_view = frame.t, scene.view if scene else None
            find = partial(self._find, frame, last_view, self._is_lost, self._tries % THOROUGH_EVERY == 0)
            if self._worker is None:
                found = find()
            else:
                self._running = self._worker.submit(find)
        if self._running and self._running.done():
            found, self._running = self._running.result(), None
        if not isinstance(found, tuple):
            return found
        if scene and not self._is_lost:
            scene.correct(*found)
        return None

    def close(self) -> None:
        if self._worker:
            self._worker.shutdown(wait=False, cancel_futures=True)

    def _call_off(self) -> None:
        """The board is back in view: whatever a running search finds is out of date."""
        if self._running:
            self._running.cancel()
        self._running, self._tries = None, 0

    def _is_due(self, frame: Frame, lost_t: float | None, scene: Scene | None, in_a_hurry: bool) -> bool:
        if scene and lost_t is None:
            waited_s = frame.t - self._tried_t
            is_unclear = scene.view.agreement < CLEAR_SIGHT and waited_s > RETRY_SHARE * (
                self._tried_t - self._found_t
            )
            return not in_a_hurry and waited_s > LONGEST_PAUSE_S and (is_unclear or scene.slid_mm > SLID_MM)
        if lost_t is not None and (self._tries or scene):
            pause_s = min(FIRST_PAUSE_S + PAUSE_SHARE * (frame.t - lost_t), LONGEST_PAUSE_S)
            if frame.t - max(lost_t, self._tried_t) < pause_s:
                return False
        return not is_blank(frame.pixels)

    def _find(self, frame: Frame, last_view: View | None, is_lost: bool, thorough: bool) -> Found:
        view = self._locator.locate(frame.pixels, thorough) if is_lost else None
        if view is None and last_view:
            view = self._locator.refine(frame.pixels, last_view)
        if view is None:
            return None
        if last_view and not _is_worth_a_new_scene(view, last_view, is_lost):
            is_as_clear = view.agreement > last_view.agreement - CLEARER
            return (last_view, over_the_table(view)) if is_as_clear and not is_lost else None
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
