"""The room, the camera and the odds and ends of one simulated match."""

from dataclasses import dataclass
from random import Random
from typing import Literal

Puck = Literal["coin", "button", "counter"]
PUCKS: tuple[Puck, ...] = ("coin", "button", "counter")


@dataclass(frozen=True, kw_only=True)
class Conditions:
    """The defaults are a well set-up table in daylight."""

    seed: int = 0
    """Decides all that is not named here: skin, sleeves, the table top, where the light comes from."""
    size_px: tuple[int, int] = (1280, 720)
    fps: float = 30
    dropped: float = 0
    """The share of frames that never arrive."""
    exposure_s: float = 1 / 125
    tilt_deg: float = 6
    spin_deg: float = 2
    distortion: float = -0.02
    """The lens's k1. Below zero is barrel."""
    fill: float = 0.88
    """How much of the picture the board spans, in the tighter direction."""
    brightness: float = 1
    warmth: float = 0
    """From -1, blue shade, to 1, a tungsten lamp."""
    unevenness: float = 0.15
    """The share of the light that is lost from one side of the picture to the other."""
    glare: float = 0
    """The share of white that a lamp's reflection adds at its middle."""
    noise: float = 2
    """Standard deviation, in levels of 255."""
    flicker_hz: float = 0
    """The mains frequency, where the lamp flickers."""
    puck: Puck = "counter"
    """What serves as a piece that the board file has no sample of."""
    pip_die: bool = False
    """An ordinary die is rolled, if the board maps pips to colours."""

    @staticmethod
    def random(seed: int) -> "Conditions":
        """Any room that the referee is meant to cope with."""
        draw = Random(f"conditions {seed}")
        brightness = draw.uniform(0.5, 1.1)
        squarely = draw.choice((0, 180)) + draw.uniform(-10, 10)
        return Conditions(
            seed=seed,
            fps=draw.choice((15, 20, 25, 30, 30, 30, 30, 60)),
            dropped=draw.choice((0, 0, 0.01, 0.05)),
            exposure_s=draw.uniform(0.004, 0.009) / brightness,
            tilt_deg=draw.uniform(0, 25),
            spin_deg=squarely if draw.random() < 0.7 else draw.uniform(0, 360),
            distortion=draw.uniform(-0.08, 0.03),
            fill=draw.uniform(0.75, 0.95),
            brightness=brightness,
            warmth=draw.uniform(-0.7, 1),
            unevenness=draw.uniform(0, 0.45),
            glare=draw.choice((0, 0, draw.uniform(0.1, 0.35))),
            noise=draw.uniform(1, 2.5) / brightness,
            flicker_hz=draw.choice((0, 0, 50, 60)),
            puck=draw.choice(PUCKS),
            pip_die=draw.random() < 0.3,
        )
