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
        self._pairs_px = halved(self.cells_px)
        self._halvings = max(0, int(np.ceil(np.log2(self.cell_px / PIXELS_A_CELL))))
        self._levels: tuple[Array, ...] = ()

    def take(self, pixels: Array) -> None:
        for _ in range(self._halvings):
            pixels = halved(pixels)
        self._levels = pixels, halved(pixels)

    def cells(self, motion: Array, cells: Cells) -> Array:
        return self.at(motion, self.cells_px[cells])

    def blocks(self, motion: Array) -> Array:
        return halved(self.at(motion, self._pairs_px, coarse=True))

    def at(self, motion: Array, points_px: Array, coarse: bool = False) -> Array:
        """The frame at points that have since been moved by the affine map `motion`.

        The points lie a cell apart, or two cells if `coarse`.
        """
        shrink = 2 ** (self._halvings + coarse)
        to_level = motion / shrink
        to_level[:, 2] += 0.5 / shrink - 0.5
        return sample(self._levels[coarse], cv2.transform(points_px, to_level))
