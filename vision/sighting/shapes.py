"""The outline of a piece's top face, and the points at which it is looked at."""

from dataclasses import dataclass
from functools import cached_property
from math import cos, pi, sin
from typing import Self

import cv2
import numpy as np

from referee.board import Piece
from referee.geometry import Point
from vision.locating.view import Array

HALF_WIDTH_PX = 12
LEAST_PX_PER_MM = 0.72
"""A piece is looked at 24 pixels wide, and a card finely enough to show a large numeral."""
FACE = 0.86
"""The share of a disc's radius that is its face for certain, whatever blur mixes into its rim."""
PROBE_PX = 1.4
RAYS = 32
DISC_TURNS = 48


def turning(angle: float) -> Array:
    """Turns rows of points clockwise, as a picture shows them."""
    return np.array([[cos(angle), sin(angle)], [-sin(angle), cos(angle)]], np.float32)


@dataclass(frozen=True)
class WindowPose:
    """Where a piece lies in a window, in its pixels and radians."""

    x: float
    y: float
    angle: float = 0.0
    scale: float = 1.0
    """Against its sample's size."""

    def place(self, points: Array) -> Array:
        c, s = self.scale * cos(self.angle), self.scale * sin(self.angle)
        placing = np.array([[c, -s, self.x], [s, c, self.y]])
        return cv2.transform(points.reshape(1, -1, 2), placing).reshape(points.shape)

    def scaled_to(self, scale: float) -> "WindowPose":
        return WindowPose(self.x, self.y, self.angle, scale)

    def moved(self, along: float, across: float, angle: float = 0.0) -> "WindowPose":
        """Moved along the piece's own axes."""
        c, s = cos(self.angle), sin(self.angle)
        return WindowPose(
            self.x + c * along - s * across, self.y + s * along + c * across, self.angle + angle, self.scale
        )


@dataclass(frozen=True)
class Shape:
    is_disc: bool
    size_mm: Point
    height_mm: float

    @classmethod
    def of(cls, piece: Piece) -> Self:
        diameter = piece.diameter_mm or 0
        return cls(not piece.size_mm, piece.size_mm or (diameter, diameter), piece.height_mm or 0)

    def scaled(self, factor: float) -> "Shape":
        return Shape(self.is_disc, (self.size_mm[0] * factor, self.size_mm[1] * factor), self.height_mm)

    @cached_property
    def px_per_mm(self) -> float:
        usual = max(2 * HALF_WIDTH_PX / min(self.size_mm), LEAST_PX_PER_MM)
        return min(usual, 8 * HALF_WIDTH_PX / max(self.size_mm))

    @cached_property
    def half_px(self) -> Array:
        return np.array(self.size_mm, np.float32) * self.px_per_mm / 2

    @cached_property
    def reach_px(self) -> float:
        """From the centre to the farthest point."""
        return float(self.half_px[0] if self.is_disc else np.linalg.norm(self.half_px))

    @cached_property
    def turns(self) -> Array:
        """The angles at which the outline is the same."""
        count = DISC_TURNS if self.is_disc else 4 if self.size_mm[0] == self.size_mm[1] else 2
        return np.arange(count) * 2 * pi / count

    def depth(self, points_px: Array) -> Array:
        """How far inside the outline points are, in pixels. Negative outside."""
        if self.is_disc:
            return np.asarray(self.half_px[0] - np.hypot(points_px[..., 0], points_px[..., 1]))
        across, down = (self.half_px[axis] - np.abs(points_px[..., axis]) for axis in (0, 1))
        return np.asarray(np.minimum(across, down))

    @cached_property
    def probe_grid(self) -> tuple[Array, Array]:
        """Rows of points over the face's bounding box, and whether each is on the face."""
        rim_px = min((1 - FACE) * HALF_WIDTH_PX, self.half_px.min() / 2)
        counts = ((self.half_px - rim_px) / PROBE_PX).astype(int)
        points = np.dstack(np.meshgrid(*(np.arange(-n, n + 1, dtype=np.float32) * PROBE_PX for n in counts)))
        return points, (self.depth(points) >= rim_px) | (not self.is_disc)

    @cached_property
    def probes(self) -> Array:
        """Points spread over the face."""
        points, on_face = self.probe_grid
        return np.asarray(points[on_face])

    @cached_property
    def rim(self) -> tuple[Array, Array]:
        """Points round the outline, and the outward direction at each."""
        if self.is_disc:
            angles = np.arange(RAYS, dtype=np.float32) * 2 * pi / RAYS
            outward = np.c_[np.cos(angles), np.sin(angles)]
            return outward * self.half_px, outward
        outward = np.repeat(np.array([(1, 0), (0, 1), (-1, 0), (0, -1)], np.float32), RAYS // 4, 0)
        along = np.tile(np.linspace(-0.75, 0.75, RAYS // 4, dtype=np.float32), 4)[:, None]
        return (outward + along * outward[:, ::-1]) * self.half_px, outward
