"""The small, quick movements of a camera on a flimsy stand."""

from math import exp, pi, sin
from random import Random

import cv2
import numpy as np
from cv2.typing import MatLike

from touchline.simulator.conditions import Conditions
from touchline.simulator.picture.lens import Floats, turning

TREMBLE_PX = 1
TREMBLE_HZ = (2, 13)
SWAY_PX = (2, 5)
SWAY_HZ = (2.5, 6)
SWAY_DECAY_S = (0.2, 0.5)
ROLL_SHARE = 0.4
"""The stand twists too: at the picture's edge, by up to this share of its sideways movement."""
STILL_PX = 0.08
"""A smaller movement is not drawn, since moving the picture costs more than all the rest."""


class Shake:
    def __init__(self, conditions: Conditions) -> None:
        self._habits, self._draw = conditions.habits, Random(f"shake {conditions.seed}")
        draw = self._draw
        self._sway_hz, self._decay_s = draw.uniform(*SWAY_HZ), draw.uniform(*SWAY_DECAY_S)
        self._tremors = [
            (draw.uniform(*TREMBLE_HZ), draw.uniform(0, 2 * pi), 0.6 * TREMBLE_PX * self._direction())
            for _ in range(4 if "tremble" in self._habits else 0)
        ]
        self._sways: list[tuple[float, Floats]] = []

    def touch(self, t: float) -> None:
        """Someone touches the table."""
        if "wobble" in self._habits:
            self._sways.append((t, self._draw.uniform(*SWAY_PX) * self._direction()))

    def offset_px(self, t: float) -> Floats:
        """Rightwards, downwards, and round the middle as measured at the picture's edge."""
        self._sways = [sway for sway in self._sways if t < sway[0] + 6 * self._decay_s]
        offset = np.zeros(3)
        for hz, phase, reach in self._tremors:
            offset += reach * sin(2 * pi * hz * t + phase)
        for began_t, reach in self._sways:
            if (age_s := t - began_t) > 0:
                fading = exp((0.25 / self._sway_hz - age_s) / self._decay_s)
                offset += reach * fading * sin(2 * pi * self._sway_hz * age_s)
        return offset

    def apply(self, scene: MatLike, t: float) -> MatLike:
        x, y, roll = offset = self.offset_px(t)
        if abs(offset).max() < STILL_PX:
            return scene
        height, width = scene.shape[:2]
        move = cv2.getRotationMatrix2D((width / 2, height / 2), np.degrees(roll / (width / 2)), 1)
        move[:, 2] += x, y
        return cv2.warpAffine(scene, move, (width, height), borderMode=cv2.BORDER_REPLICATE)

    def _direction(self) -> Floats:
        return np.append(turning(self._draw.uniform(0, 360))[0], self._draw.uniform(-ROLL_SHARE, ROLL_SHARE))
