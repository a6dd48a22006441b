"""Hands are told by their size and by their reach to the edge of the picture, never by skin colour."""

import cv2
import numpy as np

from vision.locating.view import Array
from vision.scene import masks
from vision.scene.grid import Cells, Grid, blocks_of

FINGERTIP_MM2 = 150
"""Less than this at the edge of the picture is no hand."""
LARGER_THAN_A_CHIP_MM2 = 1000
"""In an arm's shadow, a solid thing this large is taken for a part of the hand."""
LARGER_THAN_A_DIE_MM2 = 2000
"""With its sides and its shadow. Less than this may lie at the edge of the board, or of the picture."""
PALM_MM = 25
"""A hand is wider than this somewhere. The edge of a patch of sun, or a window bar's shadow, is not."""
ALIVE_S, HEAP = 0.3, 6
"""An arm may be the colour of the table. What crosses the board's edge is its hand if it has moved within
this time, or is larger than so many pieces."""
REST_S = 8.0
"""A hand that has not stirred for this long is a thing that was left on the table."""


def find_arms(
    changed: Array, in_picture: Array, dazzled: Array, moved_t: Array, t: float, grid: Grid, piece_mm2: float
) -> Array:
    """A mask of the changes that reach in from outside: arms, their shadows, and whatever these touch.

    An arm may vanish in the `dazzled` blocks, so a hand may reach in from those too.
    `piece_mm2` is the area of the game's largest piece.
    """
    arms, grown = np.zeros(changed.shape, np.uint8), cv2.dilate(changed, masks.SQUARE)
    for outline, cells, area_mm2 in masks.blobs(grown, grid, FINGERTIP_MM2):
        # How long it may lie still: whatever its shape, and if it has the size of a hand.
        if not _is_inside(cells, grid.all):
            anyhow_s, as_a_hand_s = ALIVE_S, REST_S
        elif not _is_inside(cells, grid.board):
            anyhow_s, as_a_hand_s = 0, REST_S if area_mm2 > HEAP * piece_mm2 else ALIVE_S
        elif area_mm2 > HEAP / 2 * piece_mm2 and dazzled[blocks_of(cells)].any():
            anyhow_s, as_a_hand_s = 0, ALIVE_S
        else:
            continue
        still_s = t - moved_t[cells].max()
        if still_s < anyhow_s or (
            still_s < as_a_hand_s and _could_be_a_hand(grown[cells] & in_picture[cells], grid.cell_mm)
        ):
            cv2.drawContours(arms, [outline], 0, (255,), cv2.FILLED)
    return arms


def find_hands(arms: Array, solid: Array, grid: Grid) -> Array:
    """A mask of the part of `arms` that is neither shadow nor a piece in a shadow."""
    hands = np.zeros(arms.shape, np.uint8)
    for outline, cells, area_mm2 in masks.blobs(arms & solid, grid, FINGERTIP_MM2):
        if area_mm2 > LARGER_THAN_A_CHIP_MM2 or not _is_inside(cells, grid.board):
            cv2.drawContours(hands, [outline], 0, (255,), cv2.FILLED)
    return hands


def _could_be_a_hand(mask: Array, cell_mm: float) -> bool:
    if cv2.countNonZero(mask) * cell_mm**2 <= LARGER_THAN_A_DIE_MM2:
        return False
    return cv2.countNonZero(cv2.erode(mask, np.ones((round(PALM_MM / cell_mm),) * 2, np.uint8))) > 0


def _is_inside(cells: Cells, area: Cells) -> bool:
    """Whether the cells stay clear of the area's edge."""
    (rows, columns), (down, across) = cells, area
    return bool(
        down.start < rows.start < rows.stop < down.stop
        and across.start < columns.start < columns.stop < across.stop
    )
