"""Small square pieces of the grid, for telling whether a thing is as it was."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import hypot, sqrt
from typing import Self

import cv2
import numpy as np

from referee.geometry import Point
from vision.locating.view import Array
from vision.scene import Scene, masks

SAME_THING, UNMOVED = 0.85, 0.95
"""The least `Patch.likeness` of a thing that nobody has touched, and of one that has not moved at all."""


@dataclass(frozen=True, eq=False)
class Patch:
    pixels: Array
    shown_mm: Point
    side_mm: float

    @classmethod
    def cut(cls, picture: Array, scene: Scene, shown_mm: Point, side_mm: float) -> Self:
        side = round(side_mm / scene.grid.cell_mm) + 1
        return cls(cv2.getRectSubPix(picture, (side, side), scene.grid.to_cell(shown_mm)), shown_mm, side_mm)

    def again_in(self, picture: Array, scene: Scene) -> Self:
        return self.cut(picture, scene, self.shown_mm, self.side_mm)

    def likeness(self, picture: Array, scene: Scene, slack_cells: int = 0) -> float:
        """The correlation with the same place in another picture, which no change of light lowers."""
        side = len(self.pixels) + 2 * slack_cells
        place = cv2.getRectSubPix(picture, (side, side), scene.grid.to_cell(self.shown_mm))
        return float(cv2.matchTemplate(place, self.pixels, cv2.TM_CCOEFF_NORMED).max())

    def distance(self, other: Self) -> float:
        """How far two patches differ apart from their brightness, in steps of `masks.logarithm`."""
        ratios = cv2.subtract(masks.logarithm(self.pixels), masks.logarithm(other.pixels), dtype=cv2.CV_32F)
        return float(np.abs(ratios - ratios.mean()).mean())

    @property
    def contrast(self) -> float:
        return float(cv2.meanStdDev(self.pixels)[1].sum())

    @property
    def texture(self) -> float:
        """Its mean curvature, in steps of `masks.logarithm`: pips and symbols have much, and skin little."""
        soft = cv2.GaussianBlur(masks.logarithm(self.pixels).astype(np.float32), (5, 5), 0.7)
        return float(np.abs(cv2.Laplacian(soft, -1)).max(2).mean())

    @cached_property
    def marks(self) -> float:
        """Its slopes in their flattest direction. A face has some, and the edge of a shadow next to none."""
        grey = masks.logarithm(cv2.cvtColor(self.pixels, cv2.COLOR_BGR2GRAY)).astype(np.float32)
        across, down = (cv2.Sobel(grey, -1, x, 1 - x).ravel() for x in (1, 0))
        xx, xy, yy = float(across @ across), float(across @ down), float(down @ down)
        return sqrt(max((xx + yy) / 2 - hypot((xx - yy) / 2, xy), 0) / grey.size)

    def stirred_t(self, scene: Scene) -> float:
        """When anything in it last seemed to move."""
        return scene.t - scene.still_s(self.shown_mm, self.side_mm / 2)


@dataclass(frozen=True, eq=False)
class Thing(Patch):
    """A patch of the scene's picture that may have something lying in it."""

    like_the_table: float = 0.0
    """Its likeness to the empty table, when it was cut."""

    @classmethod
    def at(cls, scene: Scene, shown_mm: Point, side_mm: float) -> Self:
        patch = cls.cut(scene.picture, scene, shown_mm, side_mm)
        return replace(patch, like_the_table=patch.likeness(scene.empty, scene, 1))

    def shows_in(self, picture: Array, scene: Scene, least: float = SAME_THING) -> bool:
        """Bold print or a shadow's edge round a faint thing keeps its patch alike, there or not."""
        return self.likeness(picture, scene, 1) > max(least, (1 + self.like_the_table) / 2)
