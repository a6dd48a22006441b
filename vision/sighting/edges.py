"""Where in a window an outline fits the new edges, at every place at once."""

from functools import lru_cache

import cv2
import numpy as np

from referee.geometry import Box
from vision.locating.view import Array
from vision.sighting.coarse import peaks
from vision.sighting.shapes import Shape, WindowPose, turning
from vision.sighting.windows import Window

OUTLINE_WIDTH_PX = 0.9
WORTH_TRACING = 0.4
"""The share of an outline that earns a place a close look."""


class Edges:
    def __init__(self, window: Window, centres_mm: Box, largest: float = 1.0) -> None:
        """For outlines up to `largest` times the window's shape, whose centres are in the box."""
        self._shape = window.shape
        self._margin = _reach(window.shape, largest)
        first, last = np.round(window.to_px(np.reshape(centres_mm, (2, 2)))).astype(int)
        self._corner_px = first
        size = (last - first + 2 * self._margin + 1).tolist()
        to_part = np.array([(1, 0, self._margin - first[0]), (0, 1, self._margin - first[1])], float)
        self._coded = cv2.warpAffine(window.new_edges, to_part, size, None, cv2.INTER_NEAREST)

    def scores(self, size: float = 1.0, angle: float = 0.0) -> Array:
        """For each pixel of the box, the share of an outline centred there that lies along edges."""
        return self.scores_of(outline_kernel(self._shape, size, angle))

    def scores_of(self, kernel: Array) -> Array:
        spare = self._margin - len(kernel) // 2
        coded = self._coded[spare : len(self._coded) - spare, spare : self._coded.shape[1] - spare]
        if coded.shape == kernel.shape:
            return np.array([[np.vdot(coded, kernel)]])
        return cv2.matchTemplate(coded, kernel, cv2.TM_CCORR)

    def pose(self, row: int, column: int, angle: float = 0.0) -> WindowPose:
        return WindowPose(float(self._corner_px[0] + column), float(self._corner_px[1] + row), angle)


def outline_peaks(scores: Array, most: int) -> list[tuple[int, int]]:
    """The rows and columns that earn a close look, best first, no two within an outline's leeway."""
    return peaks(scores, WORTH_TRACING, most, apart=4)


def _reach(shape: Shape, size: float) -> int:
    return int(shape.reach_px * size) + 2


@lru_cache(maxsize=128)
def outline_kernel(shape: Shape, size: float, angle: float) -> Array:
    reach = _reach(shape, size)
    line = np.arange(-reach, reach + 1, dtype=np.float32)
    depth = shape.depth(np.dstack(np.meshgrid(line, line)) @ turning(-angle) / size) * size
    down, across = np.gradient(depth)
    weights = np.exp(-((depth / OUTLINE_WIDTH_PX) ** 2) / 2)
    weights /= weights.sum()
    return np.dstack([weights * (across**2 - down**2), weights * 2 * across * down]).astype(np.float32)
