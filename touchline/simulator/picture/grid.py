"""A coarse grid over the picture. Perspective and light are worked out on it, and interpolated between."""

import cv2
import numpy as np
from cv2.typing import MatLike

from touchline.simulator.picture.lens import Floats

GRID_PX = 16


def grid_px(size_px: tuple[int, int]) -> Floats:
    x, y = np.meshgrid(*((np.arange(n) - 0.5) * GRID_PX - 0.5 for n in _nodes(size_px)))
    return np.column_stack([x.ravel(), y.ravel()])


def spread(values: MatLike, size_px: tuple[int, int]) -> MatLike:
    """A picture, from one row of values for each node of the grid."""
    columns, rows = _nodes(size_px)
    fine = cv2.resize(values.reshape(rows, columns, -1), None, fx=GRID_PX, fy=GRID_PX)
    return fine[GRID_PX : GRID_PX + size_px[1], GRID_PX : GRID_PX + size_px[0]]


def _nodes(size_px: tuple[int, int]) -> tuple[int, int]:
    """One more all round than the picture needs, since `resize` does not extrapolate."""
    return size_px[0] // GRID_PX + 3, size_px[1] // GRID_PX + 3
