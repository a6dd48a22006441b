"""Repainting a board's pictures, so that what is stored shows the board and its pieces and nothing else."""

from collections.abc import Sequence
from math import hypot

import cv2
import numpy as np

from referee.board import Piece
from referee.geometry import Point
from vision.locating import Locator, View
from vision.locating.view import Array, sample
from vision.reports import Image
from vision.teaching.comparing import DARK, compare, places_mm

TABLE_RING_PX = 15
PIECE_SLACK = 1.4
"""A piece may be this much larger than its stated size: see `vision.sighting.learning`."""
TAP_SLIP_MM = 4
COARSE_PX = 4
"""Where each pixel lies on the board is worked out at this spacing."""


def only_the_board(pixels: Image, view: View) -> Image:
    """The picture of the empty board, with everything around it in the table's one plain colour."""
    board = _mask(pixels, view.outline_px())
    if board.all():
        return pixels
    ring = cv2.dilate(board, np.ones((TABLE_RING_PX, TABLE_RING_PX), np.uint8)) > board
    table = np.full_like(pixels, np.median(pixels[ring], axis=0))
    return np.asarray(cv2.copyTo(pixels, board, table), np.uint8)


def only_the_pieces(
    pixels: Image, view: View, locator: Locator, pieces: Sequence[tuple[Piece, Point]]
) -> Image:
    """The pieces at these pixels, on the empty board in this picture's light.

    Nothing else of the picture is kept, so a hand over the board goes too, and a wrong view leaks nothing.
    """
    height, width = pixels.shape[:2]

    def enlarged(coarse: Array) -> Array:
        to_coarse = np.eye(2, 3) / COARSE_PX
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(
            coarse, to_coarse, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE
        )

    comparison = compare(pixels, view, locator)
    in_reference = locator.reference_view.to_px(places_mm(view, COARSE_PX)).astype(np.float32)
    painted = sample(locator.reference, enlarged(in_reference))
    for channel, gain in enumerate(cv2.split(comparison.in_picture(comparison.light, COARSE_PX))):
        lit = (painted[..., channel] + np.float32(DARK)) * enlarged(gain) - DARK
        painted[..., channel] = np.clip(lit, 0, 255)
    board = _mask(pixels, view.outline_px())
    painted = only_the_board(painted, view)
    for piece, at_px in pieces:
        # Beyond the board's edge, only what the piece itself must cover is known not to be the room.
        size_mm = piece.size_mm or (piece.diameter_mm or 0,) * 2
        reach_mm = size_mm[0] / 2 if piece.diameter_mm else hypot(*size_mm) / 2
        around: Array = _mask(pixels, _circle(view, at_px, PIECE_SLACK * reach_mm + TAP_SLIP_MM)) & board
        around |= _mask(pixels, _circle(view, at_px, min(size_mm) / 2))
        cv2.copyTo(pixels, around, painted)
    return painted


def _circle(view: View, at_px: Point, radius_mm: float) -> Array:
    turn = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    return view.to_px(view.to_mm(at_px) + radius_mm * np.c_[np.cos(turn), np.sin(turn)])


def _mask(pixels: Image, outline_px: Array) -> Array:
    corners = np.clip(np.round(outline_px), -1e5, 1e5).astype(np.int32)
    return cv2.fillPoly(np.zeros(pixels.shape[:2], np.uint8), [corners], (255,))
