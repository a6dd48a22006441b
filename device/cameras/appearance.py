"""A picture's brightness, colour, sharpness and flicker, by which a camera's locks are judged."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from vision.reports import Frame, Image

SAMPLE_STEP_PX = 32
DARK_LEVEL = 8
"""Added to every level and every edge, so that noise in a black or blank picture is no change."""
BANDS = 12
FLICKER_SHARE = 0.02
"""In steady light, a band of the picture changes less than this from one frame to the next."""
LIGHT_CHANGE = 1.35
"""The ratio, in any colour's median level, that vision should not be left to even out."""
FOCUS_LOSS = 0.6
"""A picture with less than this share of its former sharpness is out of focus."""
LASTING_S = 3.0
"""Longer than an arm or a head stays over half of the picture."""
CHECK_EVERY_S = 0.25


@dataclass(frozen=True, eq=False)
class Appearance:
    levels: NDArray[np.float64]
    """The medians of blue, green and red."""
    sharpness: float
    """The step across the strongest edges, as a share of the green level."""

    @classmethod
    def of(cls, pixels: Image) -> Self:
        levels = np.median(pixels[::SAMPLE_STEP_PX, ::SAMPLE_STEP_PX], axis=(0, 1)) + DARK_LEVEL
        steps = np.abs(np.diff(pixels[::SAMPLE_STEP_PX, ::2, 1].astype(np.int16)))
        return cls(levels, float((np.percentile(steps, 99) + DARK_LEVEL) / levels[1]))

    def light_ratio(self, other: Self) -> float:
        """By what factor the colour that differs most is brighter or darker."""
        return math.exp(np.abs(np.log(self.levels / other.levels)).max())


def band_levels(pixels: Image) -> NDArray[np.float64]:
    """The brightness of strips across the picture, through which a lamp's flicker rolls."""
    rows = pixels[::8, ::SAMPLE_STEP_PX, 1].mean(axis=1)
    return np.array([band.mean() + 1 for band in np.array_split(rows, min(BANDS, len(rows)))])


def flickers(bands: Sequence[NDArray[np.float64]]) -> bool:
    """From the `band_levels` of two or more frames in a row."""
    levels = np.array(bands)
    return bool(np.median(np.abs(np.diff(levels, axis=0)) / levels[1:]) > FLICKER_SHARE)


class LockedPicture:
    """Tells when locked controls no longer suit: the light has changed for good, or the focus is lost."""

    def __init__(self, frame: Frame) -> None:
        self._as_locked = Appearance.of(frame.pixels)
        self._checked_t = self._suited_t = frame.t

    def is_outdated(self, frame: Frame) -> bool:
        if frame.t - self._checked_t >= CHECK_EVERY_S:
            self._checked_t, now = frame.t, Appearance.of(frame.pixels)
            in_focus = now.sharpness >= FOCUS_LOSS * self._as_locked.sharpness
            if in_focus and now.light_ratio(self._as_locked) < LIGHT_CHANGE:
                self._suited_t = frame.t
        return self._checked_t - self._suited_t >= LASTING_S
