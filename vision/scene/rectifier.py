"""From the camera's picture to the grid, wherever the board has swayed to."""

import cv2
import numpy as np

from vision.locating import View
from vision.locating.view import Array, sample
from vision.scene.grid import Cells, Grid, by_block, halved

PIXELS_A_CELL = 2.0
"""Where a cell spans more pixels than this the picture is halved first, which averages noise away."""


class Rectifier:
    """Holds one frame at a time, and samples only the parts of it that are asked for."""

    def __init__(self, grid: Grid, view: View) -> None:
        self.cells_px: Array = view.grid_px(1 / grid.cell_mm, grid.box_mm)
        """Where each cell lay in the picture when the board was found."""
        self.in_picture: Array = view.shows(self.cells_px)
        """Whether the camera sees each cell. The others repeat the picture's edge."""
        self.blocks_px: Array = by_block(self.cells_px)
        self.cell_px = view.px_per_mm * grid.cell_mm
        self._halvings = max(0, int(np.ceil(np.log2(self.cell_px / PIXELS_A_CELL))))
        # OpenCV samples several times faster from within a picture than from beyond its edge.
        margin_px = 2.0 ** (self._halvings + 2)
        axes = zip(cv2.split(self.cells_px), view.size_px, strict=True)
        within_px = cv2.merge([axis.clip(margin_px, side - 1 - margin_px) for axis, side in axes])
        self._sampled_px = cv2.copyTo(self.cells_px, self.in_picture.view(np.uint8), within_px)
        self._pairs_px = halved(self._sampled_px)
        self._levels: list[Array] = []

    def take(self, pixels: Array) -> None:
        for _ in range(self._halvings):
            pixels = halved(pixels)
        padded = cv2.cvtColor(pixels, cv2.COLOR_BGR2BGRA)  # OpenCV samples four channels faster than three.
        self._levels = [padded, halved(padded)]

    def cells(self, motion: Array, cells: Cells) -> Array:
        return self.at(motion, self._sampled_px[cells])

    def blocks(self, motion: Array) -> Array:
        return cv2.cvtColor(halved(self._sampled(motion, self._pairs_px, True)), cv2.COLOR_BGRA2BGR)

    def at(self, motion: Array, points_px: Array, coarse: bool = False) -> Array:
        """The frame at rows of points that have since been moved by the affine map `motion`.

        The points lie a cell apart, or two cells if `coarse`.
        """
        return cv2.cvtColor(self._sampled(motion, points_px, coarse), cv2.COLOR_BGRA2BGR)

    def grey_at(self, motion: Array, points_px: Array, coarse: bool) -> Array:
        return cv2.cvtColor(self._sampled(motion, points_px, coarse), cv2.COLOR_BGRA2GRAY)

    def _sampled(self, motion: Array, points_px: Array, coarse: bool) -> Array:
        scale = 0.5 ** (self._halvings + coarse)
        to_level = [(a * scale, b * scale, (shift + 0.5) * scale - 0.5) for a, b, shift in motion.tolist()]
        return sample(self._levels[coarse], cv2.transform(points_px, np.array(to_level)))
