"""Drawing a board from its geometry alone, in millimetres, so that no photo of anybody's table is needed."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from referee.geometry import Box, Point
from referee.messages import Message
from vision.reports import Image
from web.kit.palette import WHITE, Colour

NIGHT = (8, 19, 43)
GRASS, MOWN_GRASS = (47, 163, 92), (40, 150, 82)
CHALK = (190, 228, 205)
STRIPES = 10
FRACTION_BITS = 4
"""OpenCV places a shape to a sixteenth of a pixel, so that a slow ball does not jerk."""


@dataclass(frozen=True)
class PaintedDisc:
    at_mm: Point
    radius_mm: float
    colour: Colour


@dataclass(frozen=True)
class BallMove:
    """A straight line, since the journal keeps only where the ball started and stopped."""

    from_mm: Point
    to_mm: Point
    ball_radius_mm: float
    caption: Message | None = None
    pieces: Sequence[PaintedDisc] = ()
    """What else stood on the board for this move, such as keepers."""


class Drawing:
    """Draws into RGB pixels, in whose middle `view_mm` is as large as it will go."""

    def __init__(self, pixels: Image, view_mm: Box) -> None:
        self._pixels = pixels
        corner, far_corner = np.array(view_mm, float).reshape(2, 2)
        size_px = np.array(pixels.shape[1::-1])
        self._px_per_mm = float(min(size_px / (far_corner - corner)))
        self._origin_px = size_px / 2 - self._px_per_mm * (corner + far_corner) / 2

    def disc(self, at_mm: Point, radius_mm: float, colour: Colour, edge: Colour = WHITE) -> None:
        self._circle(at_mm, radius_mm, colour, cv2.FILLED)
        self._circle(at_mm, radius_mm, edge, 2)

    def line(self, from_mm: Point, to_mm: Point, colour: Colour, width_px: int = 2) -> None:
        ends = self._place(from_mm), self._place(to_mm)
        cv2.line(self._pixels, *ends, colour, width_px, cv2.LINE_AA, FRACTION_BITS)

    def box(self, box_mm: Box, colour: Colour, width_px: int = cv2.FILLED) -> None:
        corners = self._place(box_mm[:2]), self._place(box_mm[2:])
        cv2.rectangle(self._pixels, *corners, colour, width_px, cv2.LINE_AA, FRACTION_BITS)

    def grass(self, box_mm: Box, centre_mm: Point | None = None) -> None:
        left, top, right, bottom = box_mm
        x, y = centre_mm or ((left + right) / 2, (top + bottom) / 2)
        stripe_mm = (right - left) / STRIPES
        for n in range(STRIPES):
            self.box((left + n * stripe_mm, top, right, bottom), MOWN_GRASS if n % 2 else GRASS)
        self.box(box_mm, CHALK, 2)
        self.line((x, top), (x, bottom), CHALK)
        self._circle((x, y), 0.7 * stripe_mm, CHALK, 2)

    def _circle(self, at_mm: Point, radius_mm: float, colour: Colour, width_px: int) -> None:
        radius = round(radius_mm * self._px_per_mm * 2**FRACTION_BITS)
        cv2.circle(self._pixels, self._place(at_mm), radius, colour, width_px, cv2.LINE_AA, FRACTION_BITS)

    def _place(self, at_mm: Point) -> tuple[int, int]:
        x, y = (self._origin_px + self._px_per_mm * np.array(at_mm)) * 2**FRACTION_BITS
        return round(x), round(y)


def grown(box_mm: Box, by_mm: float) -> Box:
    left, top, right, bottom = box_mm
    return left - by_mm, top - by_mm, right + by_mm, bottom + by_mm
