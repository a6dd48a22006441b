"""What the camera's sensor adds: noise, and the bands of a flickering lamp."""

from math import pi, sin

import cv2
import numpy as np
from cv2.typing import MatLike

from touchline.simulator.conditions import Conditions
from vision.reports import Image

NOISE_PX = 200_003
"""Each frame starts at a random place in a ring of this much noise."""
READOUT_S = 0.016
"""A rolling shutter reads the bottom row this long after the top."""
BAND_PX = 12
MAINS_DRIFT = 1.0007
"""The mains is never quite in step with the camera, so the bands crawl."""


class Sensor:
    def __init__(self, conditions: Conditions) -> None:
        self.floor = round(3 * conditions.noise)
        """The noise is stored this much too high, to stay positive: draw pictures this much too dark."""
        self._flicker_hz = 2 * conditions.flicker_hz * MAINS_DRIFT
        self._flicker_depth = conditions.flicker_depth
        self._draw = np.random.default_rng(conditions.seed)
        width, height = conditions.size_px
        grain = self._draw.standard_normal((NOISE_PX, 4), np.float32)
        levels = (0.8 * grain[:, :1] + 0.6 * grain[:, 1:]) * conditions.noise + self.floor
        noise = np.clip(levels + 0.5, 0, 255).astype(np.uint8)
        self._noise = np.tile(noise, (width * height // NOISE_PX + 2, 1))

    def expose(self, scene: MatLike, t: float) -> Image:
        """A new picture, which the caller may keep."""
        height, width = scene.shape[:2]
        start = self._draw.integers(NOISE_PX)
        noise = self._noise[start : start + width * height].reshape(scene.shape)
        if not self._flicker_hz:
            return np.asarray(cv2.add(scene, noise), np.uint8)
        picture = np.empty(scene.shape, np.uint8)
        for top in range(0, height, BAND_PX):
            gain = 1 + self._flicker_depth * sin(2 * pi * self._flicker_hz * (t + READOUT_S * top / height))
            band = slice(top, top + BAND_PX)
            cv2.addWeighted(scene[band], gain, noise[band], 1, 0, picture[band])
        return picture
