"""Card Striker's chips. Each has a dark rim, and differs from the rest in pattern as well as colour."""

from functools import partial

from referee.geometry import SIDES, Side
from web.kit import stadium, symbols
from web.kit.design import Drawing
from web.kit.palette import BLUE, INK, PURPLE, RED, TEAM, WHITE, YELLOW, Colour, legible_on, shade, tint
from web.kit.pen import Pen, around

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
    stadium.badge(pen, (1.6 if side == "home" else -1.6, 0), 1.7, side, legible_on(TEAM[side]))


def time(pen: Pen) -> None:
    _blank(pen, RED)
    pen.shape([(-4.4, -6), (4.4, -6), (-4.4, 6), (4.4, 6)], WHITE, WHITE, 1.2)
    pen.shape([(0, 2.2), (2.6, 5.4), (-2.6, 5.4)], RED)


def keeper(pen: Pen, side: Side, flipped: bool) -> None:
    _blank(pen, tint(TEAM[side], 0.25) if flipped else TEAM[side])
    glove = shade(TEAM[side], 0.5) if flipped else legible_on(TEAM[side])
    symbols.glove(pen, (0.4, 0), 8.2, glove)
    if flipped:
        pen.text((0.8, 2), "?", 5, WHITE)
    else:
        stadium.badge(pen, (0.8, 1.8), 2.1, side, TEAM[side])


def home_score(pen: Pen) -> None:
    """Striped, since a plain blue chip with a white shape would pass for a keeper."""
    _blank(pen, WHITE)
    with pen.within(around(MIDDLE, (2 * FIELD_MM, 2 * FIELD_MM)), FIELD_MM):
        for x in (-8.4, 0, 8.4):
            pen.box(around((x, 0), (4.8, 2 * FIELD_MM)), BLUE)
    stadium.badge(pen, MIDDLE, 2.6, "home", WHITE)


def away_score(pen: Pen) -> None:
    _blank(pen, YELLOW)
    stadium.badge(pen, (-0.6, 0.3), 7.4, "away", INK)


def star(pen: Pen) -> None:
    _blank(pen, shade(PURPLE, 0.7))
    symbols.star(pen, (0, 0.3), 8.2, YELLOW, waist=0.42)


FACES: dict[str, list[Drawing]] = {
    "ball": [partial(ball, side=side) for side in SIDES],
    "time": [time],
    "keeper": [partial(keeper, side=side, flipped=flipped) for side in SIDES for flipped in (False, True)],
    "score:home": [home_score],
    "score:away": [away_score],
    "star": [star],
}
