"""Where in a window an outline fits the new edges, at every place at once.

Each edge that the empty board lacks is coded by twice its direction, so that an outline's own edges add up
and mere texture cancels out.
"""

from functools import lru_cache

import cv2
import numpy as np

from referee.geometry import Box
from vision.locating.view import Array
from vision.sighting.search import centres_mask
from vision.sighting.shapes import Pose, Shape, turning
from vision.sighting.windows import Window

HALF_EDGE = 11.0
"""The colour distance across two pixels that counts as half an edge."""
OUTLINE_WIDTH_PX = 0.9


class Edges:
    def __init__(self, window: Window) -> None:
        self._window = window
        (xx, xy, yy), (new_xx, new_xy, new_yy) = _tensor(window.seen), _tensor(window.seen - window.empty)
        printed = new_xx + new_yy < xx + yy
        xx, xy, yy = (
            np.where(printed, new_xx, xx),
            np.where(printed, new_xy, xy),
            np.where(printed, new_yy, yy),
        )
        scale = 1 / (xx + yy + HALF_EDGE**2)
        self._coded = ((xx - yy) * scale, 2 * xy * scale)

    def scores(self, size: float = 1.0, angle: float = 0.0) -> Array:
        """For each pixel, the share of an outline centred there that lies along edges."""
        kernels = _kernels(self._window.shape, size, angle)
        first, second = (
            cv2.filter2D(part, -1, kernel) for part, kernel in zip(self._coded, kernels, strict=True)
        )
        return np.asarray(first + second)

    def peaks(self, scores: Array, centres_mm: Box, least: float, most: int) -> list[Pose]:
        """The best places in the box, best first."""
        scores = scores * centres_mask(self._window, centres_mm, 1)
        rows, columns = np.nonzero((scores >= cv2.dilate(scores, np.ones((9, 9)))) & (scores > least))
        return [Pose(float(columns[n]), float(rows[n])) for n in np.argsort(-scores[rows, columns])[:most]]


def _tensor(picture: Array) -> list[Array]:
    across, down = (cv2.Sobel(picture, -1, dx, 1 - dx, ksize=1) for dx in (1, 0))
    return [
        cv2.transform(a * b, np.ones((1, 3))) for a, b in ((across, across), (across, down), (down, down))
    ]


@lru_cache(maxsize=256)
def _kernels(shape: Shape, size: float, angle: float) -> tuple[Array, Array]:
    reach = int(shape.reach_px * size) + 2
    line = np.arange(-reach, reach + 1, dtype=np.float32)
    depth = shape.depth(np.dstack(np.meshgrid(line, line)) @ turning(-angle) / size) * size
    down, across = np.gradient(depth)
    weights = np.exp(-((depth / OUTLINE_WIDTH_PX) ** 2) / 2)
    weights /= weights.sum()
    return weights * (across**2 - down**2), weights * 2 * across * down
