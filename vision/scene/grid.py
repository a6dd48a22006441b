"""The coarse grid of cells, fixed to the board, on which every frame is examined."""

from math import ceil, floor, sqrt

import numpy as np

from referee.geometry import Box, Point
from vision.locating.view import Array

Cells = tuple[slice, slice]
"""Rows and columns."""

BOARD_CELLS = 40_000
"""The cost of a frame grows with this. It puts about ten cells across a chip."""
MARGIN_CELLS = 10
"""Beyond the board's edge, where a hand shows that it comes from outside."""


class Grid:
    def __init__(self, size_mm: Point) -> None:
        self.cell_mm = sqrt(size_mm[0] * size_mm[1] / BOARD_CELLS)
        columns, rows = (round(side / self.cell_mm) for side in size_mm)
        self.shape = (rows + 2 * MARGIN_CELLS, columns + 2 * MARGIN_CELLS)
        self.board: Cells = (
            slice(MARGIN_CELLS, MARGIN_CELLS + rows),
            slice(MARGIN_CELLS, MARGIN_CELLS + columns),
        )
        self.box_mm: Box = (
            *self.to_mm((-0.5, -0.5)),
            *self.to_mm((self.shape[1] - 0.5, self.shape[0] - 0.5)),
        )
        self.board_box_mm: Box = (0, 0, columns * self.cell_mm, rows * self.cell_mm)

    def to_cell(self, at_mm: Point) -> Point:
        """Column and row. Whole numbers are the middles of cells."""
        return at_mm[0] / self.cell_mm + MARGIN_CELLS - 0.5, at_mm[1] / self.cell_mm + MARGIN_CELLS - 0.5

    def to_mm(self, cell: Point) -> Point:
        return (cell[0] - MARGIN_CELLS + 0.5) * self.cell_mm, (cell[1] - MARGIN_CELLS + 0.5) * self.cell_mm

    def within(self, box_mm: Box) -> Cells:
        """The cells that a box touches: at least one, even for a box that lies off the grid."""
        left, top = self.to_cell(box_mm[:2])
        right, bottom = self.to_cell(box_mm[2:])
        return _span(top, bottom, self.shape[0]), _span(left, right, self.shape[1])

    def around(self, at_mm: Point, radius_mm: float) -> Cells:
        x, y = at_mm
        return self.within((x - radius_mm, y - radius_mm, x + radius_mm, y + radius_mm))

    def distances_mm(self, cells: Cells, at_mm: Point) -> Array:
        """How far each of `cells` is from a place."""
        column, row = self.to_cell(at_mm)
        rows, columns = (np.arange(span.start, span.stop) for span in cells)
        distances: Array = np.hypot(rows[:, None] - row, columns - column) * self.cell_mm
        return distances


def _span(first: float, last: float, count: int) -> slice:
    start = min(max(floor(first + 0.5), 0), count - 1)
    return slice(start, min(max(ceil(last + 0.5), start + 1), count))
