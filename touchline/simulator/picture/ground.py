"""Draws the empty board on its table."""

from dataclasses import replace
from typing import Any

import cv2
import numpy as np
from cv2.typing import MatLike

from touchline.simulator.picture.layers import SOFTNESS_PX
from touchline.simulator.picture.lens import Floats, Lens
from touchline.simulator.picture.light import Light

GRID_PX = 16
"""Perspective and light are worked out on this grid, and interpolated between."""
TABLE_PX_PER_MM = 0.6
NO_MAP: Any = None
"""`remap`'s second map, when the first holds both x and y."""


def draw_ground(board: MatLike, table_top: MatLike, lens: Lens) -> MatLike:
    """Unlit. `board` fills the board from edge to edge."""
    grid = _grid(lens)
    unmoved = replace(lens, board_shift_mm=(0, 0), board_turn_deg=0)
    on_table = _spread(unmoved.ground(grid) * TABLE_PX_PER_MM, lens)
    picture = cv2.remap(table_top, on_table, NO_MAP, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
    on_board = _spread(lens.ground(grid) * board.shape[1::-1] / lens.board_mm - 0.5, lens)
    cv2.remap(board, on_board, NO_MAP, cv2.INTER_LINEAR, picture, cv2.BORDER_TRANSPARENT)
    return cv2.GaussianBlur(picture, (3, 3), SOFTNESS_PX)


def light_ground(ground: MatLike, lens: Lens, light: Light, floor: int) -> MatLike:
    gain, added = light.at(_grid(lens), lens)
    lit = ground * _spread(gain, lens) + _spread(added - floor, lens)
    return cv2.convertScaleAbs(np.maximum(lit, 0, out=lit))


def _cells(lens: Lens) -> tuple[int, int]:
    """One more all round than the picture needs, since `resize` does not extrapolate."""
    return lens.size_px[0] // GRID_PX + 3, lens.size_px[1] // GRID_PX + 3


def _grid(lens: Lens) -> Floats:
    x, y = np.meshgrid(*((np.arange(n) - 0.5) * GRID_PX - 0.5 for n in _cells(lens)))
    return np.column_stack([x.ravel(), y.ravel()])


def _spread(values: Floats, lens: Lens) -> MatLike:
    columns, rows = _cells(lens)
    fine = cv2.resize(values.reshape(rows, columns, -1).astype(np.float32), None, fx=GRID_PX, fy=GRID_PX)
    return fine[GRID_PX : GRID_PX + lens.size_px[1], GRID_PX : GRID_PX + lens.size_px[0]]
