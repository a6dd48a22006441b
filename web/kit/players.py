"""The little footballers. One stands about 30 units tall around the origin and faces right."""

from dataclasses import dataclass

from referee.geometry import Point
from web.kit.palette import HAIRS, INK, PINK, SKINS, WHITE, Colour, mix
from web.kit.pen import Pen

Limb = tuple[Point, Point]
"""Elbow and hand, or knee and foot."""
OUTLINE = 0.9
HIP = (0.0, 4.0)


@dataclass(frozen=True)
class Posture:
    neck: Point
    arms: tuple[Limb, Limb]
    legs: tuple[Limb, Limb]


RUN = Posture(
    (1.5, -3), (((-4, -2), (-6.5, 1)), ((5.5, 0.5), (8.5, -2))), (((-3, 9), (-8, 8)), ((4.5, 7.5), (4.5, 13)))
)
KICK = Posture(
    (-1.5, -3), (((-6, -2), (-9, -4.5)), ((3.5, -2), (7, -3.5))), (((-1, 9), (-2, 14)), ((5, 6.5), (10, 6)))
)
SWERVE = Posture(
    (-3, -2.5),
    (((-7, 0), (-10.5, 1)), ((2, -3), (5.5, -6))),
    (((-4, 8.5), (-2.5, 13.5)), ((4.5, 8), (8, 12.5))),
)
CHEER = Posture(
    (0, -3), (((-5.5, -4), (-9, -9)), ((5.5, -4), (9, -9))), (((-3, 9), (-4.5, 13.5)), ((3, 9), (4, 13.5)))
)


def footballer(
    pen: Pen, at: Point, height: float, posture: Posture, strip: Colour, look: int = 0, mirror: bool = False
) -> None:
    """`look` picks one of three children."""
    skin = SKINS[look]
    shoulder = (posture.neck[0], posture.neck[1] + 1)
    with pen.at(at, height / 30, mirror=mirror):
        for knee, foot in posture.legs:
            _limb(pen, [HIP, knee, foot], skin, 2.3)
            pen.line([_between(knee, foot, 0.4), foot], strip, 2.3)
            _limb(pen, [foot, (foot[0] + 1.8, foot[1] + 0.2)], INK, 1.8)
        for elbow, hand in posture.arms:
            _limb(pen, [shoulder, elbow, hand], skin, 1.9)
            pen.disc(hand, 1.5, skin, INK, OUTLINE / 2)
        first, second = (_between(HIP, knee, 0.55) for knee, _ in posture.legs)
        _limb(pen, [first, HIP, second], WHITE, 3.6)
        sleeves = [_between(shoulder, elbow, 0.7) for elbow, _ in posture.arms]
        for colour, extra in ((INK, OUTLINE), (strip, 0)):
            pen.line([sleeves[0], shoulder, sleeves[1]], colour, 2.9 + extra)
            pen.line([_between(shoulder, HIP, 0.1), _between(shoulder, HIP, 0.68)], colour, 6 + extra)
        head(pen, (posture.neck[0] * 1.25, posture.neck[1] - 5.8), 5.6, look)


def head(pen: Pen, at: Point, radius: float, look: int) -> None:
    skin, hair = SKINS[look], HAIRS[look]
    with pen.at(at, radius / 5):
        for bunch in ([], [(-4.4, -4), (4.2, -4.2)], [(-6, -1.5)])[look]:
            pen.disc(bunch, 2.2, hair)
        pen.disc((0, 0), 5, skin, INK, OUTLINE / 2)
        crown = [(-5, 1), (-7, -7.4, 6.4, -7.4, 5.1, -0.8)]
        pen.shape([*crown, (3.5, -1.2, 2.4, -2, 1.8, -3), (0, -1.4, -2.6, -1.2, -3.6, -1.3)], hair, hair, 0.3)
        for x in (-1.1, 2.5):
            pen.disc((x, 0.5), 0.72, INK)
            pen.disc((x + 0.22, 0.25), 0.24, WHITE)
        for x in (-2.5, 3.5):
            pen.disc((x, 2), 0.75, mix(PINK, skin, 0.35))
        pen.shape([(-0.6, 2.2), (-0.3, 4.1, 1.8, 4.1, 2.1, 2.2)], WHITE, INK, 0.3)


def _limb(pen: Pen, joints: list[Point], colour: Colour, width: float) -> None:
    pen.line(joints, INK, width + OUTLINE)
    pen.line(joints, colour, width)


def _between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
