"""Draws a hand with its arm, or a head, reaching in from the edge of the picture."""

from dataclasses import dataclass
from random import Random
from typing import Literal, NamedTuple

import cv2
import numpy as np
from cv2.typing import MatLike

from device.simulator.picture.layers import Layer, bounds, overlap, smear
from device.simulator.picture.lens import Floats, Lens, turning
from device.simulator.picture.light import Light
from device.simulator.picture.sprites import Colour
from referee.geometry import Point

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
STRIP_PX = 96
"""A slanting arm is laid in strips of this height, since most of its bounding box is empty."""
PENUMBRA_MM = 16


class Bone(NamedTuple):
    """A rod with round ends. x runs from the fingertip back to the shoulder."""

    start_mm: Point
    end_mm: Point
    width_mm: float
    wears: str = "skin"


_PALM = (Bone((92, 4), (135, 12), 44), Bone((92, 34), (135, 22), 44), Bone((140, 17), (200, 17), 48))
_CURLED = (Bone((42, 18), (80, 18), 16), Bone((50, 34), (82, 33), 15), Bone((62, 48), (88, 46), 13))
_SPREAD = (Bone((0, 20), (80, 18), 16), Bone((9, 40), (82, 33), 15), Bone((30, 60), (88, 46), 13))
_INDEX = Bone((7, 0), (80, 0), 15)
_THUMB = Bone((72, -34), (122, -6), 19)
BONES: dict[Shape, tuple[Bone, ...]] = {
    "point": (*_CURLED, _THUMB, _INDEX, *_PALM),
    "pinch": (*_CURLED, Bone((14, -14), (112, -12), 18), Bone((2, 9), (80, 2), 15), *_PALM),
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


def draw_limb(limb: Limb, travel_mm: Point, lens: Lens, light: Light, floor: int) -> list[Layer]:
    """Painted at half size, or a quarter when it is a blur anyway, and enlarged."""
    bones, joints_mm, heights = _skeleton(limb, lens)
    joints, px_per_mm = lens.project_with_scale(joints_mm, heights)
    shadows = lens.project(joints_mm + np.outer(heights, light.shadow_mm(lens)))
    tip, moved = lens.project([limb.at_mm, np.add(limb.at_mm, travel_mm)], limb.lift_mm)
    widths = np.array([bone.width_mm for bone in bones]) * limb.person.size * px_per_mm[::2]
    margin_px = abs(moved - tip) + widths.max() / 2 + PENUMBRA_MM * lens.px_per_mm
    rect = overlap(bounds(np.vstack([joints, shadows]), margin_px), (-32, -32, *np.add(lens.size_px, 32)))
    if rect is None:
        return []
    shrink = 4 if np.hypot(*(moved - tip)) > 8 else 2
    corner, shape = np.array(rect[:2]), ((rect[3] - rect[1]) // shrink + 1, (rect[2] - rect[0]) // shrink + 1)

    shade = np.zeros(shape, np.uint8)
    _rods(shade, (shadows - corner) / shrink, widths / shrink, [[255 * light.shadow_depth]] * len(bones))
    penumbra_px = max(round(PENUMBRA_MM * lens.px_per_mm / shrink), 1)
    shade = cv2.blur(shade, (penumbra_px, penumbra_px))
    paint = np.zeros((*shape, 4), np.uint8)
    cv2.insertChannel(shade, paint, 3)
    (gain,), _ = light.at(joints[-3:-2], lens)
    colours = np.array([getattr(limb.person, bone.wears) for bone in bones]) * gain
    for width, level in ((1, 0.8), (0.75, 0.93), (0.4, 1.02)):
        lit = [[*colour, 255] for colour in (colours * level - floor).tolist()]
        _rods(paint, (joints - corner) / shrink, widths * width / shrink, lit)
    soft = smear(cv2.blur(paint, (3, 3)), (moved - tip) / shrink)
    return _strips(soft, int(rect[0]), int(rect[1]), shrink)


def _skeleton(limb: Limb, lens: Lens) -> tuple[list[Bone], Floats, Floats]:
    """The bones, and the place and height of both ends of each. The arm rises towards the shoulder."""
    person = limb.person
    shoulder_mm = max(lens.to_edge_mm(limb.at_mm, limb.heading_deg, 80) / person.size, person.cuff_mm)
    if limb.shape == "head":
        bones = [Bone((170, 15), (shoulder_mm, 15), 220, "sleeve"), *BONES["head"]]
    else:
        forearm = Bone((190, 17), (person.cuff_mm + 20, 17), 56)
        sleeve = Bone((person.cuff_mm + 35, 17), (shoulder_mm + 35, 17), 76, "sleeve")
        bones = [*BONES[limb.shape], forearm, sleeve]
    local = np.array([bone[:2] for bone in bones], float).reshape(-1, 2) * person.size
    local[:, 1] *= -1 if person.left_handed else 1
    heights = limb.lift_mm + np.interp(local[:, 0], (0, 90, 600), (0, 25, 80))
    return bones, local @ turning(limb.heading_deg) + limb.at_mm, heights


def _rods(picture: MatLike, joints_px: Floats, widths_px: Floats, colours: list[list[float]]) -> None:
    ends = np.round(joints_px).astype(int).reshape(-1, 2, 2).tolist()
    for (start, end), width, colour in zip(ends, widths_px.tolist(), colours, strict=True):
        cv2.line(picture, start, end, colour, min(max(round(width), 1), 1000))


def _strips(paint: MatLike, left: int, top: int, shrink: int) -> list[Layer]:
    layers = []
    opacity, rows = cv2.extractChannel(paint, 3), STRIP_PX // shrink
    for row in range(0, len(paint), rows):
        x, y, width, height = cv2.boundingRect(opacity[row : row + rows])
        if width:
            strip = cv2.resize(paint[row + y : row + y + height, x : x + width], None, fx=shrink, fy=shrink)
            layers.append(Layer.of(left + x * shrink, top + (row + y) * shrink, strip))
    return layers
