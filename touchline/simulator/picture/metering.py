"""A webcam's automatic exposure and white balance."""

from math import exp

import numpy as np
from cv2.typing import MatLike

RESPONSE_S = 0.45
METER_EVERY_PX = 24
GREY_WORLD_SHARE = 0.8
"""How much of a change in the picture's mean colour the white balance takes out."""
GAIN_RANGE = (0.5, 2.0)


class Metering:
    """Steers the picture's mean back to what it first was, so a dark sleeve brightens all the rest."""

    def __init__(self) -> None:
        self.gain: tuple[float, ...] = (1, 1, 1)
        """For blue, green and red."""
        self._wanted: MatLike | None = None
        self._t = 0.0

    def measure(self, picture: MatLike, t: float) -> None:
        mean = np.log(picture[::METER_EVERY_PX, ::METER_EVERY_PX].mean(axis=(0, 1)) + 1)
        if self._wanted is None:
            self._wanted = mean
        error = self._wanted - mean
        error = error.mean() + GREY_WORLD_SHARE * (error - error.mean())
        step = error * (1 - exp((self._t - t) / RESPONSE_S))
        self.gain, self._t = tuple(np.clip(self.gain * np.exp(step), *GAIN_RANGE).tolist()), t
