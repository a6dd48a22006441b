"""Takes out what the light does from one frame to the next: a lamp's step, and the bands of mains flicker."""

import cv2
import numpy as np

from vision.locating.view import Array

BANDS = 32
"""Strips of sensor rows, each with its own gain: a rolling shutter shows two to four waves a frame."""
PROBES = 41
"""Cells sampled in each strip."""
CLEAR_PROBES = 12
"""With fewer than this clear of hands, a strip takes its gain from its neighbours."""
NEGLIGIBLE = 0.015
"""A gain this close to one is not worth applying."""
MEMORY = 0.1
"""The weight of each frame in the mean gain."""
_UNIT = 64
_LEVELS = np.linspace(-0.5, BANDS - 0.5, 256)


class Flicker:
    def __init__(self, camera_rows: Array) -> None:
        levels = np.rint(255 * (camera_rows - camera_rows.min()) / max(float(np.ptp(camera_rows)), 1))
        self._levels = levels.astype(np.uint8)
        band_of_cell = levels.ravel() * BANDS // 256
        bands = [np.flatnonzero(band_of_cell == band) for band in range(BANDS)]
        chance = np.random.default_rng(0)
        self._probes = np.array([chance.choice(cells if len(cells) else 1, PROBES) for cells in bands])
        self._mean = np.zeros((BANDS, 3))

    @property
    def drift(self) -> float:
        """How far the room's mean light has moved from the background's, as a logarithm."""
        return float(np.abs(self._mean).max())

    def evened(self, raw: Array, background: Array, hidden: Array) -> Array:
        """`raw` in the light of `background`, judged by the cells that are not in the mask `hidden`."""
        now, before = (picture.reshape(-1, 3).take(self._probes, 0) for picture in (raw, background))
        ratios = np.log((before + np.float32(1)) / (now + np.float32(1)))
        clear = hidden.ravel()[self._probes] == 0
        counts = clear.sum(axis=1)
        known = np.flatnonzero(counts >= CLEAR_PROBES)
        if len(known):
            brightness = np.sort(np.where(clear, ratios[..., 1], np.inf), axis=1)[known, counts[known] // 2]
            colours = (ratios - ratios[..., 1:2])[clear][::4]
            colour = np.sort(colours, axis=0)[len(colours) // 2]
            gains = np.interp(np.arange(BANDS), known, brightness)[:, None] + colour
            self._mean += MEMORY * (gains - self._mean)
        else:
            gains = self._mean
        return self._apply(raw, gains)

    def catch_up(self, background: Array) -> Array:
        """`background` in the room's mean light, from which drift is then measured afresh."""
        caught_up = self._apply(background, -self._mean)
        self.forget()
        return caught_up

    def forget(self) -> None:
        self._mean = np.zeros((BANDS, 3))

    def _apply(self, picture: Array, gains: Array) -> Array:
        tint = gains[0] - gains[0, 1]
        if np.abs(gains[:, 1]).max() > NEGLIGIBLE:
            table = np.exp(np.interp(_LEVELS, np.arange(BANDS), gains[:, 1]))
            field = cv2.LUT(self._levels, np.rint(_UNIT * table).clip(1, 255).astype(np.uint8))
            picture = cv2.multiply(picture, cv2.cvtColor(field, cv2.COLOR_GRAY2BGR), scale=1 / _UNIT)
        return cv2.transform(picture, np.diag(np.exp(tint))) if np.abs(tint).max() > NEGLIGIBLE else picture
