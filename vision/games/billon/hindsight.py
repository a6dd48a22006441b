"""Looks again at the frames of a move, now that both of its ends are known.

The search needs most of the puck in view. Along one straight line a sliver of its colour is enough to tell
how far it had got, and so is bare board where it might have been. Arrays have a row for each frame, and a
column for each place on the line.
"""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from referee.geometry import Point
from vision.games.billon.paths import Paths, haste
from vision.games.billon.trail import Observation
from vision.locating.view import Array
from vision.scene import masks

STEPS = 5
"""Places on the line for each radius of the puck."""
SLIVER, SLIVER_ODDS, WHOLE_ODDS = 0.1, 4.0, 9.0
"""A place gains the first odds once this share of a puck shows there, and the second if all of it does."""
BARE, BARE_ODDS = 0.4, 12.0
"""It loses these once this share of it shows the board."""
FADING_MM_S = 600.0
"""At this speed a slow shutter smears a puck over twice its width, and a pale one may not show."""
SURROUNDINGS = 3.0
"""How heavily the puck's colour round a place counts against it: a finger goes on beyond the rim."""
FRESH_S = 0.04
"""Frames that are closer together than this have the same flaws, and share their say."""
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
_TO_OPPONENTS = np.array([[1, 0, -1, 128], [-0.5, 1, -0.5, 128], [1 / 3, 1 / 3, 1 / 3, 0]])
_BINS = (np.arange(256)[:, None, None] * COLOUR_BINS // 256).astype(np.float32)
_TO_NUMBER = np.array([[COLOUR_BINS[1] * COLOUR_BINS[2], COLOUR_BINS[2], 1]])


class Hindsight:
    """Scores are logarithms of likelihood, over that of a puck that went from end to end by another way."""

    def __init__(self, frames: Sequence[Observation], start_mm: Point, rest_mm: Point) -> None:
        """The ends are where the puck shows. In the last frame it lies at `rest_mm`."""
        self._way = complex(*rest_mm) - complex(*start_mm)
        self._t = t = np.array([frame.t for frame in frames], float)[:, None]
        colours, differs, unclear = _strips(frames, complex(*start_mm), complex(*rest_mm))
        likeness = _like_the_puck(colours, differs)
        shown = _along(likeness * differs, _INSIDE - SURROUNDINGS * _AROUND).clip(0)
        bare = _along((1 - likeness) * ~(differs | unclear), _INSIDE)
        odds = SLIVER_ODDS * np.tanh(shown / SLIVER) + WHOLE_ODDS * shown
        odds -= BARE_ODDS * np.minimum(bare / BARE, 1) ** 2
        self._odds = odds * np.minimum(np.diff(t, axis=0, prepend=-np.inf) / FRESH_S, 1)
        self.bare_t = float(t.ravel()[bare[:, 0] > BARE].min(initial=np.inf))
        """When the board first showed where the puck had lain."""
        self._is_hidden = (shown < SLIVER) & (_along(differs | unclear, _INSIDE) > 0.5)
        self._by_ends = _by_ends(self._odds)
        self._gripped = [
            _gripped(frames, complex(*at_mm), self._is_hidden[:, end])
            for end, at_mm in ((0, start_mm), (-1, rest_mm))
        ]

    def likeliest(self, tried: Paths) -> Paths:
        """The best of some paths from the one end to the other, with their scores added to their priors."""
        odds = self._with_blur(np.take_along_axis(self._odds, self._columns(tried), axis=1), tried)
        is_straight = tried.length_mm < 1.001 * np.abs(tried.end - tried.start)
        is_on_the_line = is_straight | (self._t <= tried.left_t) | (self._t >= tried.stop_t)
        prior = tried.prior + (odds * is_on_the_line).sum(0) - self._by_ends.max()
        return replace(tried, prior=prior).only(np.argsort(-prior)[:MOST_PATHS])

    def of_slides_out(self, tried: Paths) -> Array:
        """For slides off the pitch, from which a hand brought the puck back to where it had crossed."""
        gone = (self._t - tried.left_t) / (tried.stop_t - tried.left_t)
        last = self._odds.shape[1] - 1
        steps = tried.shares_of_the_way(gone) * (tried.end - tried.start) / self._way * last
        columns = np.rint(steps.real).astype(int)
        is_on_the_line = (np.abs(steps - columns.clip(0, last)) < STEPS / 2) & (gone < 1)
        odds = self._with_blur(np.take_along_axis(self._odds, columns.clip(0, last), axis=1), tried)
        odds *= is_on_the_line
        # The first row is for a puck that was never seen at its start.
        at_rest = np.maximum.accumulate(self._by_ends[0, ::-1])[::-1].take((gone < 1).sum(0))
        return np.asarray(odds.sum(0) + at_rest - self._by_ends.max())

    def hidden(self, tried: Paths) -> Array:
        """For each frame and each path, whether neither the puck nor the board shows where it has got to."""
        return np.take_along_axis(self._is_hidden, self._columns(tried), axis=1)

    def gripped_s(self, tried: Paths) -> Array:
        """For how long fingertips hid the puck, while each path had it over its start or its end."""
        steps_s = np.diff(self._t.ravel(), prepend=self._t[0] - FRESH_S)
        at_start, at_rest = (steps_s * share for share in self._gripped)
        columns = self._columns(tried)
        to_go = self._odds.shape[1] - 1 - columns
        return np.asarray(at_start @ (columns < STEPS / 2) + at_rest @ (to_go < STEPS / 2))

    def of_a_carry(self, start_t: float, way_mm: float) -> float:
        """For any path at a hand's pace. The puck was seen at its start at `start_t`."""
        times = np.r_[start_t, self._t.ravel(), np.inf]
        return float(
            (self._by_ends - haste(times[1:] - times[:-1, None], way_mm)).max() - self._by_ends.max()
        )

    def _with_blur(self, odds: Array, tried: Paths) -> Array:
        """Bare board says less against a path, the faster that has the puck going."""
        return np.where(odds < 0, odds / (1 + (tried.speeds_mm_s(self._t) / FADING_MM_S) ** 4), odds)

    def _columns(self, tried: Paths) -> Array:
        shares = tried.shares_of_the_way((self._t - tried.left_t) / (tried.stop_t - tried.left_t))
        return np.asarray(np.rint(shares * (self._odds.shape[1] - 1)), int)


def _by_ends(odds: Array) -> Array:
    """For a puck that lay at its start before the row's frame, and at its end from the column's on."""
    before, since = np.r_[0, odds[:, 0].cumsum()], np.r_[odds[::-1, -1].cumsum()[::-1], 0]
    order = np.arange(len(before))
    return np.where(order[:, None] <= order, before[:, None] + since, -np.inf)


def _gripped(frames: Sequence[Observation], at: complex, is_hidden: Array) -> Array:
    """For each frame, from 0 to 1, how plainly it is fingertips that hide the place."""
    shares = np.ones(len(frames))
    for row in np.flatnonzero(is_hidden).tolist():
        shares[row] = frames[row].share_in_hand(at + GRIP_MM * _CIRCLE)
    return np.interp(shares, GRIP_SHARES, (1, 0))


def _strips(frames: Sequence[Observation], start: complex, rest: complex) -> tuple[Array, Array, Array]:
    """Round the line in each frame: the colours, what is unlike the empty board, and where that is unsure."""
    step_mm, way = frames[0].radius_mm / STEPS, rest - start
    count = max(round(abs(way) / step_mm), 1)
    along, across = np.arange(-_REACH, count + _REACH + 1) / count, np.arange(-_REACH, _REACH + 1)[:, None]
    places = start + way * (along + 1j * across * step_mm / abs(way))
    colours, differs, unclear = zip(*(frame.looks_at(places) for frame in frames), strict=True)
    return np.array(colours), np.array(differs), np.array(unclear)


def _like_the_puck(colours: Array, differs: Array) -> Array:
    """For each sample, how much of all that has its colour the puck can account for. A hand is far larger."""
    opponents = cv2.transform(masks.logarithm(colours.reshape(-1, colours.shape[2], 3)), _TO_OPPONENTS)
    numbers = cv2.transform(cv2.LUT(opponents, _BINS), _TO_NUMBER).astype(int).reshape(differs.shape)
    own = _histogram(numbers[-1, :, -len(_INSIDE) :][_INSIDE > 0]) / np.count_nonzero(_INSIDE)
    every = _histogram(numbers[differs]) / (len(colours) * np.pi * STEPS**2)
    return np.asarray(np.minimum(own / (every + RARE_COLOUR), 1).take(numbers))


def _histogram(numbers: Array) -> Array:
    """Each colour is shared with the bins beside its own."""
    counts = np.bincount(numbers, minlength=np.prod(COLOUR_BINS)).astype(np.float32).reshape(COLOUR_BINS)
    return cv2.blur(cv2.blur(counts, (3, 3)).reshape(-1, COLOUR_BINS[2]), (3, 1))


def _along(strips: Array, weights: Array) -> Array:
    """The weighted sum round each place on the line."""
    windows = np.lib.stride_tricks.sliding_window_view(strips.astype(np.float32), len(weights), axis=2)
    return np.asarray(np.einsum("fypx,yx->fp", windows, weights))
