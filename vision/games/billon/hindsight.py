"""Looks again at the frames of a move, now that both of its ends are known.

The search needs most of the puck in view. Along one straight line a sliver of its colour is enough to tell
how far it had got, and so is bare board where it might have been. Arrays have a row for each frame, and a
column for each place on the line.
"""

from collections.abc import Sequence
from math import prod

import cv2
import numpy as np

from referee.geometry import Point
from vision.games.billon.paths import Progress, haste
from vision.games.billon.trail import Observation
from vision.locating.view import Array, as_points
from vision.scene import masks

STEPS = 5
"""Places on the line for each radius of the puck."""
SLIVER, SLIVER_ODDS, WHOLE_ODDS = 0.15, 4.0, 12.0
"""A place gains the first odds once this share of a puck shows there, and the second if all of it does."""
BARE, BARE_ODDS = 0.4, 5.0
"""It loses these once this share of it shows the board."""
FADING_MM_S = 600.0
"""At this speed a slow shutter smears a puck over twice its width, and a pale one may not show."""
SURROUNDINGS = 3.0
"""How heavily the puck's colour round a place counts against it: a finger goes on beyond the rim."""
GRIP_MM, GRIP_SHARES = 35.0, (0.3, 0.5)
"""Fingers that hold the puck cover less than the first share of a circle this far out. A palm or a forearm,
which may hide it by chance, covers more than the second."""
COLOUR_BINS = (42, 42, 16)
"""Of two hues and brightness, each of 256 steps of `masks.logarithm`."""
RARE_COLOUR = 0.002
"""A colour that covers less of a puck than this is not known to be its own."""
MOST_PATHS = 50
"""So many are worth fitting to the fixes."""

_REACH = 9
_RADII = np.hypot(*np.mgrid[-_REACH : _REACH + 1, -_REACH : _REACH + 1]) / STEPS
_INSIDE, _AROUND = (
    (part / part.sum()).astype(np.float32) for part in (_RADII < 0.85, (_RADII > 1.2) & (_RADII < 1.8))
)
_CIRCLE = np.exp(2j * np.pi * np.arange(24) / 24)
_TO_OPPONENTS = np.c_[masks.OPPONENTS, (128, 128, 0)]
_BINS = (np.arange(256)[:, None, None] * COLOUR_BINS // 256).astype(np.float32)
_TO_NUMBER = np.array([COLOUR_BINS[1] * COLOUR_BINS[2], COLOUR_BINS[2], 1], np.float32)


class Hindsight:
    """Scores are logarithms of likelihood, over that of a puck that went from end to end by another way."""

    def __init__(self, frames: Sequence[Observation], start_mm: Point, rest_mm: Point) -> None:
        """The ends are where the puck shows. In the last frame it lies at `rest_mm`."""
        self._way = complex(*rest_mm) - complex(*start_mm)
        self._t = t = np.array([frame.t for frame in frames], float)[:, None]
        self._steps_s = np.diff(t, axis=0, prepend=t[:1])
        colours, differs, unclear = _strips(frames, complex(*start_mm), complex(*rest_mm))
        may_be_covered = differs | unclear
        likeness = _like_the_puck(colours, differs)
        shown = _along(likeness * differs, _INSIDE - SURROUNDINGS * _AROUND).clip(0)
        bare = _along((1 - likeness) * ~may_be_covered, _INSIDE)
        self._odds = SLIVER_ODDS * np.tanh(shown / SLIVER) + WHOLE_ODDS * shown
        self._odds -= BARE_ODDS * np.minimum(bare / BARE, 1) ** 2
        self.bare_t = float(t.ravel()[bare[:, 0] > BARE].min(initial=np.inf))
        """When the board first showed where the puck had lain."""
        self._is_hidden = (shown < SLIVER) & (_along(may_be_covered, _INSIDE) > 0.5)
        self._by_ends = _by_ends(self._odds)
        self._gripped = [
            _gripped(frames, complex(*at_mm), self._is_hidden[:, end])
            for end, at_mm in ((0, start_mm), (-1, rest_mm))
        ]

    def likeliest(self, tried: Progress) -> Progress:
        """The best of some paths from the one end to the other, with their scores added to their priors."""
        paths, odds = tried.paths, self._odds_at(self._columns(tried), tried)
        is_straight = paths.length_mm < 1.001 * np.abs(paths.end - paths.start)
        odds *= is_straight | (tried.speeds_mm_s == 0)
        return tried.best(MOST_PATHS, odds.sum(0) - self._by_ends.max())

    def of_slides_out(self, tried: Progress) -> Array:
        """For slides off the pitch, from which a hand brought the puck back to where it had crossed."""
        paths, last = tried.paths, self._odds.shape[1] - 1
        steps = tried.shares * ((paths.end - paths.start) / self._way * last)
        columns, is_unfinished = np.rint(steps.real).clip(0, last).astype(int), self._t < paths.stop_t
        odds = self._odds_at(columns, tried) * ((np.abs(steps - columns) < STEPS / 2) & is_unfinished)
        # The first row is for a puck that was never seen at its start.
        at_rest = np.maximum.accumulate(self._by_ends[0, ::-1])[::-1].take(is_unfinished.sum(0))
        return np.asarray(odds.sum(0) + at_rest - self._by_ends.max())

    def hidden(self, tried: Progress) -> Array:
        """For each frame and each path, whether neither the puck nor the board shows where it has got to."""
        return _in_each_row(self._is_hidden, self._columns(tried))

    def gripped_s(self, tried: Progress) -> Array:
        """For how long fingertips hid the puck, while each path had it over its start or its end."""
        at_start, at_rest = (self._steps_s.ravel() * share for share in self._gripped)
        columns = self._columns(tried)
        to_go = self._odds.shape[1] - 1 - columns
        return np.asarray(at_start @ (columns < STEPS / 2) + at_rest @ (to_go < STEPS / 2))

    def of_a_carry(self, start_t: float, way_mm: float) -> float:
        """For any path at a hand's pace. The puck was seen at its start at `start_t`."""
        times = np.concatenate([[start_t], self._t.ravel(), [np.inf]])
        return float(
            (self._by_ends - haste(times[1:] - times[:-1, None], way_mm)).max() - self._by_ends.max()
        )

    def _odds_at(self, columns: Array, tried: Progress) -> Array:
        """Bare board says less against a path, the faster that has the puck going."""
        odds = _in_each_row(self._odds, columns)
        blur = np.square(np.square(tried.speeds_mm_s / FADING_MM_S))
        return np.asarray(np.maximum(odds, odds / (1 + blur)))

    def _columns(self, tried: Progress) -> Array:
        return np.asarray(np.rint(tried.shares * (self._odds.shape[1] - 1)), int)


def _in_each_row(values: Array, columns: Array) -> Array:
    return values.take(columns + np.arange(0, values.size, values.shape[1])[:, None])


def _by_ends(odds: Array) -> Array:
    """For a puck that lay at its start before the row's frame, and at its end from the column's on."""
    before, since = np.zeros((2, len(odds) + 1))
    before[1:], since[:-1] = odds[:, 0].cumsum(), odds[::-1, -1].cumsum()[::-1]
    order = np.arange(len(before))
    return np.where(order[:, None] <= order, before[:, None] + since, -np.inf)


def _gripped(frames: Sequence[Observation], at: complex, is_hidden: Array) -> Array:
    """For each frame, from 0 to 1, how plainly it is fingertips that hide the place."""
    shares, circle = np.ones(len(frames)), _on_the_board(at + GRIP_MM * _CIRCLE, frames[0])
    for row in is_hidden.nonzero()[0].tolist():
        shares[row] = frames[row].share_in_hand(circle)
    return np.interp(shares, GRIP_SHARES, (1, 0))


def _strips(frames: Sequence[Observation], start: complex, rest: complex) -> tuple[Array, Array, Array]:
    """Round the line in each frame: the colours, what is unlike the empty board, and where that is unsure."""
    step_mm, way = frames[0].radius_mm / STEPS, rest - start
    count = max(round(abs(way) / step_mm), 1)
    along, across = np.arange(-_REACH, count + _REACH + 1) / count, np.arange(-_REACH, _REACH + 1)[:, None]
    cells = _on_the_board(start + way * (along + 1j * across * step_mm / abs(way)), frames[0])
    colours, differs, unclear = map(np.array, zip(*(frame.looks_at(cells) for frame in frames), strict=True))
    return colours, differs > 127, unclear > 0


def _on_the_board(places_mm: Array, frame: Observation) -> Array:
    """Columns and rows from the board's corner. They hold for every frame, whatever its grid's margins."""
    return as_points(places_mm / frame.grid.cell_mm - (0.5 + 0.5j))


def _like_the_puck(colours: Array, differs: Array) -> Array:
    """For each sample, how much of all that has its colour the puck can account for. A hand is far larger."""
    opponents = cv2.transform(masks.logarithm(colours.reshape(-1, colours.shape[2], 3)), _TO_OPPONENTS)
    numbers = (cv2.LUT(opponents, _BINS).reshape(-1, 3) @ _TO_NUMBER).astype(int).reshape(differs.shape)
    own = _histogram(numbers[-1, :, -len(_INSIDE) :][_INSIDE > 0]) / np.count_nonzero(_INSIDE)
    every = _histogram(numbers[differs]) / (len(colours) * np.pi * STEPS**2)
    return np.asarray(np.minimum(own / (every + RARE_COLOUR), 1).take(numbers))


def _histogram(numbers: Array) -> Array:
    """Each colour is shared with the bins beside its own."""
    counts = np.bincount(numbers, minlength=prod(COLOUR_BINS)).astype(np.float32).reshape(COLOUR_BINS)
    return cv2.blur(cv2.blur(counts, (3, 3)).reshape(-1, COLOUR_BINS[2]), (3, 1))


def _along(strips: Array, weights: Array) -> Array:
    """The weighted sum round each place on the line."""
    by_column = weights.T @ strips.astype(np.float32, copy=False)
    frames, width, length = by_column.shape
    # Read with rows that are one longer, each column of the weights lines up with the place that it serves.
    sheared = np.zeros((frames, width * (length + 1)), np.float32)
    sheared[:, : width * length] = by_column.reshape(frames, -1)
    return np.asarray(sheared.reshape(frames, width, -1).sum(1)[:, : length - width + 1])
