"""Drawing what vision saw onto the picture that it saw it in."""

from collections.abc import Iterable
from math import radians

import cv2
import numpy as np

from vision.locating import View
from vision.locating.view import Array, corners_of
from vision.reports import Image
from vision.sighting import Sighting
from vision.sighting.shapes import turning

BOARD_COLOUR = (80, 230, 60)
PIECE_COLOUR = (255, 80, 255)
BLACK, WHITE = (0, 0, 0), (255, 255, 255)


def draw(pixels: Image, view: View | None, sightings: Iterable[Sighting] = ()) -> Image:
    """A copy with the board outlined, a dot on its top left corner, and each piece outlined and named."""
    picture = pixels.copy()
    if not view:
        return picture
    weight = max(1, round(max(picture.shape) / 640))
    outline = view.outline_px()
    _outline(picture, outline, BOARD_COLOUR, weight)
    cv2.circle(picture, outline[0].astype(int).tolist(), 4 * weight, BOARD_COLOUR, -1, cv2.LINE_AA)
    rims = [(piece.kind, _rim_px(piece, view)) for piece in sightings]
    for _, rim in rims:
        _outline(picture, rim, PIECE_COLOUR, weight)
    for kind, rim in rims:
        _label(picture, kind, rim, weight)
    return picture


def _rim_px(piece: Sighting, view: View) -> Array:
    around = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    unit = np.c_[np.cos(around), np.sin(around)] if piece.is_disc else corners_of((-1, -1, 1, 1))
    rim_mm = unit * piece.size_mm / 2 @ turning(radians(piece.angle_deg))
    return view.to_px(rim_mm + view.to_mm(piece.at_px))


def _outline(picture: Image, points_px: Array, colour: tuple[int, int, int], weight: int) -> None:
    points = [np.round(points_px).astype(np.int32)]
    cv2.polylines(picture, points, True, BLACK, weight + 2, cv2.LINE_AA)
    cv2.polylines(picture, points, True, colour, weight, cv2.LINE_AA)


def _label(picture: Image, text: str, rim_px: Array, weight: int) -> None:
    font, scale, stroke = cv2.FONT_HERSHEY_SIMPLEX, 0.2 + 0.12 * weight, (weight + 1) // 2
    (width, height), drop = cv2.getTextSize(text, font, scale, stroke)
    left = int(np.clip(rim_px[:, 0].mean() - width / 2, 0, picture.shape[1] - width))
    base = max(int(rim_px[:, 1].min()) - drop - weight, height)
    cv2.rectangle(picture, (left - 2, base - height - 2), (left + width + 2, base + drop), BLACK, -1)
    cv2.putText(picture, text, (left, base), font, scale, WHITE, stroke, cv2.LINE_AA)
