"""Card Striker's chips. Each has a dark rim, and differs from the rest in pattern as well as colour."""

from functools import partial

from referee.geometry import SIDES, Side
from web.kit import symbols
from web.kit.design import Drawing
from web.kit.palette import BLUE, GREEN, INK, PURPLE, RED, TEAM, WHITE, YELLOW, Colour, shade, tint
from web.kit.pen import Pen

RADIUS_MM = 11.0
FIELD_MM = 9.6
MIDDLE = (0.0, 0.0)


def _blank(pen: Pen, field: Colour) -> None:
    pen.disc(MIDDLE, RADIUS_MM, INK)
    pen.disc(MIDDLE, FIELD_MM, field)


def ball(pen: Pen, side: Side) -> None:
    """One face for each side: it decides the toss, and its arrow shows who attacks."""
    _blank(pen, WHITE)
    symbols.football(pen, MIDDLE, FIELD_MM + 0.8)
    with pen.at(MIDDLE, mirror=side == "away"):
        corners = [(-5.5, -2), (0.3, -2), (0.3, -4.8), (6.3, 0), (0.3, 4.8), (0.3, 2), (-5.5, 2)]
        pen.shape(corners, WHITE, WHITE, 2.2)
        pen.shape(corners, TEAM[side], INK, 0.6)


def time(pen: Pen) -> None:
    _blank(pen, RED)
    pen.shape([(-4.4, -6), (4.4, -6), (-4.4, 6), (4.4, 6)], WHITE, WHITE, 1.2)
    pen.shape([(0, 2.2), (2.6, 5.4), (-2.6, 5.4)], RED)


def keeper(pen: Pen, flipped: bool = False) -> None:
    _blank(pen, tint(GREEN, 0.3) if flipped else GREEN)
    symbols.glove(pen, (0.4, 0), 8.2, shade(GREEN, 0.7) if flipped else WHITE)
    if flipped:
        pen.text((0.8, 2), "?", 5, WHITE)


def home_score(pen: Pen) -> None:
    _blank(pen, BLUE)
    symbols.shirt(pen, MIDDLE, 7.4, WHITE)
    pen.box((-1.1, -2.2, 1.1, 4.8), BLUE, radius=1)


def away_score(pen: Pen) -> None:
    _blank(pen, YELLOW)
    symbols.shirt(pen, MIDDLE, 6.6, INK)
    pen.box((-2.6, 0.2, 2.6, 2.2), YELLOW, radius=1)


def star(pen: Pen) -> None:
    _blank(pen, shade(PURPLE, 0.7))
    symbols.star(pen, (0, 0.3), 8.2, YELLOW, waist=0.42)


FACES: dict[str, list[Drawing]] = {
    "ball": [partial(ball, side=side) for side in SIDES],
    "time": [time],
    "keeper": [keeper, partial(keeper, flipped=True)],
    "score:home": [home_score],
    "score:away": [away_score],
    "star": [star],
}
