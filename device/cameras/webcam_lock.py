"""Holds a webcam's exposure, white balance and focus still, where that leaves the picture as good.

Many webcams do not report what their automation chose, and jump to some old value when it is switched
off. So each control is locked in turn, the picture is compared, and a lock that spoils it is undone.
"""

import math
from collections.abc import Generator
from dataclasses import dataclass
from typing import TypeVar

import cv2

from device.cameras.appearance import Appearance, LockedPicture, band_levels, flickers
from vision.reports import Frame

SETTLE_S = 3.0
"""For a webcam's automation, of which the focus is the slowest."""
LANDING_S = 0.4
"""A new value shows in the picture within this time."""
FLICKER_FRAMES = 4
LONGEST_EXPOSURE_S = 1 / 30
SAME_LIGHT = 1.25
"""Exposures are tried in steps of two, and the nearest leaves a level within this ratio."""
SAME_COLOUR = 1.08
SAME_SHARPNESS = 0.85
GAMMA = 2.2

T = TypeVar("T")
Steps = Generator[None, Frame, T]
"""A procedure that spans frames: each `yield` waits for the next one."""


@dataclass(frozen=True)
class ExposureScale:
    """How a system's camera driver counts exposure, and which values are worth trying."""

    automatic: int
    manual: int
    seconds: dict[int, float]

    def nearest(self, wanted_s: float) -> int:
        return min(self.seconds, key=lambda value: abs(math.log(self.seconds[value] / wanted_s)))


def v4l2_scale(mains_hz: int) -> ExposureScale:
    """In units of 100 µs: whole periods of the lamps' flicker, and parts of one for daylight."""
    period_s = 1 / (2 * mains_hz)
    periods = [1 / 16, 1 / 8, 1 / 4, 1 / 2, *range(1, int(LONGEST_EXPOSURE_S / period_s) + 1)]
    return ExposureScale(3, 1, {round(n * period_s * 10_000): n * period_s for n in periods})


DIRECTSHOW_SCALE = ExposureScale(1, 0, {power: 2.0**power for power in range(-11, -4)})


class WebcamLock:
    def __init__(self, capture: cv2.VideoCapture, scale: ExposureScale) -> None:
        self._capture, self._scale = capture, scale
        self._automatic = {
            cv2.CAP_PROP_AUTO_EXPOSURE: scale.automatic,
            cv2.CAP_PROP_AUTO_WB: 1,
            cv2.CAP_PROP_AUTOFOCUS: 1,
        }
        self._steps = self._run()
        next(self._steps)

    def follow(self, frame: Frame) -> None:
        self._steps.send(frame)

    def release(self) -> set[int]:
        """Switches all automation on, and returns the switches that the camera has.

        A webcam keeps its controls, so the next program to use it would otherwise find them locked.
        """
        return {switch for switch, on in self._automatic.items() if self._capture.set(switch, on)}

    def _run(self) -> Steps[None]:
        locks = {
            cv2.CAP_PROP_AUTOFOCUS: self._lock_focus,
            cv2.CAP_PROP_AUTO_WB: self._lock_white_balance,
            cv2.CAP_PROP_AUTO_EXPOSURE: self._lock_exposure,
        }
        while switches := self.release():
            frame = yield from _frame_after(SETTLE_S)
            for switch, lock in locks.items():
                if switch in switches and not (yield from lock(Appearance.of(frame.pixels))):
                    self._capture.set(switch, self._automatic[switch])
                    frame = yield from _frame_after(SETTLE_S)
            locked = LockedPicture((yield))
            while not locked.is_outdated((yield)):
                pass
        while True:  # A camera with no controls, as all are on macOS.
            yield

    def _lock_focus(self, before: Appearance) -> Steps[bool]:
        self._freeze(cv2.CAP_PROP_AUTOFOCUS, cv2.CAP_PROP_FOCUS)
        after = yield from _appearance_once_landed()
        return after.sharpness >= SAME_SHARPNESS * before.sharpness

    def _lock_white_balance(self, before: Appearance) -> Steps[bool]:
        self._freeze(cv2.CAP_PROP_AUTO_WB, cv2.CAP_PROP_WB_TEMPERATURE)
        after = yield from _appearance_once_landed()
        gains = after.levels / before.levels
        return bool(gains.max() / gains.min() < SAME_COLOUR)

    def _lock_exposure(self, before: Appearance) -> Steps[bool]:
        """Searches for the exposure that is as bright as the automatic one, without adding flicker."""
        flickered = yield from _flickers()
        if not self._capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, self._scale.manual):
            return False
        wanted_s, tried = LONGEST_EXPOSURE_S / 3, set()
        while (value := self._scale.nearest(wanted_s)) not in tried:
            tried.add(value)
            self._capture.set(cv2.CAP_PROP_EXPOSURE, value)
            after = yield from _appearance_once_landed()
            shortfall = before.levels[1] / after.levels[1]
            if 1 / SAME_LIGHT < shortfall < SAME_LIGHT:
                return flickered or not (yield from _flickers())
            wanted_s = self._scale.seconds[value] * shortfall**GAMMA
        return False

    def _freeze(self, switch: int, control: int) -> None:
        value = self._capture.get(control)
        self._capture.set(switch, 0)
        if value >= 0:  # OpenCV gives -1 for what it cannot read.
            self._capture.set(control, value)


def _frame_after(wait_s: float) -> Steps[Frame]:
    first = frame = yield
    while frame.t - first.t < wait_s:
        frame = yield
    return frame


def _appearance_once_landed() -> Steps[Appearance]:
    return Appearance.of((yield from _frame_after(LANDING_S)).pixels)


def _flickers() -> Steps[bool]:
    bands = []
    for _ in range(FLICKER_FRAMES):
        bands.append(band_levels((yield).pixels))
    return flickers(bands)
