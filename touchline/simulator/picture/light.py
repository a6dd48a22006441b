"""The light in the room, and how it falls on the picture."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np
from cv2.typing import MatLike

from referee.geometry import Point
from touchline.simulator.conditions import Conditions
from touchline.simulator.picture.grid import grid_px, spread
from touchline.simulator.picture.layers import Rect, part
from touchline.simulator.picture.lens import Floats, Lens, corners, turning

PAPER_WHITE = 0.86
"""The camera exposes white paper to this share of its range at full brightness."""
TUNGSTEN = np.array([-0.3, -0.07, 0.08])
"""What a warmth of 1 does to blue, green and red, after the camera's white balance."""
SUNLIGHT = np.array([0.6, 0.73, 0.8])
"""What full sun adds to the gain of blue, green and red. It burns white paper out."""
SUN_EDGE_PX = 7
VIGNETTE = 0.15
FLARE_LEVELS = 10
"""Stray light in the lens: no ink looks quite black."""
GAIN_STEPS = 110
"""A gain of 1 in the bytes of the light field, which so reaches 2.3."""
NOTICEABLE_GAIN = 0.012
"""A smaller change of light, about two levels on paper, waits until it has grown."""


@dataclass(frozen=True)
class RoomLight:
    brightness: float
    warmth: float
    unevenness: float
    glare: float
    falls_to_deg: float
    glare_at: Point
    """Where the lamp is mirrored, in half picture widths from the middle."""
    glare_radius: float
    shadow_depth: float
    shadow_length: float
    """For each millimetre of height."""

    @staticmethod
    def of(conditions: Conditions) -> "RoomLight":
        draw = Random(f"light {conditions.seed}")
        return RoomLight(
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

    def shadow_mm(self, lens: Lens) -> Floats:
        """Where on the board the shadow of a point one millimetre up falls."""
        return np.asarray(self.shadow_length * turning(self.falls_to_deg - lens.board_turn_deg)[0])


@dataclass(frozen=True)
class BodyShadow:
    """The soft shadow of someone who is not in the picture. Measured in half picture widths."""

    at: Point = (0, 2)
    radius: float = 0.5
    depth: float = 0


@dataclass(frozen=True)
class Lighting:
    """All that decides the light field at one moment."""

    room: RoomLight
    sun: float
    """From 0, behind a cloud, to 1."""
    shadows: tuple[BodyShadow, ...]
    camera_gain: tuple[float, ...]
    """For blue, green and red."""


class LightField:
    """Turns the colours of surfaces into levels. It lights hands and pieces as it does the board."""

    def __init__(self, conditions: Conditions, floor: int) -> None:
        """`floor` is taken off every level."""
        self._conditions, self._floor = conditions, floor
        self._places = from_the_middle(grid_px(conditions.size_px), conditions.size_px)
        self._patch = _sun_patch(conditions) if "sun" in conditions.habits else None
        levels = np.arange(256)
        bend = conditions.tone_curve * 255 / (2 * np.pi) * np.sin(2 * np.pi * levels / 255)
        self._tones = np.round(levels - bend).astype(np.uint8)
        self._lighting: Lighting | None = None
        self._room_gain = self._shown_gain = np.zeros((1, 3))
        self._shown_sun = np.zeros(3)
        self._gain: MatLike = np.zeros(0, np.uint8)
        self._veil: list[tuple[Callable[..., MatLike], MatLike]] = []

    def update(self, lighting: Lighting) -> bool:
        """Says whether the field changed, so that the whole picture has to be lit again."""
        before, self._lighting = self._lighting, lighting
        if lighting == before:
            return False
        new_room = before is None or lighting.room != before.room
        if new_room:
            self._switch_to(lighting.room)
        gain = self._room_gain * lighting.camera_gain
        for shadow in lighting.shadows:
            if shadow.depth:
                gain *= 1 - shadow.depth * _bell(self._places, shadow.at, shadow.radius)[:, None]
        sun = lighting.sun * SUNLIGHT * lighting.camera_gain
        change = max(abs(gain - self._shown_gain).max(), abs(sun - self._shown_sun).max())
        if not new_room and change < NOTICEABLE_GAIN:
            return False
        self._shown_gain, self._shown_sun = gain, sun
        self._gain = self._as_picture(gain * GAIN_STEPS)
        if self._patch is not None and lighting.sun:
            cv2.add(self._gain, cv2.transform(self._patch, np.diag(sun * GAIN_STEPS / 255)), self._gain)
        return True

    def light(self, surfaces: MatLike, rect: Rect, into: MatLike) -> None:
        here = part(rect)
        lit = cv2.multiply(surfaces[here], self._gain[here], into[here], 1 / GAIN_STEPS)
        for apply, levels in self._veil:
            apply(lit, levels[here], lit)
        if self._conditions.tone_curve:
            cv2.LUT(lit, self._tones, lit)

    def _switch_to(self, room: RoomLight) -> None:
        places = self._places
        across = np.clip(places @ turning(room.falls_to_deg + self._conditions.spin_deg)[0] / 2 + 0.5, 0, 1)
        level = (1 - room.unevenness * across) * (1 - VIGNETTE * np.minimum((places**2).sum(axis=1), 2))
        colour = room.brightness * (1 + room.warmth * TUNGSTEN)
        self._room_gain = np.outer(level * PAPER_WHITE, colour)
        shine = 255 * room.glare * _bell(places, room.glare_at, room.glare_radius)
        veil = np.outer(shine + FLARE_LEVELS, colour) - self._floor
        signed = (cv2.add, veil), (cv2.subtract, -veil)
        self._veil = [(apply, self._as_picture(levels)) for apply, levels in signed if levels.max() >= 1]

    def _as_picture(self, on_grid: Floats) -> MatLike:
        return spread(np.clip(on_grid + 0.5, 0, 255).astype(np.uint8), self._conditions.size_px)


def from_the_middle(pixels: Floats, size_px: tuple[int, int]) -> Floats:
    """In half picture widths."""
    return np.asarray((pixels - np.array(size_px) / 2) / (max(size_px) / 2))


def _bell(places: Floats, at: Point, radius: float) -> Floats:
    return np.asarray(np.exp(-((places[:, 0] - at[0]) ** 2 + (places[:, 1] - at[1]) ** 2) / radius**2))


def _sun_patch(conditions: Conditions) -> MatLike:
    """One or two window panes, at any slant, with an edge across the middle part of the picture."""
    draw, size = Random(f"sun {conditions.seed}"), np.array(conditions.size_px)
    patch = np.zeros((*conditions.size_px[::-1], 3), np.uint8)
    corner = size * (draw.uniform(0.25, 0.7), draw.uniform(0.3, 0.7))
    slant_deg = draw.uniform(0, 360)
    along, across = turning(slant_deg)[0], turning(slant_deg + draw.uniform(60, 120))[0]
    width, length = max(size) * draw.uniform(0.12, 0.3), max(size) * draw.uniform(0.4, 1.5)
    for pane in range(draw.choice((1, 2))):
        box = np.add(corners(1, 1), (1.15 * pane, -0.5)) * (width, length)
        cv2.fillConvexPoly(patch, (corner + box @ np.array([across, along])).astype(np.int32), (255,) * 3)
    return cv2.blur(patch, (SUN_EDGE_PX, SUN_EDGE_PX))
