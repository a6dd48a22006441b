"""Draws a hand with its arm, or a head, reaching in from the edge of the picture."""

from dataclasses import dataclass
from functools import lru_cache, partial
from random import Random
from typing import Literal, NamedTuple

import cv2
import numpy as np
from cv2.typing import MatLike

from referee.geometry import Point
from touchline.simulator.picture.layers import STRIP_PX, Layer, bounds, overlap, smear
from touchline.simulator.picture.lens import Floats, Lens, turning
from touchline.simulator.picture.light import RoomLight
from touchline.simulator.picture.sprites import Colour

Shape = Literal["point", "pinch", "flat", "head"]

SKINS: tuple[Colour, ...] = (
    (195, 212, 248),
    (160, 192, 236),
    (128, 170, 220),
    (92, 132, 186),
    (62, 92, 138),
    (44, 60, 90),
)
SLEEVES: tuple[Colour, ...] = (
    (55, 50, 200),
    (165, 80, 45),
    (70, 140, 60),
    (235, 235, 235),
    (45, 42, 42),
    (60, 200, 235),
    (150, 145, 145),
    (180, 140, 235),
)
HAIRS: tuple[Colour, ...] = ((28, 26, 28), (40, 62, 98), (105, 170, 205), (40, 80, 165))
NAIL: Colour = (196, 198, 236)
NAIL_SHARE = 0.6
"""Of a finger's width."""
PENUMBRA_MM = 16
BLURRED_PX = 3
ARM_STEP_MM = 50
"""An arm's length is worked out again when the hand has moved this far."""


class Bone(NamedTuple):
    """A rod with round ends. x runs from the fingertip back to the shoulder."""

    start_mm: Point
    end_mm: Point
    width_mm: float
    wears: str = "skin"
    nailed: bool = False
    """Its start is a fingertip that shows its nail."""


_PALM = (Bone((92, 4), (135, 12), 44), Bone((92, 34), (135, 22), 44), Bone((140, 17), (200, 17), 48))
_CURLED = (Bone((42, 18), (80, 18), 16), Bone((50, 34), (82, 33), 15), Bone((62, 48), (88, 46), 13))
_finger = partial(Bone, nailed=True)
_SPREAD = (_finger((0, 20), (80, 18), 16), _finger((9, 40), (82, 33), 15), _finger((30, 60), (88, 46), 13))
_INDEX = _finger((7, 0), (80, 0), 15)
_THUMB = Bone((72, -34), (122, -6), 19)
BONES: dict[Shape, tuple[Bone, ...]] = {
    "point": (*_CURLED, _THUMB, _INDEX, *_PALM),
    "pinch": (*_CURLED, Bone((14, -14), (112, -12), 18), _finger((2, 9), (80, 2), 15), *_PALM),
    "flat": (*_SPREAD, _THUMB, _INDEX, *_PALM),
    "head": (Bone((150, -70), (150, 100), 110, "sleeve"), Bone((5, 0), (45, 0), 140, "hair")),
}


@dataclass(frozen=True)
class Person:
    skin: Colour
    sleeve: Colour
    hair: Colour
    size: float
    """1 is an adult."""
    cuff_mm: float
    """From the fingertip."""
    left_handed: bool

    @staticmethod
    def random(draw: Random) -> "Person":
        colours = draw.choice(SKINS), draw.choice(SLEEVES), draw.choice(HAIRS)
        return Person(*colours, draw.uniform(0.72, 1), draw.uniform(180, 380), draw.random() < 0.2)


@dataclass(frozen=True)
class Limb:
    person: Person
    shape: Shape
    at_mm: Point
    """The fingertip, or the crown of the head."""
    heading_deg: float
    """Towards the shoulder."""
    lift_mm: float
    present: bool = True


def draw_limb(limb: Limb, travel_mm: Point, lens: Lens, light: RoomLight) -> list[Layer]:
    """Painted at half size, or a quarter when it moves fast enough to blur, and enlarged."""
    bones, joints_mm, heights = _skeleton(limb, lens)
    shadows_mm = joints_mm + heights[:, None] * light.shadow_mm(lens)
    points_mm = np.concatenate([joints_mm, shadows_mm, joints_mm[:1] + travel_mm])
    pixels, px_per_mm = lens.project_with_scale(
        points_mm, np.concatenate([heights, 0 * heights, heights[:1]])
    )
    travel_px = pixels[-1] - pixels[0]
    widths = [bone.width_mm * limb.person.size for bone in bones] * px_per_mm[: len(heights) : 2]
    margin_px = abs(travel_px) + (widths.max() + PENUMBRA_MM * lens.px_per_mm) / 2
    width, height = lens.size_px
    rect = overlap(bounds(pixels, margin_px), (-32, -32, width + 32, height + 32))
    if rect is None:
        return []
    left, top, right, bottom = rect
    shrink = 4 if np.hypot(*travel_px) > BLURRED_PX else 2
    ends = np.round((pixels[:-1] - (left, top)) / shrink).astype(int).reshape(2, -1, 2, 2)
    (rods, shadows), widths = ends.tolist(), widths / shrink

    shade = np.zeros(((bottom - top) // shrink + 1, (right - left) // shrink + 1), np.uint8)
    _rods(shade, shadows, widths, [[255 * light.shadow_depth]] * len(bones))
    penumbra_px = max(round(PENUMBRA_MM * lens.px_per_mm / shrink), 1)
    paint = np.zeros((*shade.shape, 4), np.uint8)
    cv2.insertChannel(cv2.blur(shade, (penumbra_px, penumbra_px)), paint, 3)
    colours = np.array([getattr(limb.person, bone.wears) for bone in bones])
    for share, level in ((1, 0.84), (0.6, 1)):
        _rods(paint, rods, widths * share, [[*colour, 255] for colour in (colours * level).tolist()])
    tips = [n for n, bone in enumerate(bones) if bone.nailed]
    _rods(paint, [rods[n][:1] * 2 for n in tips], NAIL_SHARE * widths[tips], [[*NAIL, 255]] * len(tips))
    soft = smear(cv2.GaussianBlur(paint, (3, 3), 0), travel_px / shrink)
    return _strips(soft, left, top, shrink)


def _skeleton(limb: Limb, lens: Lens) -> tuple[tuple[Bone, ...], Floats, Floats]:
    """The bones, and the place and height of both ends of each. The arm rises towards the shoulder."""
    x, y = (round(along / ARM_STEP_MM) * ARM_STEP_MM for along in limb.at_mm)
    bones, local, rise_mm = _build(limb.person, limb.shape, _arm_mm(lens, (x, y), round(limb.heading_deg)))
    return bones, local @ turning(limb.heading_deg) + limb.at_mm, limb.lift_mm + rise_mm


@lru_cache(maxsize=256)
def _arm_mm(lens: Lens, fingertip_mm: Point, heading_deg: float) -> int:
    """Long enough to leave the picture."""
    return round(lens.to_edge_mm(fingertip_mm, heading_deg, 80) + ARM_STEP_MM)


@lru_cache(maxsize=256)
def _build(person: Person, shape: Shape, shoulder_mm: int) -> tuple[tuple[Bone, ...], Floats, Floats]:
    end_mm = max(shoulder_mm / person.size, person.cuff_mm) + 35
    if shape == "head":
        bones = (Bone((170, 15), (end_mm, 15), 220, "sleeve"), *BONES["head"])
    else:
        forearm = Bone((190, 17), (person.cuff_mm + 20, 17), 56)
        bones = (*BONES[shape], forearm, Bone((person.cuff_mm + 35, 17), (end_mm, 17), 76, "sleeve"))
    local = np.array([bone[:2] for bone in bones], float).reshape(-1, 2) * person.size
    local[:, 1] *= -1 if person.left_handed else 1
    return bones, local, np.interp(local[:, 0], (0, 90, 600), (0, 25, 80))


def _rods(picture: MatLike, ends: list[list[list[int]]], widths: Floats, colours: list[list[float]]) -> None:
    for (start, end), width, colour in zip(ends, widths.tolist(), colours, strict=True):
        cv2.line(picture, start, end, colour, min(int(width) + 1, 1000))


def _strips(paint: MatLike, left: int, top: int, shrink: int) -> list[Layer]:
    layers = []
    opacity, rows = cv2.extractChannel(paint, 3), STRIP_PX // shrink
    for row in range(0, len(paint), rows):
        x, y, width, height = cv2.boundingRect(opacity[row : row + rows])
        if width:
            strip = cv2.resize(paint[row + y : row + y + height, x : x + width], None, fx=2, fy=2)
            if shrink > 2:
                strip = cv2.resize(strip, None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST)
            layers.append(Layer.of(left + x * shrink, top + (row + y) * shrink, strip))
    return layers
