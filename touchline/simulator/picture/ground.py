"""Draws the empty board on its table."""

from dataclasses import replace
from typing import Any

import cv2
import numpy as np
from cv2.typing import MatLike

from touchline.simulator.picture.grid import grid_px, spread
from touchline.simulator.picture.layers import SOFTNESS_PX, bounds, overlap, part
from touchline.simulator.picture.lens import Lens, corners

TABLE_PX_PER_MM = 0.6
NO_MAP: Any = None
"""`remap`'s second map, when the first holds both x and y."""


class Ground:
    def __init__(self, board: MatLike, table_top: MatLike) -> None:
        """`board` fills the board from edge to edge."""
        self._board, self._table_top = board, table_top
        self._table_lens: Lens | None = None
        self._table = table_top

    def draw(self, lens: Lens) -> MatLike:
        """Unlit. The table is kept while only the board slides."""
        size_px, grid = lens.size_px, grid_px(lens.size_px)
        table_lens = replace(lens, board_shift_mm=(0, 0), board_turn_deg=0)
        if table_lens != self._table_lens:
            on_table = spread((table_lens.ground(grid) * TABLE_PX_PER_MM).astype(np.float32), size_px)
            self._table_lens = table_lens
            self._table = cv2.remap(
                self._table_top, on_table, NO_MAP, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT
            )
        picture = self._table.copy()
        box = corners(*lens.board_mm)
        outline = lens.project(np.linspace(box, np.roll(box, 1, axis=0), 9).reshape(-1, 2))
        if rect := overlap(bounds(outline, 4), (0, 0, *size_px)):
            on_board = lens.ground(grid) * self._board.shape[1::-1] / lens.board_mm - 0.5
            places, under = spread(on_board.astype(np.float32), size_px)[part(rect)], picture[part(rect)]
            cv2.remap(self._board, places, NO_MAP, cv2.INTER_LINEAR, under, cv2.BORDER_TRANSPARENT)
            under[:] = cv2.GaussianBlur(under, (3, 3), SOFTNESS_PX)
        return picture
