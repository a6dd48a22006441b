"""Tells from a few of the camera's pixels, at next to no cost, whether anything has touched the puck."""

import cv2
import numpy as np

from referee.geometry import Point
from vision.locating.view import Array, corners_of
from vision.reports import Frame, Image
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
        self._look = self._latest = self._look_in(scene.frame.pixels)
        self._latest_t = self.undisturbed_t = scene.t
        """When the puck was last known to lie there. A camera that repeats a frame shows the time before."""

    def is_tripped_by(self, frame: Frame) -> bool:
        look = self._look_in(frame.pixels)
        if cv2.compareHist(look, self._look, cv2.HISTCMP_CORREL) < UNDISTURBED:
            return True
        self.undisturbed_t = self._latest_t if np.array_equal(look, self._latest) else frame.t
        self._latest, self._latest_t = look, frame.t
        return False

    def _look_in(self, pixels: Image) -> Array:
        place = cv2.getRectSubPix(pixels, self._size_px, self._middle_px)
        look = cv2.resize(cv2.resize(place, (2 * SAMPLES, 2 * SAMPLES)), (SAMPLES, SAMPLES))
        return np.subtract(look, cv2.mean(look)[:3], dtype=np.float32).ravel()
