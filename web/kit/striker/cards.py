"""Card Striker's cards, drawn about their middles.

The camera tells them apart by their large shapes: a super card is the negative of the plain one, and
no shot card looks like another one turned round.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from referee.geometry import Box, Side
from referee.messages import Message
from referee.striker.layout import Card, Zone, kind_of
from web.kit import palette, players, stadium, symbols
from web.kit.palette import INK, TEAM, WHITE, YELLOW, Colour, shade, tint
from web.kit.pen import Pen, around, grown

SIZE_MM = (44.0, 62.0)
EDGE = around((0, 0), SIZE_MM)
INSIDE = grown(EDGE, -2.4)
DEFENCE: Box = (-20, -29, 20, -11)
"""The end that is on top when the card is turned round."""

KINDS = {
    "dribble": (palette.ORANGE, Message("kit_card_dribble", "DRIBBLE")),
    "pass": (palette.PURPLE, Message("kit_card_pass", "PASS")),
    "feint": (palette.GREEN, Message("kit_card_feint", "FEINT")),
}
DEFENCE_NAMES = {
    "dribble": Message("kit_stop_dribble", "STOP DRIBBLE"),
    "pass": Message("kit_stop_pass", "STOP PASS"),
    "feint": Message("kit_stop_feint", "STOP FEINT"),
}
ZONES = {
    "left": (palette.PINK, symbols.triangle, Message("kit_left", "LEFT")),
    "centre": (INK, symbols.ring, Message("kit_centre", "CENTRE")),
    "right": (palette.TEAL, symbols.square, Message("kit_right", "RIGHT")),
}
SUPER = Message("kit_super", "SUPER")
SUPER_SHOT = Message("kit_super_shot", "SUPER SHOT")
TITLE_MM = 4.6
"""Small enough that one picture of a card serves the camera for every language."""
BACK = (84, 108, 160)
BACK_FRAME = shade(BACK, 0.62)


@contextmanager
def _card(pen: Pen, frame: Colour, ground: Colour) -> Iterator[None]:
    pen.box(EDGE, frame)
    with pen.within(INSIDE, 2.5):
        pen.box(EDGE, ground)
        yield


def play_card(pen: Pen, card: Card, side: Side, steps: int | None) -> None:
    kind = kind_of(card)
    colour, name = KINDS[kind]
    is_super = card != kind
    ground, figure = (shade(colour, 0.85), WHITE) if is_super else (WHITE, colour)
    with _card(pen, shade(colour, 0.45), ground):
        pen.text((1.6, -24.6), name, TITLE_MM, figure, fit=22)
        ATTACKS[kind](pen, figure, TEAM[side])
        if steps:
            pen.disc((16.2, -25), 2.6, YELLOW if is_super else colour)
            pen.text((16.2, -25), str(steps), 4, INK if is_super else WHITE)
        _badge(pen, side)
        with pen.at((0, 0), turn=180):
            DEFENCES[kind](pen, figure if is_super else pen.ink.solid(figure))
            _defence(pen, DEFENCE_NAMES[kind], figure, ground)
            _badge(pen, side)
        if is_super:
            pen.box((-20, 6.8, 20, 12), YELLOW)
            pen.text((0, 9.4), f"★ {pen.say(SUPER)} ★", 3.8, INK)


def _badge(pen: Pen, side: Side) -> None:
    """Light for one side and dark for the other, and large, so that the camera can tell whose card it is."""
    pen.disc((-15.4, -24.4), 4.8, WHITE if side == "home" else INK)
    stadium.badge(pen, (-15.4, -24.4), 2.7, side, TEAM[side])


def _dribble(pen: Pen, figure: Colour, strip: Colour) -> None:
    symbols.arrow(pen, (-22, -1.5), (19, -1.5), figure, 5)
    players.footballer(pen, (-7, -5.5), 23, players.RUN, strip, 0)
    symbols.football(pen, (3, 2), 3)


def _pass(pen: Pen, figure: Colour, strip: Colour) -> None:
    for at in ((4, 2.6), (12.6, 0), (15, -8)):
        pen.disc(at, 3.6, figure)
    players.footballer(pen, (-10, -4.8), 23, players.KICK, strip, 1)
    symbols.football(pen, (9, -13.6), 3.4)


def _feint(pen: Pen, figure: Colour, strip: Colour) -> None:
    pen.line([(-9, 7), (-24, 2, 2, -4, -11, -10)], figure, 4.5)
    symbols.arrow(pen, (-10, -9.5), (-18, -15), figure, 3.2)
    players.footballer(pen, (9, -4.5), 24, players.SWERVE, strip, 2)
    symbols.football(pen, (0.5, 6), 2.9)


def _solid(pen: Pen, figure: Colour) -> None:
    pen.box(DEFENCE, figure)


def _dotted(pen: Pen, figure: Colour) -> None:
    pen.box((-20, -12, 20, -11), figure)
    for x in (-14.5, 14.5):
        pen.disc((x, -17), 4, figure)


def _striped(pen: Pen, figure: Colour) -> None:
    pen.box((-20, -12, 20, -11), figure)
    with pen.within(DEFENCE):
        for x in range(-34, 20, 13):
            pen.line([(x, -8), (x + 22, -30)], figure, 4.6)


def _defence(pen: Pen, name: Message, figure: Colour, ground: Colour) -> None:
    symbols.shield(pen, (0, -22.8), 5.6, ground)
    symbols.shield(pen, (0, -22.8), 4.6, figure)
    pen.box((-10.2, -17.2, 10.2, -12.8), ground, radius=2.2)
    pen.text((0, -15), name, 2.6, figure, fit=18.5)


ATTACKS = {"dribble": _dribble, "pass": _pass, "feint": _feint}
DEFENCES = {"dribble": _solid, "pass": _dotted, "feint": _striped}


def shot_card(pen: Pen, zone: Zone) -> None:
    """Its colour and shape are those of its zone of the goal, from wherever a player sits."""
    colour, symbol, name = ZONES[zone]
    aim = 11 * (list(ZONES).index(zone) - 1)
    ground, figure = (pen.ink.solid(colour), WHITE) if zone == "left" else (WHITE, colour)
    with _card(pen, shade(colour, 0.62), ground):
        if zone == "right":
            pen.box((-20, 12, 20, 30), pen.ink.solid(colour))
        stadium.net(pen, (-18, -26, 18, -10), tint(INK, 0.3), INK, 1)
        pen.disc((aim, -18), 6.2, colour)
        symbol(pen, (aim, -18), 3.9, WHITE)
        symbols.arrow(pen, (-0.6 * aim, 10), (0.85 * aim, -8.5), figure, 5)
        symbols.football(pen, (-0.6 * aim, 10), 5.6)
        pen.text((0, 22), name, TITLE_MM, INK if zone == "centre" else WHITE, fit=34)


def super_shot(pen: Pen) -> None:
    with _card(pen, shade(palette.RED, 0.62), pen.ink.solid(YELLOW)):
        with pen.at((0, -7)):
            symbols.star(pen, (0, 0), 20, palette.RED, points=10, waist=0.62)
            symbols.football(pen, (0, 0), 9.5)
            symbols.bolt(pen, (9, -9), 9.6, INK)
            symbols.bolt(pen, (9, -9), 7.6, YELLOW)
        pen.text((0, 22), SUPER_SHOT, TITLE_MM, INK, fit=34)


def back(pen: Pen) -> None:
    """Busy, so that no face shows through, and the same turned round, so that it tells nothing."""
    with _card(pen, BACK_FRAME, pen.ink.wash(tint(BACK, 0.4))):
        for row in range(-7, 8):
            for column in range(-5, 6):
                x, y = 5 * column, 5 * row
                pen.shape([(x - 2.5, y), (x, y - 2.5), (x + 2.5, y), (x, y + 2.5)], pen.ink.solid(BACK))
        pen.disc((0, 0), 10.5, WHITE, BACK_FRAME, 1.6)
        symbols.star(pen, (0, 0), 7.2, BACK, points=8, waist=0.62)
        pen.disc((0, 0), 2.6, WHITE)
