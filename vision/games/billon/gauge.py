"""Measures a resting puck more finely than its rim can, to learn its shape and to judge a close stop."""

from collections import deque
from math import inf
from statistics import median

import numpy as np

from referee.geometry import Point
from vision.games.billon.drawing import SURROUND_MM, Band, Gauging, likeliest_drawing
from vision.locating.view import Array
from vision.scene import Scene

RESTS_NEEDED, RESTS_KEPT, RESTS_KEPT_S = 3, 9, 120.0
"""A wall can pass for a shadow in one place, but not in most of three. The room's light changes in time."""
KNOWN_DOUBT = 0.45
"""What is left of the doubt about the puck's shape and its shadow, once other rests have shown them."""


class Gauge:
    """For one puck. What its last rests have shown of its shape and its shadow helps to place the next."""

    def __init__(self, height_mm: float) -> None:
        """The stated height. If a measured one were expected, an error in it would grow from rest to rest."""
        self._height_mm = height_mm
        self._drawings: deque[tuple[float, Array]] = deque(maxlen=RESTS_KEPT)
        self._gauged_mm = complex(inf)

    def forget(self) -> None:
        """Call it when the board or the camera has moved, since the shadow then falls another way."""
        self._drawings.clear()

    def would_learn_from(self, at_mm: Point, t: float) -> bool:
        is_elsewhere = abs(complex(*at_mm) - self._gauged_mm) > SURROUND_MM
        return is_elsewhere and len(self._lately(t)) < RESTS_NEEDED

    def learn(self, scene: Scene, near_mm: Point, radius_mm: float) -> Gauging:
        """The disc of about this size that lies there, in its usual shape. It costs two frames."""
        band = Band.round(scene, near_mm, radius_mm, self._height_mm)
        alone, covariance = self._by_itself(band, scene.t)
        return band.gauging(self._usual(alone, scene.t), covariance)

    def measure(self, scene: Scene, near_mm: Point, radius_mm: float) -> Gauging:
        """The same, placed with the help of that shape."""
        band = Band.round(scene, near_mm, radius_mm, self._height_mm)
        alone, covariance = self._by_itself(band, scene.t)
        if len(self._lately(scene.t)) == 1:
            return band.gauging(alone, covariance)
        usual = self._usual(alone, scene.t)
        return band.gauging(*band.fitted(usual, usual, np.r_[1, 1, np.full(len(usual) - 2, KNOWN_DOUBT)]))

    def _by_itself(self, band: Band, t: float) -> tuple[Array, Array]:
        drawing, covariance = likeliest_drawing(band)
        self._drawings.append((t, drawing))
        self._gauged_mm = band.origin
        return drawing, covariance

    def _usual(self, drawing: Array, t: float) -> Array:
        """At this drawing's place, the shape and the shadow of most rests."""
        usual = [median(values) for values in np.transpose(self._lately(t)).tolist()]
        return np.concatenate([drawing[:2], usual[2:]])

    def _lately(self, t: float) -> list[Array]:
        return [drawing for then, drawing in self._drawings if t - then < RESTS_KEPT_S]
