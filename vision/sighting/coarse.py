"""The coarse cells on which a search tries every place and angle for one shape."""

from collections.abc import Iterator
from math import ceil, pi

import cv2
import numpy as np

from referee.geometry import Box
from vision.locating.view import Array, sample
from vision.sighting.shapes import Shape, WindowPose, turning
from vision.sighting.windows import Window

HALF_WIDTH_CELLS = 5.2
"""With 4, a fifth of the cards that lie between two cells are passed over."""
BLUR_CELLS = 0.72
"""How soft the coarse picture is. Shrinking alone gives 0.29."""
BATCH = 1500
"""Places compared at once, which bounds the memory."""


class CoarseGrid:
    def __init__(self, shape: Shape, half_width_cells: float = HALF_WIDTH_CELLS) -> None:
        self.factor = max(1, round(max(shape.half_px.min(), shape.reach_px / 2.5) / half_width_cells))
        """The pixels along a cell."""
        reach = shape.reach_px / self.factor
        line = np.arange(-int(reach), int(reach) + 1)
        cells = np.dstack(np.meshgrid(line, line)).reshape(-1, 2)
        self.cells = cells[np.hypot(*cells.T) < reach - 0.4]
        """Those within a piece's reach, from its middle."""
        count = 4 * ceil(reach * 1.1)
        self._angles = np.arange(count) * 2 * pi / count
        self._points = np.array([self.cells * self.factor @ turning(-angle) for angle in self._angles])
        weights = np.clip(shape.depth(self._points) / self.factor + 0.4, 0, 1) + 1e-6
        self.weights = (weights / weights.sum(1, keepdims=True)).astype(np.float32)
        """At each angle, each cell's share of the face."""
        self.period = 1 if shape.is_disc else count // len(shape.turns)
        """After so many angles the outline is the same again, and so are the weights."""

    def shrunk(self, picture: Array) -> Array:
        height, width = (side // self.factor for side in picture.shape[:2])
        whole = picture[: height * self.factor, : width * self.factor]
        cells = cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA)
        return cv2.GaussianBlur(cells, (3, 3), (BLUR_CELLS**2 - 1 / 12) ** 0.5)

    def softened(self, face: Array) -> Array:
        """A template's picture, as soft as the coarse picture would show it."""
        return cv2.GaussianBlur(face, (0, 0), BLUR_CELLS * self.factor)

    def turned(self, face: Array) -> Array:
        """A template's picture in each cell, at each angle."""
        return sample(face, self._points + len(face) // 2)

    def centres(self, window: Window, centres_mm: Box) -> Array:
        """A mask of the cells at which a centre in the box may show best."""
        cells = (window.to_px(np.reshape(centres_mm, (2, 2))) + 0.5) / self.factor - 0.5
        (left, top), (right, bottom) = np.floor(cells[0]).astype(int), np.ceil(cells[1]).astype(int)
        mask = np.zeros([side // self.factor for side in window.raw.shape[:2]], bool)
        mask[top : bottom + 1, left : right + 1] = True
        return mask

    @staticmethod
    def batches(mask: Array) -> Iterator[Array]:
        """The mask's cells, counted row by row."""
        cells = np.flatnonzero(mask)
        return (cells[start : start + BATCH] for start in range(0, len(cells), BATCH))

    def patches(self, picture: Array, cells: Array) -> Array:
        """For each of `self.cells`, its value in the face that is centred on each of these."""
        index = cells + (self.cells[:, :1] + self.cells[:, 1:] * picture.shape[1])
        return np.asarray(picture.reshape(-1, *picture.shape[2:]).take(index, axis=0, mode="clip"))

    def pose(self, row: int, column: int, turn: int) -> WindowPose:
        x, y = ((cell + 0.5) * self.factor - 0.5 for cell in (column, row))
        return WindowPose(x, y, float(self._angles[turn]))


def peaks(scores: Array, least: float, most: int, apart: int = 1) -> list[tuple[int, int]]:
    """The rows and columns of the best places, best first."""
    best_around = cv2.dilate(scores, np.ones((2 * apart + 1,) * 2, np.uint8))
    rows, columns = np.nonzero((scores >= best_around) & (scores > least))
    return [(int(rows[n]), int(columns[n])) for n in np.argsort(-scores[rows, columns])[:most]]
