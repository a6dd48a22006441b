"""Small square pieces of the grid, for telling whether a thing is as it was."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from referee.geometry import Point
from vision.locating.view import Array
from vision.scene import Scene, masks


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

    def stirred_t(self, scene: Scene) -> float:
        """When anything in it last seemed to move."""
        return scene.t - scene.still_s(self.shown_mm, self.side_mm / 2)
