"""Comparing two pictures of the grid, cell by cell."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from vision.lighting.colour import largest_channel
from vision.locating.view import Array
from vision.scene.grid import Cells, Grid

BLACK_LEVEL = 24
"""Added before taking ratios, so that noise in black print does not pass for colour."""
LOG_STEPS = 100
"""Steps of `logarithm` for each factor of e."""
SHADE_RANGE = (-0.75, 0.15)
"""The logarithm of how far a shadow, or light thrown back by a sleeve, may change brightness."""
SHADE_TINT = 0.035
SHADE_TINT_GROWTH = 0.15
"""How far the channels may disagree on that: a deep shadow is lit by another source, of another colour."""
DEEP_SHADE = 0.65
SHARP_OUTLINE = 0.25
FINGER_CELLS = 4
"""Under this share of the light, and this near to such a step in it, is a finger and no shadow."""

SQUARE = np.ones((3, 3), np.uint8)
OPPONENTS = np.array([[1, 0, -1], [-0.5, 1, -0.5], [1 / 3, 1 / 3, 1 / 3]])
"""From the logarithms of blue, green and red to two hues, which a shadow leaves alone, and brightness."""
_LOGARITHM = np.rint(LOG_STEPS * np.log1p(np.arange(256) / BLACK_LEVEL)).astype(np.uint8)
_UNIT = 160
"""A ratio of one, as a byte."""
_SHADES = np.log(np.maximum(np.arange(256), 1) / _UNIT)
_SHADE_TINTS = np.rint(
    (np.arange(256) * (SHADE_TINT + SHADE_TINT_GROWTH * np.abs(_SHADES)) + 1)
    * (np.clip(_SHADES, *SHADE_RANGE) == _SHADES)
).astype(np.uint8)
"""For each ratio of brightness, the spread among the channels' ratios that a shadow stays under."""


def logarithm(picture: Array) -> Array:
    return cv2.LUT(picture, _LOGARITHM)


def unlike(picture: Array, other: Array, tolerance: Array) -> Array:
    """A mask of the cells where any channel differs by more than the cell's tolerance."""
    return cv2.compare(largest_channel(cv2.absdiff(picture, other)), tolerance, cv2.CMP_GT)


def despeckled(mask: Array) -> Array:
    """The mask without lone cells and hairlines, which noise and a trembling stand make."""
    return cv2.medianBlur(mask, 3)


def shaded(picture: Array, background: Array, print_edges: Array) -> Array:
    """A mask of the cells that could be the background in other light.

    A dark hand on wood has a shadow's colour, but a deep shadow is not so sharply outlined.
    """
    black = np.full(picture.shape, BLACK_LEVEL, np.uint8)  # OpenCV adds a scalar to a box far more slowly.
    now, before = cv2.add(picture, black), cv2.add(background, black)
    blue, green, red = cv2.split(cv2.divide(now, before, scale=_UNIT))
    tint = cv2.subtract(cv2.max(cv2.max(blue, green), red), cv2.min(cv2.min(blue, green), red))
    shade = cv2.compare(tint, cv2.LUT(green, _SHADE_TINTS), cv2.CMP_LT)
    deep = cv2.min(shade, cv2.threshold(green, DEEP_SHADE * _UNIT, 255, cv2.THRESH_BINARY_INV)[1])
    if not cv2.countNonZero(deep):
        return shade
    steps = cv2.subtract(cv2.morphologyEx(green, cv2.MORPH_GRADIENT, SQUARE), print_edges)
    outline = cv2.threshold(steps, SHARP_OUTLINE * _UNIT, 255, cv2.THRESH_BINARY)[1]
    return cv2.subtract(shade, cv2.min(deep, cv2.dilate(outline, SQUARE, iterations=FINGER_CELLS)))


def edges(picture: Array) -> Array:
    """The largest step, in any channel, among each cell and its neighbours."""
    return largest_channel(cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, SQUARE))


def blobs(mask: Array, grid: Grid, least_mm2: float) -> Iterator[tuple[Array, Cells, float]]:
    """Each blob's outline, its bounding cells and its area in square millimetres."""
    left, top, width, height = cv2.boundingRect(mask)
    if width * height * grid.cell_mm**2 < least_mm2:
        return
    part = mask[top : top + height, left : left + width]
    for outline in cv2.findContours(part, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE, offset=(left, top))[0]:
        if (area_mm2 := cv2.contourArea(outline) * grid.cell_mm**2) >= least_mm2:
            yield outline, bounds(outline), area_mm2


def bounds(shape: Array) -> Cells:
    """The rows and columns that hold an outline, or all that is set in a mask."""
    left, top, width, height = cv2.boundingRect(shape)
    return slice(top, top + height), slice(left, left + width)


def boxes_round(mask: Array, spare: int) -> list[Cells]:
    """Boxes that hold all of a mask, with a margin of two. Two are one if that adds under `spare` in area."""
    grown = cv2.dilate(mask, SQUARE, iterations=2)
    boxes: list[tuple[int, int, int, int]] = []
    for outline in cv2.findContours(grown, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, width, height = cv2.boundingRect(outline)
        box, apart = (left, top, left + width, top + height), []
        for other in boxes:
            both = min(box[0], other[0]), min(box[1], other[1]), max(box[2], other[2]), max(box[3], other[3])
            if _area(both) < _area(box) + _area(other) + spare:
                box = both
            else:
                apart.append(other)
        boxes = [*apart, box]
    return [(slice(top, bottom), slice(left, right)) for left, top, right, bottom in boxes]


def _area(box: tuple[int, int, int, int]) -> int:
    return (box[2] - box[0]) * (box[3] - box[1])


class Boxes:
    """Many boxes of cells, in all of which a mask is counted at once."""

    def __init__(self, boxes: Sequence[Cells]) -> None:
        spans = [(rows.start, rows.stop, columns.start, columns.stop) for rows, columns in boxes]
        rows, columns = np.array(spans, np.intp).reshape(-1, 2, 2).transpose(1, 2, 0)
        top, left = (int(each.min()) if boxes else 0 for each in (rows, columns))
        bottom, right = int(rows.max(initial=1)), int(columns.max(initial=1))
        self._all = slice(top, bottom), slice(left, right)
        self._corners = ((rows[:, None] - top) * (right - left + 1) + columns - left).reshape(4, len(boxes))

    def counts(self, mask: Array) -> Array:
        """How many of the mask's cells are set in each box."""
        if not cv2.countNonZero(mask[self._all]):
            return np.zeros(self._corners.shape[1], int)
        top_left, top_right, bottom_left, bottom_right = cv2.integral(mask[self._all]).take(self._corners)
        return np.asarray((bottom_right - top_right - bottom_left + top_left) // 255)
