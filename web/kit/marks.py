"""Marks for the person with the scissors."""

from collections.abc import Sequence

from referee.geometry import Box, Point
from web.kit.palette import GREY, INK, RED
from web.kit.pen import PLAIN, Pen

RULER_MM = 100


def cut(pen: Pen, points: Sequence[Point]) -> None:
    pen.line(points, INK, 0.2)


def cut_round(pen: Pen, box: Box) -> None:
    pen.box(box, edge=INK, width=0.2)


def fold(pen: Pen, start: Point, end: Point) -> None:
    with pen.dashed(1.6, 1.4):
        pen.line([start, end], RED, 0.3)


def scissors(pen: Pen, at: Point, length: float = 5, turn: float = 0) -> None:
    """Unturned, they cut to the right."""
    with pen.at(at, length / 2, turn):
        for sign in (-1, 1):
            pen.disc((-0.72, 0.36 * sign), 0.25, edge=INK, width=0.13)
            pen.line([(-0.5, 0.24 * sign), (1, -0.36 * sign)], INK, 0.16)


def ruler(pen: Pen, start: Point) -> None:
    """Hangs 3.5 mm below `start`."""
    with pen.at(start):
        pen.line([(0, 0), (RULER_MM, 0)], INK, 0.2)
        for n in range(RULER_MM + 1):
            pen.line([(n, 0), (n, 3.2 if n % 10 == 0 else 1.6 if n % 5 == 0 else 0.9)], INK, 0.12)
            if n % 10 == 0:
                pen.text((n + 0.6, 2.5), f"{n // 10}" + " cm" * (n == RULER_MM), 2.1, GREY, PLAIN, align=0)
