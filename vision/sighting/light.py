"""Evening out the light, so that a picture can be compared with the reference colour for colour.

Coarse cells of the board are compared with the empty board. First one change of exposure, white
balance and saturation is fitted; then shade and glare, ever more locally. Cells that stay unexplained, under
hands and pieces, lose their say.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from referee.geometry import Box
from vision.locating import View
from vision.locating.view import Array, sample
from vision.reports import Image

CELLS = 44
"""Along the board's longer side."""
WHITE = 255.0
POINTS = 4
"""Pixels read across each cell."""
DOUBTS = np.array([0.5, 0.2, 0.2, 0.2, 0.12, 20, 5, 5, 5])
"""Usual changes of exposure, each colour's gain, saturation, black level, each colour's black."""
MODEL_DOUBT = 1.5
"""Grey levels by which the fitted light is wrong for the board as a whole."""
SAME_LIGHT = (1.5, 6.0)
"""Grey levels by which half, and 96%, of the cells may change before the light is fitted afresh."""
LOCAL_STEPS = ((21, 2.0), (11, 1.5), (7, 1.2), (5, 1.0))
"""The width in cells over which light is averaged, and how lenient that step is with unexplained cells."""
UNEXPLAINED = 0.11
"""A difference of this share of the board's brightness is more likely a thing than the light."""
LEAST_GAIN = 0.3
"""Of the gain elsewhere. Evening out deeper shade or glare would only magnify noise."""


@dataclass(frozen=True, eq=False)
class Light:
    """Turns seen colours into the reference's: times a local gain, plus a local offset, then unmixed."""

    gain: Array
    offset: Array
    unmix: Array
    cells_per_mm: Array

    def even(self, flat: Image, box_mm: Box) -> Array:
        """A rectified box of the picture, as floats in the reference's light."""
        height, width = flat.shape[:2]
        start, end = np.reshape(box_mm, (2, 2)) * self.cells_per_mm
        step = (end - start) / (width, height)
        gain, offset = (crop(field, start, step, (width, height)) for field in (self.gain, self.offset))
        return cv2.transform(flat * gain + offset, self.unmix)


def crop(picture: Array, start: Array, step: Array, size: tuple[int, int]) -> Array:
    """Resamples from a corner, in pixels from the picture's own corner, in steps across and down."""
    to_source = np.column_stack([np.diag(step), start + step / 2 - 0.5])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(picture, to_source, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


class LightMeter:
    def __init__(self, reference: Image, view: View) -> None:
        size_mm = np.array(view.size_mm)
        self._counts = np.maximum(np.round(CELLS * size_mm / size_mm.max()), 2).astype(int)
        self._cells_per_mm = self._counts / size_mm
        points = np.dstack(np.meshgrid(*map(np.arange, self._counts * POINTS)))
        self._points_mm = (points + 0.5) / POINTS / self._cells_per_mm
        self._empty = self._by_cell(view.rectify(reference, 3 * POINTS * self._cells_per_mm.max()))
        effects = _effects(self._empty)
        self._effects, self._step_effects = effects.reshape(-1, 3 * len(DOUBTS)), _steps(effects)
        self._empty_steps = _steps(self._empty)
        self._last: _Reading | None = None

    def measure(self, pixels: Image, view: View) -> Light:
        """The light of the last picture, if this one is taken from the same place and shows much the same."""
        last = self._last if self._last and self._last.view is view else None
        points_px = last.points_px if last else view.to_px(self._points_mm).astype(np.float32)
        seen = self._by_cell(sample(pixels, points_px))
        if last:
            change = cv2.absdiff(seen, last.seen)
            if (change > SAME_LIGHT[0]).mean() < 0.5 and (change > SAME_LIGHT[1]).mean() < 0.04:
                return last.light
        self._last = _Reading(view, points_px, seen, self._fit(seen))
        return self._last.light

    def _by_cell(self, flat: Image) -> Array:
        return cv2.resize(flat, self._counts.tolist(), interpolation=cv2.INTER_AREA).astype(np.float32)

    def _fit(self, seen: Array) -> Light:
        mix, black = self._overall(seen)
        gain, offset = local_light(seen, cv2.transform(self._empty, np.c_[mix, black]))
        gain = 1 / np.maximum(gain, LEAST_GAIN)
        return Light(gain, -offset * gain - black.astype(np.float32), np.linalg.inv(mix), self._cells_per_mm)

    def _overall(self, seen: Array) -> tuple[Array, Array]:
        """The colour matrix and black level that turn the reference into what is seen.

        The board's mean colour tells the exposure. Steps between neighbouring cells tell the contrast, and
        are blind to shade that comes on gradually.
        """
        seen_cells, empty, steps = seen.reshape(-1, 3), self._empty.reshape(-1, 3), _steps(seen)
        rough = np.median((seen_cells[::3] + 8) / (empty[::3] + 8), axis=0)
        misses = seen_cells - empty * rough
        weights = 1 / (1 + _dot(misses, misses) / (np.median(_dot(misses, misses)) + 9)) ** 2
        weights /= weights.sum()
        mean_effects, mean_change = (weights @ self._effects).reshape(3, -1), weights @ (seen_cells - empty)
        effects, change = self._step_effects.reshape(-1, len(DOUBTS)), (steps - self._empty_steps).ravel()
        misses, lenience = steps - self._empty_steps * rough, 60 + 0.1 * _dot(steps, steps)
        for _ in range(2):
            weights = 1 / (1 + _dot(misses, misses) / lenience) ** 3
            weighted = effects.T * np.repeat(weights / weights.sum(), 3)
            left = weighted @ effects + mean_effects.T @ mean_effects + np.diag((MODEL_DOUBT / DOUBTS) ** 2)
            amounts = np.linalg.solve(left, weighted @ change + mean_effects.T @ mean_change)
            misses = (change - effects @ amounts.astype(np.float32)).reshape(-1, 3)
        gains = np.maximum(1 + amounts[0] + amounts[1:4], 0.03)
        saturation = np.clip(amounts[4] / gains.mean(), -0.5, 0.5)
        return gains[:, None] * (np.eye(3) + saturation * (np.eye(3) - 1 / 3)), amounts[5] + amounts[6:]


@dataclass(frozen=True, eq=False)
class _Reading:
    view: View
    points_px: Array
    seen: Array
    light: Light


def _steps(cells: Array) -> Array:
    """Differences between diagonal neighbours, in one list."""
    return np.asarray(cells[1:, 1:] - cells[:-1, :-1]).reshape(-1, *cells.shape[2:])


def _effects(colours: Array) -> Array:
    """What each of DOUBTS adds to these colours: as a last axis."""
    each, ones = np.eye(3, dtype=np.float32), np.ones_like(colours)
    tint = colours - colours.mean(-1, keepdims=True)
    effects = [colours, *(colours * one for one in each), tint, ones, *(ones * one for one in each)]
    return np.stack(effects, -1)


def _dot(a: Array, b: Array) -> Array:
    return np.asarray((a * b) @ np.ones(3, np.float32))


def local_light(seen: Array, expected: Array) -> tuple[Array, Array]:
    """Fields such that seen = gain * expected + offset: shade scales a colour, and glare whitens it."""
    miss, pale = seen - expected, WHITE - expected
    pairs = ((expected, expected), (expected, pale), (pale, pale), (expected, miss), (pale, miss))
    products = np.dstack([*(_dot(a, b) for a, b in pairs), np.ones(seen.shape[:2], np.float32)])
    unexplained = (UNEXPLAINED * float(expected.mean()) + 4) ** 2 * 3
    glare: Array = np.zeros(seen.shape[:2], np.float32)
    shade = glare
    left = miss
    for width, lenience in LOCAL_STEPS:
        weights = 1 / (1 + _dot(left, left) / (unexplained * lenience)) ** 3
        ee, ep, pp, em, pm, say = cv2.split(_spread(products * weights[..., None], width))
        # Where few cells have a say, the wider estimate stands. Glare is taken to be rarer than shade.
        hold = 0.02 * unexplained / UNEXPLAINED**2
        ee, pp = ee + hold + 3000 * say, pp + hold + 3000 * say
        em, pm = em + hold * shade, pm + hold * glare
        glare = np.clip((ee * pm - ep * em) / (ee * pp - ep * ep), -0.04, 0.9)
        shade = (em - ep * glare) / ee
        left = miss - shade[..., None] * expected - glare[..., None] * pale
    # Two lamps of different colours tint one end of the board.
    weights = (1 / (1 + _dot(left, left) / unexplained * 2) ** 3)[..., None]
    width = LOCAL_STEPS[1][0]
    tint = _spread(left * expected * weights, width) / (_spread(expected * expected * weights, width) + 1500)
    return (1 + shade - glare)[..., None] + tint, cv2.merge([glare * WHITE] * 3)


def _spread(values: Array, width: int) -> Array:
    return cv2.GaussianBlur(values, (width, width), width / 3.5, borderType=cv2.BORDER_REFLECT)
