"""Small pictures, each drawn about a centre and reaching about `radius` from it."""

from math import atan2, cos, degrees, radians, sin

from referee.geometry import Point
from web.kit.palette import INK, WHITE, Colour
from web.kit.pen import Pen, around


def polar(radius: float, angle: float) -> Point:
    """Degrees clockwise from straight up."""
    return radius * sin(radians(angle)), -radius * cos(radians(angle))


def star(pen: Pen, at: Point, radius: float, colour: Colour, points: int = 5, waist: float = 0.48) -> None:
    with pen.at(at, radius):
        corners = [polar(waist if n % 2 else 1, 180 * n / points) for n in range(2 * points)]
        pen.shape(corners, colour, colour, 0.1)


def heart(pen: Pen, at: Point, radius: float, colour: Colour) -> None:
    with pen.at(at, radius):
        left = (-1.6, -0.15, -0.65, -1.35, 0, -0.5)
        pen.shape([(0, 0.9), left, (0.65, -1.35, 1.6, -0.15, 0, 0.9)], colour, colour, 0.1)


def triangle(pen: Pen, at: Point, radius: float, colour: Colour) -> None:
    with pen.at(at, radius):
        pen.shape([(0, -0.85), (0.9, 0.7), (-0.9, 0.7)], colour, colour, 0.16)


def square(pen: Pen, at: Point, radius: float, colour: Colour) -> None:
    pen.box(around(at, (1.55 * radius, 1.55 * radius)), colour, radius=0.15 * radius)


def cross(pen: Pen, at: Point, radius: float, colour: Colour) -> None:
    for size in ((2 * radius, 0.62 * radius), (0.62 * radius, 2 * radius)):
        pen.box(around(at, size), colour, radius=0.12 * radius)


def ring(pen: Pen, at: Point, radius: float, colour: Colour) -> None:
    pen.disc(at, 0.78 * radius, edge=colour, width=0.42 * radius)


def drop(pen: Pen, at: Point, radius: float, colour: Colour) -> None:
    with pen.at(at, radius):
        pen.disc((0, 0.3), 0.7, colour)
        pen.shape([(0, -1.05), (0.59, -0.08), (-0.59, -0.08)], colour)


def moon(pen: Pen, at: Point, radius: float, colour: Colour) -> None:
    with pen.at(at, radius, turn=-25):
        outside = (-1.45, -1.25, -1.45, 1.25, 0.5, 0.88)
        pen.shape([(0.5, -0.88), outside, (-0.55, 0.6, -0.55, -0.6, 0.5, -0.88)], colour, colour, 0.08)


def football(pen: Pen, at: Point, radius: float, colour: Colour = INK) -> None:
    with pen.at(at, radius):
        pen.disc((0, 0), 1, WHITE)
        with pen.within((-1, -1, 1, 1), 1):
            pen.shape([polar(0.4, 72 * n) for n in range(5)], colour)
            for n in range(5):
                with pen.at((0, 0), turn=72 * n):
                    pen.line([(0, -0.4), (0, -0.7)], colour, 0.06)
                    pen.shape([(0, -0.68), (0.36, -0.9), (0, -1.3), (-0.36, -0.9)], colour)
        pen.disc((0, 0), 0.96, edge=colour, width=0.09)


def glove(pen: Pen, at: Point, radius: float, colour: Colour) -> None:
    with pen.at(at, radius):
        pen.box((-0.46, -0.15, 0.54, 0.58), colour, radius=0.24)
        for base, tip in (
            (-0.32, (-0.42, -0.66)),
            (-0.08, (-0.1, -0.84)),
            (0.17, (0.23, -0.78)),
            (0.41, (0.55, -0.52)),
        ):
            pen.line([(base, 0.1), tip], colour, 0.26)
        pen.line([(-0.3, 0.38), (-0.78, -0.02)], colour, 0.28)
        pen.box((-0.36, 0.66, 0.44, 0.92), colour, radius=0.08)


def shield(pen: Pen, at: Point, radius: float, colour: Colour) -> None:
    with pen.at(at, radius):
        point = [(0.85, 0.3, 0.5, 0.75, 0, 1), (-0.5, 0.75, -0.85, 0.3, -0.82, -0.7)]
        pen.shape([(0, -0.98), (0.82, -0.7), *point], colour, colour, 0.1)


def bolt(pen: Pen, at: Point, radius: float, colour: Colour) -> None:
    with pen.at(at, radius):
        corners = [(0.35, -1), (-0.6, 0.15), (-0.08, 0.15), (-0.35, 1), (0.6, -0.2), (0.08, -0.2)]
        pen.shape(corners, colour, colour, 0.08)


def stopwatch(pen: Pen, at: Point, radius: float, colour: Colour) -> None:
    with pen.at(at, radius):
        pen.line([(0, -0.6), (0, -0.92)], colour, 0.18)
        pen.line([(-0.2, -0.94), (0.2, -0.94)], colour, 0.18)
        pen.disc((0, 0.15), 0.76, WHITE, colour, 0.17)
        pen.line([(0, -0.3), (0, 0.15), (0.3, 0.35)], colour, 0.14)


def arrow(pen: Pen, start: Point, tip: Point, colour: Colour, width: float) -> None:
    with pen.at(tip, width, degrees(atan2(tip[1] - start[1], tip[0] - start[0]))):
        length = abs(complex(*tip) - complex(*start)) / width
        pen.line([(-length, 0), (-1.5, 0)], colour, 1)
        pen.shape([(-0.2, 0), (-2, 1.3), (-2, -1.3)], colour, colour, 0.4)


def pip_die(pen: Pen, at: Point, radius: float, pips: int) -> None:
    pairs = [(1, -1), (1, 1), (1, 0)][: pips // 2]
    with pen.at(at, radius):
        pen.box((-1, -1, 1, 1), WHITE, INK, 0.1, 0.3)
        for x, y in [*pairs, *((-x, -y) for x, y in pairs), *[(0, 0)] * (pips % 2)]:
            pen.disc((0.5 * x, 0.5 * y), 0.18, INK)
