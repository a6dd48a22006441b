"""The room, the camera and the odds and ends of one simulated match."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from random import Random
from typing import Any, Literal

from referee.geometry import Point
from touchline.simulator.habits import checked, mixture

Disc = Literal["coin", "button", "counter"]
DISCS: tuple[Disc, ...] = ("coin", "button", "counter")


@dataclass(frozen=True, kw_only=True)
class Conditions:
    """The defaults are a well set-up table in daylight."""

    seed: int = 0
    """Decides all that is not named here: skin, sleeves, the table top, where the light comes from."""
    habits: Collection[str] = frozenset()
    """Names from `habits.HABITS`. Those of the camera and the room overrule the fields below."""
    size_px: tuple[int, int] = (1280, 720)
    fps: float = 30
    dropped: float = 0
    """The share of frames that never arrive."""
    exposure_s: float = 1 / 125
    tilt_deg: float = 6
    spin_deg: float = 2
    distortion: float = -0.02
    """The lens's k1. Below zero is barrel."""
    field_of_view_deg: float = 66
    """Across the picture; a Camera Module 3 has 66."""
    fisheye: float = 0
    """From 0, which keeps lines straight, to 1, which spaces equal angles equally."""
    decentred: Point = (0, 0)
    """How far the lens's axis is from the middle of the picture, in picture widths."""
    fill: float = 0.88
    """How much of the picture the board spans, in the tighter direction."""
    brightness: float = 1
    warmth: float = 0
    """From -1, blue shade, to 1, a tungsten lamp."""
    unevenness: float = 0.15
    """The share of the light that is lost from one side of the picture to the other."""
    glare: float = 0
    """The share of white that a lamp's reflection adds at its middle."""
    tone_curve: float = 0
    """How much steeper the camera makes the middle tones, as a share, at the cost of shade and highlights."""
    noise: float = 2
    """Standard deviation, in levels of 255."""
    flicker_hz: float = 0
    """The mains frequency, where the lamp flickers."""
    flicker_depth: float = 0.05
    faded: float = 0
    """The share of their colour and contrast that board and pieces lack, beside the board file's photos."""
    edition: str = ""
    """Which of the board's other printings is on the table, if it has one of that name."""
    disc: Disc = "counter"
    """What serves as a piece that the board file has no sample of."""

    def in_effect(self) -> "Conditions":
        """With the fields that its habits set."""
        draw = Random(f"habit settings {self.seed}")
        settings: dict[str, dict[str, Any]] = {
            "sun": {"brightness": min(self.brightness, draw.uniform(0.5, 0.7))},
            "bands": {"flicker_hz": draw.choice((50, 60)), "flicker_depth": 0.09},
            "webcam": {"exposure_s": min(0.03, 1 / self.fps)},
            "repeat": {"fps": max(self.fps, 30)},
            "slow": {"fps": 15},
            "wide": {
                "field_of_view_deg": draw.uniform(90, 105),
                "fisheye": draw.uniform(0.6, 0.9),
                "distortion": 0,
            },
            "oblique": {"tilt_deg": min(draw.uniform(30, 50), 45)},
            "mono": {"edition": draw.choice(("mono", self.edition))},
        }
        habits = checked(self.habits)
        fields = {
            name: value for habit in settings if habit in habits for name, value in settings[habit].items()
        }
        return replace(self, habits=habits, **fields)

    @staticmethod
    def mixed(seed: int) -> "Conditions":
        """Any room, with any mixture of habits."""
        return Conditions.random(seed, mixture(seed))

    @staticmethod
    def random(seed: int, habits: Collection[str] = frozenset()) -> "Conditions":
        """Any room that the referee is meant to cope with."""
        draw = Random(f"conditions {seed}")
        brightness = draw.uniform(0.5, 1.1)
        squarely = draw.choice((0, 180)) + draw.uniform(-10, 10)
        return Conditions(
            seed=seed,
            habits=habits,
            fps=draw.choice((15, 20, 25, 30, 30, 30, 40, 60)),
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
            disc=draw.choice(DISCS),
            tone_curve=draw.uniform(0, 0.3),
            field_of_view_deg=draw.uniform(55, 78),
            decentred=(draw.uniform(-0.015, 0.015), draw.uniform(-0.015, 0.015)),
            faded=draw.uniform(0, 0.25),
            edition=draw.choice(("", "", "", "first", "low")),
        )
