"""Tells from a few of the camera's pixels, at next to no cost, whether anything has touched the puck."""

import cv2
import numpy as np

from referee.geometry import Point
from vision.locating.view import Array, corners_of
from vision.reports import Image
from vision.scene import Scene

REACH = 1.25
"""In radii of the puck: its rim and a little of the board."""
SAMPLES = 12
"""Along each side: few enough to average out noise and a trembling stand."""
UNDISTURBED = 0.93
"""The least correlation. A puck that has moved by 2 mm has less."""


class Tripwire:
    def __init__(self, scene: Scene, shown_mm: Point, radius_mm: float) -> None:
        """Remembers how the scene's frame shows that place."""
        (x, y), reach_mm = shown_mm, REACH * radius_mm
        corners_px = scene.view.to_px(corners_of((x - reach_mm, y - reach_mm, x + reach_mm, y + reach_mm)))
        left, top, width, height = cv2.boundingRect(corners_px.astype(np.float32))
        self._middle_px, self._size_px = (left + width // 2, top + height // 2), (width | 1, height | 1)
        self._look = self._look_in(scene.frame.pixels)

    def is_tripped_by(self, pixels: Image) -> bool:
        return cv2.compareHist(self._look_in(pixels), self._look, cv2.HISTCMP_CORREL) < UNDISTURBED

    def _look_in(self, pixels: Image) -> Array:
        place = cv2.getRectSubPix(pixels, self._size_px, self._middle_px)
        look = cv2.resize(cv2.resize(place, (2 * SAMPLES, 2 * SAMPLES)), (SAMPLES, SAMPLES))
        return np.subtract(look, cv2.mean(look)[:3], dtype=np.float32).ravel()
