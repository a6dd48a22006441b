"""Holds a ribbon camera's exposure, white balance and focus still, so that a passing arm changes nothing."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from device.cameras.appearance import LockedPicture
from vision.reports import Frame

Controls = dict[str, Any]
Metadata = dict[str, Any]

LONGEST_FRAME_US = 33_333
"""A dim room may slow the camera to 30 frames a second, and no further."""
QUIET_GAIN = 8.0
"""Above this the noise costs more than the smear of a longer exposure."""
STEADY_S = 0.5
SETTLE_LIMIT_S = 4.0
"""Automatic exposure that still hunts after this long is locked where it is."""
LANDING_LIMIT_S = 1.0
"""Controls take about ten frames to land, and the sensor rounds them."""
TOLERANCE = 0.05

AF_MANUAL, AF_CONTINUOUS, AF_SCANNING = 0, 2, 1
FLICKER_MANUAL = 1


def flicker_free(light_us: float, period_us: int, gains: tuple[float, float]) -> tuple[int, float]:
    """The shortest exposure of whole flicker periods, and its gain, whose product is `light_us`."""
    least_gain, most_gain = gains
    if light_us < period_us * least_gain:  # Too bright for even one period: daylight, which is steady.
        return max(1, round(light_us / least_gain)), least_gain
    periods = min(math.ceil(light_us / period_us / min(QUIET_GAIN, most_gain)), LONGEST_FRAME_US // period_us)
    return periods * period_us, min(light_us / (periods * period_us), most_gain)


class PiLock:
    """Lets the camera settle, locks it, and starts again when the lock no longer suits the picture."""

    def __init__(self, mains_hz: int, gains: tuple[float, float]) -> None:
        self._period_us = round(1e6 / (2 * mains_hz))  # A lamp peaks twice in each cycle.
        self._gains = gains
        self._step: Callable[[Frame, Metadata], Controls] = self._settle
        self._began_t: float | None = None
        self._steady_t = self._locked_t = 0.0
        self._reading = np.zeros(3)
        self._locked: Controls = {}

    def automatic(self) -> Controls:
        return {
            "ExposureTime": 0,
            "AnalogueGain": 0.0,
            "AwbEnable": True,
            "AfMode": AF_CONTINUOUS,
            "AeFlickerMode": FLICKER_MANUAL,
            "AeFlickerPeriod": self._period_us,
        }

    def follow(self, frame: Frame, metadata: Metadata) -> Controls:
        """The controls to set after this frame; mostly none."""
        return self._step(frame, metadata)

    def _settle(self, frame: Frame, metadata: Metadata) -> Controls:
        if self._began_t is None:
            self._began_t = frame.t
            self._steady_t = frame.t + LANDING_LIMIT_S  # Until then the old lock is still in force.
        light_us = metadata["ExposureTime"] * metadata["AnalogueGain"]
        reading = np.array([light_us, *metadata.get("ColourGains", (1.0, 1.0))])
        if metadata.get("AfState") == AF_SCANNING or not np.allclose(reading, self._reading, rtol=TOLERANCE):
            self._reading, self._steady_t = reading, max(self._steady_t, frame.t)
        if frame.t - self._steady_t < STEADY_S and frame.t - self._began_t < SETTLE_LIMIT_S:
            return {}
        exposure_us, gain = flicker_free(light_us, self._period_us, self._gains)
        self._locked = {"ExposureTime": exposure_us, "AnalogueGain": gain}
        self._step, self._began_t, self._locked_t = self._land, None, frame.t
        as_found: Controls = {
            name: metadata[name] for name in ("ColourGains", "LensPosition") if name in metadata
        }
        return {**self._locked, "AwbEnable": False, "AfMode": AF_MANUAL, **as_found}

    def _land(self, frame: Frame, metadata: Metadata) -> Controls:
        landed = all(math.isclose(metadata[k], value, rel_tol=TOLERANCE) for k, value in self._locked.items())
        if landed or frame.t - self._locked_t > LANDING_LIMIT_S:
            self._step, self._picture = self._hold, LockedPicture(frame)
        return {}

    def _hold(self, frame: Frame, _metadata: Metadata) -> Controls:
        if not self._picture.is_outdated(frame):
            return {}
        self._step = self._settle
        return self.automatic()
