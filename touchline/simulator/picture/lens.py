"""A camera whose lens bends lines, on a stand above the table."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import atan, cos, dist, radians, sin, tan
from random import Random

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from referee.geometry import Point
from touchline.simulator.conditions import Conditions
from touchline.simulator.tracks import ahead

Floats = NDArray[np.float64]

WIDEST_RAY = 1.2
"""Beyond this squared tangent, well outside the picture, the distortion formula would fold back."""
HORIZON_MM = 5000
"""A pixel that looks at or above the horizon is given the table this far away."""
EDGE_STEPS_MM = np.arange(0, 1500, 25.0)


def turning(degrees: float) -> Floats:
    """Multiplies row vectors from the right, turning them clockwise as the camera sees them."""
    c, s = cos(radians(degrees)), sin(radians(degrees))
    return np.array([[c, s], [-s, c]])


def corners(width: float, height: float) -> Floats:
    return np.array([(0, 0), (width, 0), (width, height), (0, height)], float)


@dataclass(frozen=True)
class Lens:
    """Takes the board's millimetres to pixels."""

    size_px: tuple[int, int]
    board_mm: Point
    distortion: float
    tilt_deg: float
    tilt_towards_deg: float
    spin_deg: float
    distance_mm: float
    field_of_view_deg: float
    fisheye: float
    decentred: Point
    mirrored: bool
    shift_mm: Point = (0, 0)
    nod_deg: Point = (0, 0)
    """How far knocks have turned the camera about its own x and y."""
    board_shift_mm: Point = (0, 0)
    board_turn_deg: float = 0

    @staticmethod
    def over(board_mm: Point, conditions: Conditions) -> "Lens":
        """Raised and centred, as a person would, until the board fills the picture as asked."""
        c = conditions
        towards_deg = Random(f"lens {c.seed}").uniform(0, 360)
        stand = c.tilt_deg, towards_deg, c.spin_deg, 2 * max(board_mm)
        optics = c.field_of_view_deg, c.fisheye, c.decentred, "mirror" in c.habits
        lens = Lens(c.size_px, board_mm, c.distortion, *stand, *optics)
        box = corners(*board_mm)
        outline = np.vstack([box, (box + np.roll(box, 1, axis=0)) / 2])
        for _ in range(20):
            seen = lens.project(outline)
            low, high = seen.min(axis=0), seen.max(axis=0)
            x, y = lens.shift_mm + (np.array(c.size_px) - low - high) / 2 / lens.px_per_mm * lens._flip
            too_large = float(max((high - low) / c.size_px)) / c.fill
            lens = replace(lens, shift_mm=(x, y), distance_mm=lens.distance_mm * too_large**0.7)
        return lens

    @cached_property
    def focal_px(self) -> float:
        edge = tan(radians(self.field_of_view_deg / 2))
        return max(self.size_px) / 2 / (atan(self.fisheye * edge) / self.fisheye if self.fisheye else edge)

    @property
    def px_per_mm(self) -> float:
        return self.focal_px / self.distance_mm

    @cached_property
    def _to_camera(self) -> tuple[Floats, Floats]:
        """The rotation and translation of (x, y, depth below the board) into the camera's frame."""
        axis = np.append(turning(self.tilt_towards_deg)[0], 0)
        stand = _rotation((0, 0, self.spin_deg)) @ _rotation(axis * self.tilt_deg)
        board = _rotation((0, 0, self.board_turn_deg))
        on_table = np.append(self.board_shift_mm, 0) - board @ np.append(self.board_mm, 0) / 2
        nod = _rotation((*self.nod_deg, 0))
        return nod @ stand @ board, nod @ (stand @ on_table + (*self.shift_mm, self.distance_mm))

    def project(self, points_mm: ArrayLike, height_mm: ArrayLike = 0) -> Floats:
        return self.project_with_scale(points_mm, height_mm)[0]

    def project_with_scale(self, points_mm: ArrayLike, height_mm: ArrayLike) -> tuple[Floats, Floats]:
        """Each point's pixel, and the pixels that a millimetre spans there."""
        rotation, translation = self._to_camera
        seen = np.asarray(points_mm) @ rotation[:, :2].T + translation
        seen -= np.multiply.outer(height_mm, rotation[:, 2])
        depth = np.maximum(seen[:, 2:], 1)
        rays = seen[:, :2] / depth
        stretch = self._stretch(rays)
        if self.fisheye:
            reach = self.fisheye * np.hypot(rays[:, :1], rays[:, 1:]) + 1e-9
            stretch *= np.arctan(reach) / reach
        pixels = rays * stretch * self.focal_px * self._flip + self._axis_px
        return pixels, self.focal_px * stretch[:, 0] / depth[:, 0]

    def ground(self, pixels: Floats) -> Floats:
        """Where on the board's plane each pixel looks."""
        bent = (pixels - self._axis_px) * self._flip / self.focal_px
        if self.fisheye:
            angle = np.clip(self.fisheye * np.hypot(bent[:, :1], bent[:, 1:]), 1e-9, 1.5)
            bent *= np.tan(angle) / angle
        rays = bent
        for _ in range(5):
            rays = bent / self._stretch(rays)
        rotation, translation = self._to_camera
        back = np.linalg.inv(np.column_stack([rotation[:, :2], translation]))
        plane = rays @ back[:, :2].T + back[:, 2]
        return np.asarray(plane[:, :2] / np.maximum(plane[:, 2:], 1 / HORIZON_MM))

    @cached_property
    def eye_mm(self) -> Floats:
        """Where the camera is: x, y and height."""
        rotation, translation = self._to_camera
        return np.asarray(-rotation.T @ translation * (1, 1, -1))

    def above(self, at_mm: Point, height_mm: float) -> Point:
        """Where something at this height has to be to hide `at_mm`."""
        x, y = at_mm + (self.eye_mm[:2] - at_mm) * height_mm / self.eye_mm[2]
        return float(x), float(y)

    def to_table(self, on_board_mm: Point) -> Floats:
        """Measured from where the board's middle first lay."""
        from_middle = np.subtract(on_board_mm, np.divide(self.board_mm, 2))
        return np.asarray(from_middle @ turning(self.board_turn_deg) + self.board_shift_mm)

    def from_table(self, on_table_mm: Floats) -> Point:
        x, y = (on_table_mm - self.board_shift_mm) @ turning(-self.board_turn_deg) + np.divide(
            self.board_mm, 2
        )
        return float(x), float(y)

    def sees(self, points_mm: ArrayLike, margin_mm: float = 0, height_mm: float = 0) -> NDArray[np.bool_]:
        reach = self._middle_px + margin_mm * self.px_per_mm
        return np.asarray((abs(self.project(points_mm, height_mm) - self._middle_px) <= reach).all(axis=1))

    def to_edge_mm(self, start: Point, heading_deg: float, margin_mm: float) -> float:
        """How far it is to `margin_mm` beyond the edge of the picture."""
        path = start + np.multiply.outer(EDGE_STEPS_MM, turning(heading_deg)[0])
        seen = np.flatnonzero(self.sees(path, margin_mm))
        return dist(start, path[min(seen[-1] + 1, len(path) - 1)]) if len(seen) else 0

    def beyond_edge(self, start: Point, heading_deg: float, margin_mm: float) -> Point:
        return ahead(start, heading_deg, self.to_edge_mm(start, heading_deg, margin_mm))

    @cached_property
    def _flip(self) -> Floats:
        return np.array([-1.0 if self.mirrored else 1.0, 1.0])

    @cached_property
    def _axis_px(self) -> Floats:
        return np.asarray(self._middle_px + np.multiply(self.decentred, max(self.size_px)))

    @cached_property
    def _middle_px(self) -> Floats:
        return np.asarray(np.subtract(self.size_px, 1) / 2)

    def _stretch(self, rays: Floats) -> Floats:
        squared = rays[:, :1] ** 2 + rays[:, 1:] ** 2
        return np.asarray(1 + self.distortion * np.minimum(squared, WIDEST_RAY))


def _rotation(axis_deg: ArrayLike) -> Floats:
    return np.asarray(cv2.Rodrigues(np.radians(np.asarray(axis_deg, float)))[0])
