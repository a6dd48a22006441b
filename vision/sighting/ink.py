"""Whether a board that was designed in colour has come from a black-and-white printer."""

from statistics import median

import cv2
import numpy as np

from vision.locating import View
from vision.locating.view import Array, sample
from vision.reports import Image

PROBES_ACROSS = 128
"""The design's colours are read at this many places each way, so that a thin ring of ink is not missed."""
PAIRS, NEIGHBOURS = 80, 0.2
"""About this many pairs of unlike colours are compared, each within this share of the board's length."""
PLAIN_WITHIN = 1 / 500
"""A place is plain if its colour holds for this share of the board's length around it."""
BLACK_LEVEL = 24.0
"""Added before taking ratios, so that noise in black print does not pass for colour."""
COLOURED = 0.08
"""The difference in hue, as a logarithm of the channels' ratio, that no grey print and no lamp makes."""
FADED = 0.25
"""Less than this share of the design's colour is none. Glare and draft mode leave about half."""


def in_grey(colours: Array) -> Array:
    """A picture as a printer without colour makes it."""
    return cv2.cvtColor(cv2.cvtColor(colours, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)


class InkMeter:
    """Compares neighbouring places on the board, which the room's light tints alike."""

    def __init__(self, reference: Image, view: View) -> None:
        line = (np.arange(PROBES_ACROSS) + 0.5) / PROBES_ACROSS
        probes_mm = (np.dstack(np.meshgrid(line, line)) * view.size_mm).reshape(-1, 2)
        around = np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)]) * PLAIN_WITHIN * max(view.size_mm)
        hues = _hues(reference, view, probes_mm + around[:, None])
        plain = np.ptp(hues, axis=0).max(1) < COLOURED
        probes_mm, hues = probes_mm[plain], hues[0, plain]
        unusual = np.flatnonzero(np.linalg.norm(hues - np.median(hues, axis=0), axis=1) > COLOURED)
        first, others = unusual[:: len(unusual) // PAIRS + 1], np.arange(0, len(hues), 7)
        apart_mm = np.linalg.norm(probes_mm[first, None] - probes_mm[others], axis=2)
        apart_mm[np.linalg.norm(hues[first, None] - hues[others], axis=2) < COLOURED] = np.inf
        is_paired = apart_mm.min(1, initial=np.inf) < NEIGHBOURS * max(view.size_mm)
        first, second = first[is_paired], others[[row.argmin() for row in apart_mm[is_paired]]]
        self._pairs_mm = probes_mm[np.array([first, second])]
        self._steps = hues[first] - hues[second]

    def is_mono(self, pixels: Image, view: View) -> bool:
        if len(self._steps) < PAIRS // 4:
            return False
        steps = np.subtract(*_hues(pixels, view, self._pairs_mm))
        shares: list[float] = ((steps * self._steps).sum(1) / (self._steps**2).sum(1)).tolist()
        return median(shares) < FADED


def _hues(pixels: Image, view: View, points_mm: Array) -> Array:
    levels = np.log(sample(pixels, view.to_px(points_mm)) + np.float32(BLACK_LEVEL))
    return np.asarray(levels - levels.mean(-1, keepdims=True))
