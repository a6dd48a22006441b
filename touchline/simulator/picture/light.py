"""The light in the room, as the camera's picture shows it."""

from dataclasses import dataclass
from random import Random

import numpy as np

from referee.geometry import Point
from touchline.simulator.conditions import Conditions
from touchline.simulator.picture.lens import Floats, Lens, turning

PAPER_WHITE = 0.86
"""The camera exposes white paper to this share of its range at full brightness."""
TUNGSTEN = np.array([-0.3, -0.07, 0.08])
"""What a warmth of 1 does to blue, green and red, after the camera's white balance."""
VIGNETTE = 0.15
FLARE_LEVELS = 10
"""Stray light in the lens: no ink looks quite black."""


@dataclass(frozen=True)
class Light:
    brightness: float
    warmth: float
    unevenness: float
    glare: float
    falls_to_deg: float
    glare_at: Point
    """In half picture widths from the middle."""
    glare_radius: float
    shadow_depth: float
    shadow_length: float
    """For each millimetre of height."""

    @staticmethod
    def of(conditions: Conditions) -> "Light":
        draw = Random(f"light {conditions.seed}")
        return Light(
            conditions.brightness,
            conditions.warmth,
            conditions.unevenness,
            conditions.glare,
            falls_to_deg=draw.uniform(0, 360),
            glare_at=(draw.uniform(-0.5, 0.5), draw.uniform(-0.3, 0.3)),
            glare_radius=draw.uniform(0.12, 0.25),
            shadow_depth=draw.uniform(0.2, 0.45),
            shadow_length=draw.uniform(0.25, 0.8),
        )

    def at(self, pixels: Floats, lens: Lens) -> tuple[Floats, Floats]:
        """For each pixel, what a surface's blue, green and red are multiplied by, and what is added."""
        place = (pixels - np.array(lens.size_px) / 2) / (max(lens.size_px) / 2)
        across = np.clip(place @ turning(self.falls_to_deg + lens.spin_deg)[0] / 2 + 0.5, 0, 1)
        level = (1 - self.unevenness * across) * (1 - VIGNETTE * np.minimum((place**2).sum(axis=1), 2))
        shine = self.glare * np.exp(-((place - self.glare_at) ** 2).sum(axis=1) / self.glare_radius**2)
        colour = self.brightness * (1 + self.warmth * TUNGSTEN)
        return np.outer(level * PAPER_WHITE, colour), np.outer(255 * shine + FLARE_LEVELS, colour)

    def shadow_mm(self, lens: Lens) -> Floats:
        """Where on the board the shadow of a point one millimetre up falls."""
        return np.asarray(self.shadow_length * turning(self.falls_to_deg - lens.board_turn_deg)[0])
