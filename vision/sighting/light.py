"""Evening out the light, so that a picture can be compared with the reference colour for colour.

A sparse grid of points on the board is compared with the empty board. First one change of exposure, white
balance and saturation is fitted; then shade and glare, ever more locally. Points that stay unexplained, under
hands and pieces, lose their say.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from referee.geometry import Box
from vision.locating import Locator, View
from vision.locating.view import Array, sample
from vision.reports import Image

POINTS = 48
"""Along the board's longer side."""
WHITE = 255.0
DOUBTS = np.array([0.5, 0.2, 0.2, 0.2, 0.12, 14, 5, 5, 5])
"""How far these usually change: exposure, each colour's gain, saturation, black level, each colour's black."""
MODEL_DOUBT = 0.02
"""The share of its brightness by which the fitted light is wrong for the board as a whole."""
LOCAL_STEPS = ((21, 2.0), (11, 1.5), (7, 1.2), (5, 1.0))
"""The width in points over which light is averaged, and how lenient that step is with unexplained points."""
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
    points_per_mm: Array

    def even(self, flat: Image, box_mm: Box) -> Array:
        """A rectified box of the picture, as floats in the reference's light."""
        height, width = flat.shape[:2]
        start, end = np.reshape(box_mm, (2, 2)) * self.points_per_mm
        step = (end - start) / (width, height)
        gain, offset = (crop(field, start, step, (width, height)) for field in (self.gain, self.offset))
        return cv2.transform(flat * gain + offset, self.unmix)


def crop(picture: Array, start: Array, step: Array, size: tuple[int, int]) -> Array:
    """Resamples from a corner, in pixels from the picture's own corner, in steps across and down."""
    to_source = np.column_stack([np.diag(step), start + step / 2 - 0.5])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(picture, to_source, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


class LightMeter:
    def __init__(self, locator: Locator) -> None:
        size_mm = np.array(locator.reference_view.size_mm)
        counts = np.maximum(np.round(POINTS * size_mm / size_mm.max()), 2).astype(int)
        self._points_per_mm = counts / size_mm
        self._points_mm = (np.dstack(np.meshgrid(*map(np.arange, counts))) + 0.5) / self._points_per_mm
        # Each point is the mean of four, against noise.
        self._spread_mm = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])[:, None, None] * size_mm.max() / 800
        self._empty = self._read(locator.reference, locator.reference_view)
        self._flat = _flatness(locator, counts)
        self._effects = _effects(self._empty[::2, ::2].reshape(-1, 3))
        self._last: tuple[Array, Light] | None = None

    def measure(self, pixels: Image, view: View) -> Light:
        seen = self._read(pixels, view)
        last = self._last
        if not last or not np.array_equal(last[0], seen):
            last = self._last = (seen, self._fit(seen))
        return last[1]

    def _read(self, pixels: Image, view: View) -> Array:
        points_px = view.to_px(self._points_mm + self._spread_mm)
        return np.asarray(sample(pixels, points_px).sum(0, dtype=np.float32) / 4)

    def _fit(self, seen: Array) -> Light:
        mix, black = self._overall(seen[::2, ::2].reshape(-1, 3))
        expected = cv2.transform(self._empty, np.c_[mix, black])
        gain, offset = _local(seen, expected, self._flat)
        gain = 1 / np.maximum(gain, LEAST_GAIN)
        return Light(gain, -offset * gain - black.astype(np.float32), np.linalg.inv(mix), self._points_per_mm)

    def _overall(self, seen: Array) -> tuple[Array, Array]:
        """The colour matrix and black level that turn the reference into what is seen."""
        empty = self._empty[::2, ::2].reshape(-1, 3)
        rough = np.median((seen + 8) / (empty + 8), axis=0)
        misses = seen - empty * rough
        change = (seen - empty).ravel()
        for _ in range(3):
            squares = _dot(misses, misses)
            weights = self._flat[::2, ::2].ravel() / (1 + squares / (np.median(squares) + 9)) ** 2
            weighted = self._effects.T * np.repeat(
                weights / weights.sum() / (MODEL_DOUBT * seen.mean() + 1) ** 2, 3
            )
            amounts = np.linalg.solve(weighted @ self._effects + np.diag(DOUBTS**-2.0), weighted @ change)
            misses = (change - self._effects @ amounts).reshape(-1, 3)
        gains = np.maximum(1 + amounts[0] + amounts[1:4], 0.03)
        saturation = np.clip(amounts[4] / gains.mean(), -0.5, 0.5)
        return gains[:, None] * (np.eye(3) + saturation * (np.eye(3) - 1 / 3)), amounts[5] + amounts[6:]


def _flatness(locator: Locator, counts: Array) -> Array:
    """Near 0 for points on printed lines, whose colour says more about focus than about light."""
    fine = 12
    flat = locator.empty(fine * POINTS / max(locator.reference_view.size_mm))
    flat = cv2.resize(flat, (counts * fine).tolist(), interpolation=cv2.INTER_AREA)
    steps = cv2.morphologyEx(flat, cv2.MORPH_GRADIENT, np.ones((6, 6)))[fine // 2 :: fine, fine // 2 :: fine]
    return np.asarray(0.03 + 1 / (1 + (steps.max(2) / 25) ** 4), np.float32)


def _effects(colours: Array) -> Array:
    """What each of DOUBTS adds to these colours: a row for each channel of each."""
    each, ones = np.eye(3), np.ones_like(colours)
    tint = colours - colours.mean(1, keepdims=True)
    effects = [colours, *(colours * one for one in each), tint, ones, *(ones * one for one in each)]
    return np.stack(effects, -1).reshape(-1, len(DOUBTS))


def _dot(a: Array, b: Array) -> Array:
    return np.asarray((a * b) @ np.ones(3, np.float32))


def _local(seen: Array, expected: Array, flat: Array) -> tuple[Array, Array]:
    """Fields such that seen = gain * expected + offset: shade scales a colour, and glare whitens it."""
    miss, pale = seen - expected, WHITE - expected
    pairs = ((expected, expected), (expected, pale), (pale, pale), (expected, miss), (pale, miss))
    products = np.dstack([*(_dot(a, b) for a, b in pairs), np.ones(seen.shape[:2], np.float32)])
    unexplained = (UNEXPLAINED * float(expected.mean()) + 4) ** 2 * 3
    shade = glare = np.zeros(seen.shape[:2], np.float32)
    left = miss
    for width, lenience in LOCAL_STEPS:
        weights = flat / (1 + _dot(left, left) / (unexplained * lenience)) ** 3
        ee, ep, pp, em, pm, say = cv2.split(_spread(products * weights[..., None], width))
        # Where few points have a say, the wider estimate stands. Glare is taken to be rarer than shade.
        hold = 0.02 * unexplained / UNEXPLAINED**2
        ee, pp = ee + hold + 3000 * say, pp + hold + 3000 * say
        em, pm = em + hold * shade, pm + hold * glare
        glare = np.clip((ee * pm - ep * em) / (ee * pp - ep * ep), -0.04, 0.9)
        shade = (em - ep * glare) / ee
        left = miss - shade[..., None] * expected - glare[..., None] * pale
    # Two lamps of different colours tint one end of the board.
    weights = (flat / (1 + _dot(left, left) / unexplained * 2) ** 3)[..., None]
    width = LOCAL_STEPS[1][0]
    tint = _spread(left * expected * weights, width) / (_spread(expected * expected * weights, width) + 1500)
    return (1 + shade - glare)[..., None] + tint, cv2.merge([glare * WHITE] * 3)


def _spread(values: Array, width: int) -> Array:
    return cv2.GaussianBlur(values, (width, width), width / 3.5, borderType=cv2.BORDER_REFLECT)
