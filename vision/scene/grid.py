"""The cells on which frames are examined: fixed to the board, and reaching over the table around it."""

from math import ceil, floor, sqrt

import cv2
import numpy as np

from referee.geometry import Box, Point, box_round
from vision.locating.view import Array, View, corners_of

Cells = tuple[slice, slice]
"""Rows and columns."""

BOARD_CELLS = 40_000
"""The cost of a frame grows with this. It puts about ten cells across a chip."""
BLOCK_CELLS = 4
"""Along each side of a block. Light and change are first judged block by block."""
LEAST_MARGIN_CELLS = 12
"""Beyond the board's edge, where a hand shows that it comes from outside."""
REACH = 0.5
"""The share of the board's length by which the grid reaches past it, as far as the camera sees."""


def cell_mm_of(size_mm: Point) -> float:
    return sqrt(size_mm[0] * size_mm[1] / BOARD_CELLS)


class Grid:
    def __init__(self, view: View) -> None:
        self.cell_mm = cell_mm_of(view.size_mm)
        columns, rows = (round(side / self.cell_mm) for side in view.size_mm)
        left, top, right, bottom = _margins_mm(view) / self.cell_mm
        self._left, self._top = _whole_blocks(left), _whole_blocks(top)
        self.shape = (
            self._top + _whole_blocks(rows + bottom, rows),
            self._left + _whole_blocks(columns + right, columns),
        )
        self.all: Cells = slice(0, self.shape[0]), slice(0, self.shape[1])
        self.board: Cells = slice(self._top, self._top + rows), slice(self._left, self._left + columns)
        self.box_mm: Box = (
            *self.to_mm((-0.5, -0.5)),
            *self.to_mm((self.shape[1] - 0.5, self.shape[0] - 0.5)),
        )

    def to_cell(self, at_mm: Point) -> Point:
        """Column and row. Whole numbers are the middles of cells."""
        return at_mm[0] / self.cell_mm + self._left - 0.5, at_mm[1] / self.cell_mm + self._top - 0.5

    def to_mm(self, cell: Point) -> Point:
        return (cell[0] - self._left + 0.5) * self.cell_mm, (cell[1] - self._top + 0.5) * self.cell_mm

    def within(self, box_mm: Box) -> Cells:
        """The cells that a box touches: at least one, even for a box that lies off the grid."""
        left, top = self.to_cell(box_mm[:2])
        right, bottom = self.to_cell(box_mm[2:])
        return _span(top, bottom, self.shape[0]), _span(left, right, self.shape[1])

    def around(self, at_mm: Point, radius_mm: float) -> Cells:
        return self.within(box_round(at_mm, radius_mm))

    def distances_mm(self, cells: Cells, at_mm: Point) -> Array:
        """How far each of `cells` is from a place."""
        column, row = self.to_cell(at_mm)
        down, across = (
            np.square(np.arange(span.start, span.stop, dtype=np.float32) - np.float32(middle))
            for span, middle in zip(cells, (row, column), strict=True)
        )
        return np.asarray(np.sqrt(down[:, None] + across) * self.cell_mm)


def _span(first: float, last: float, count: int) -> slice:
    start = min(max(floor(first + 0.5), 0), count - 1)
    return slice(start, min(max(ceil(last + 0.5), start + 1), count))


def halved(picture: Array) -> Array:
    return cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def by_block(picture: Array) -> Array:
    """The mean of each block of a picture of cells."""
    return halved(halved(picture))


def by_cell(blocks: Array) -> Array:
    """A picture of blocks, spread smoothly over their cells."""
    return cv2.resize(blocks, None, fx=BLOCK_CELLS, fy=BLOCK_CELLS)


def blocks_of(cells: Cells) -> Cells:
    rows, columns = cells
    return (
        slice(rows.start // BLOCK_CELLS, ceil(rows.stop / BLOCK_CELLS)),
        slice(columns.start // BLOCK_CELLS, ceil(columns.stop / BLOCK_CELLS)),
    )


def cells_of(blocks: Cells) -> Cells:
    rows, columns = blocks
    return (
        slice(rows.start * BLOCK_CELLS, rows.stop * BLOCK_CELLS),
        slice(columns.start * BLOCK_CELLS, columns.stop * BLOCK_CELLS),
    )


def padded(cells: Cells, margin: int) -> Cells:
    rows, columns = (slice(max(span.start - margin, 0), span.stop + margin) for span in cells)
    return rows, columns


def part_of(cells: Cells, part: Cells) -> Cells:
    """The cells of the grid that are this part of `cells`."""
    top, left = cells[0].start, cells[1].start
    return slice(top + part[0].start, top + part[0].stop), slice(left + part[1].start, left + part[1].stop)


def _whole_blocks(cells: float, board_cells: int = 0) -> int:
    return ceil(max(cells, board_cells + LEAST_MARGIN_CELLS) / BLOCK_CELLS) * BLOCK_CELLS


def _margins_mm(view: View) -> Array:
    """How far the picture reaches past the board's left, top, right and bottom."""
    size, reach_mm = np.array(view.size_mm), REACH * max(view.size_mm)
    places = np.dstack(np.meshgrid(*(np.linspace(-reach_mm, side + reach_mm, 81) for side in size)))
    seen = np.vstack([places[view.shows(view.to_px(places))], corners_of((0, 0, *view.size_mm))])
    return np.concatenate([-seen.min(axis=0), seen.max(axis=0) - size])
