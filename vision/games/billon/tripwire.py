"""Tells from a few of the camera's pixels, at next to no cost, whether anything has touched the puck."""

import cv2
import numpy as np

from referee.geometry import Point, box_round
from vision.locating.view import Array, corners_of
from vision.reports import Frame, Image
from vision.scene import Scene

REACH = 1.25
"""In radii of the puck: its rim and a little of the board."""
SAMPLES = 12
"""Along each side: few enough to average out noise and a trembling stand."""
UNDISTURBED = 0.93
"""The least correlation. A puck that has moved by 2 mm has less."""
SWAY_SAMPLES = 2
"""How far a swaying stand may have moved the whole picture: about 4 mm."""


class Tripwire:
    def __init__(self, scene: Scene, shown_mm: Point, radius_mm: float) -> None:
        """Remembers how the scene's frame shows that place."""
        corners_px = scene.view.to_px(corners_of(box_round(shown_mm, REACH * radius_mm)))
        left, top, width, height = cv2.boundingRect(corners_px.astype(np.float32))
        self._middle_px, self._size_px = (left + width // 2, top + height // 2), (width, height)
        self._first = scene.frame.pixels
        self._look = self._latest = self._look_in(self._first)
        self._latest_t = self.undisturbed_t = scene.t
        """When the puck was last known to lie there. A camera that repeats a frame shows the time before."""
        self._read_t, self._is_tripped = scene.t, False

    def is_tripped_by(self, frame: Frame) -> bool:
        if frame.t != self._read_t:
            self._read_t, self._is_tripped = frame.t, self._read(frame)
        return self._is_tripped

    def _read(self, frame: Frame) -> bool:
        look = self._look_in(frame.pixels)
        if cv2.compareHist(look, self._look, cv2.HISTCMP_CORREL) < UNDISTURBED:
            return not self._has_swayed(frame.pixels)
        self.undisturbed_t = self._latest_t if np.array_equal(look, self._latest) else frame.t
        self._latest, self._latest_t = look, frame.t
        return False

    def _has_swayed(self, pixels: Image) -> bool:
        """Whether the puck shows nearby, and the rest of the picture has moved with it."""
        before, now = (
            cv2.blur(self._half_samples(each, count), (2, 2))[1:, 1:]
            for each, count in ((self._first, SAMPLES), (pixels, SAMPLES + 2 * SWAY_SAMPLES))
        )
        _, likeness, _, best = cv2.minMaxLoc(cv2.matchTemplate(now, before, cv2.TM_CCOEFF_NORMED))
        if likeness < UNDISTURBED or pixels.shape != self._first.shape:
            return False
        x, y = (
            round((at / 2 - SWAY_SAMPLES) * side / SAMPLES)
            for at, side in zip(best, self._size_px, strict=True)
        )
        first = self._thinned(self._first, 0, 0)
        moved, unmoved = (cv2.norm(first, self._thinned(pixels, *by), cv2.NORM_L1) for by in ((x, y), (0, 0)))
        return moved < unmoved

    def _thinned(self, pixels: Image, x: int, y: int) -> Array:
        """A sparse grid of the picture's pixels, shifted by less than half the puck's width."""
        edge = max(self._size_px) // 2 + 1
        part = pixels[edge + y : y - edge, edge + x : x - edge]
        return cv2.resize(part, None, fx=1 / SAMPLES, fy=1 / SAMPLES, interpolation=cv2.INTER_NEAREST)

    def _look_in(self, pixels: Image) -> Array:
        look = cv2.resize(self._half_samples(pixels, SAMPLES), (SAMPLES, SAMPLES))
        return (look - np.array(cv2.mean(look)[:3], np.float32)).ravel()

    def _half_samples(self, pixels: Image, count: int) -> Array:
        size_px = [side * count // SAMPLES | 1 for side in self._size_px]
        return cv2.resize(cv2.getRectSubPix(pixels, size_px, self._middle_px), (2 * count, 2 * count))
