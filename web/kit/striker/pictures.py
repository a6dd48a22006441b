"""The pictures of Card Striker's rule sheet, made of the game's own pieces."""

from functools import partial

from referee.geometry import Point, Side
from referee.striker.layout import Card, Role, Square
from web.kit import marks, players, symbols
from web.kit.design import Drawing
from web.kit.palette import GRASS, GREEN, GREY, INK, ORANGE, RED, TEAL, TEAM, WHITE, tint
from web.kit.pen import Pen
from web.kit.striker import cards, chips
from web.kit.striker.board import draw_place, draw_square, draw_zone, dribble_line, pass_line
from web.kit.striker.surround import draw_bonus

BLUE_BALL, YELLOW_BALL = chips.FACES["ball"]
BLUE_KEEPER, _, KEEPER, FLIPPED_KEEPER = chips.FACES["keeper"]
"""Blue attacks in the pictures, so the keepers at work are yellow's."""


def _put(pen: Pen, draw: Drawing, at: Point, scale: float, turn: float = 0) -> None:
    with pen.at(at, scale, turn):
        draw(pen)


def _card(card: Card, side: Side) -> Drawing:
    return partial(cards.play_card, card=card, side=side, steps=None)


def _square(role: Role) -> Drawing:
    return partial(draw_square, square=Square(id="shown", at_mm=(0, 0), home=role), radius=13)


def toss(pen: Pen) -> None:
    _put(pen, BLUE_BALL, (-6.5, -6), 0.72, -20)
    _put(pen, YELLOW_BALL, (6.5, 6), 0.72, -20)
    pen.text((9, -9), "?", 10, GREEN)


def clock(pen: Pen) -> None:
    with pen.at((8, 4), 0.62):
        draw_place(pen, (0, 0), RED)
        pen.text((0, 0), "1", 12, RED)
    _put(pen, chips.time, (-8, 4), 0.62)
    symbols.arrow(pen, (-8, -8), (9, -8), RED, 1.8)


def show(pen: Pen) -> None:
    _put(pen, _card("dribble", "home"), (-6.5, -2), 0.36, -7)
    _put(pen, _card("feint", "away"), (6.5, 2), 0.36, 187)


def same(pen: Pen) -> None:
    _put(pen, _card("pass", "home"), (-8.8, -5), 0.28)
    _put(pen, _card("super_pass", "away"), (8.8, -5), 0.28, 180)
    pen.text((0, -5), "=", 6)
    _put(pen, BLUE_BALL, (-9, 10), 0.42)
    symbols.arrow(pen, (-3, 10), (3.6, 10), INK, 1)
    _put(pen, YELLOW_BALL, (9, 10), 0.42)


def move(pen: Pen) -> None:
    pen.box((-15, -15, 15, 15), pen.ink.wash(GRASS), GRASS, radius=3)
    with pen.at((0, 0), 0.5):
        dribble_line(pen, (-18, 0), (18, -18))
        pass_line(pen, (-18, 0), (18, 18))
        for y in (-18, 18):
            pen.disc((18, y), 9, WHITE, GREEN, 1)
        _put(pen, BLUE_BALL, (-18, 0), 0.95)


def feint(pen: Pen) -> None:
    _put(pen, _card("feint", "home"), (-7, 0), 0.35)
    _put(pen, KEEPER, (9, -9.3), 0.48)
    symbols.arrow(pen, (9, -2.8), (9, 3.4), INK, 1)
    _put(pen, FLIPPED_KEEPER, (9, 9.3), 0.48)


def super_point(pen: Pen) -> None:
    _put(pen, _square("super_point"), (0, -6.3), 0.66)
    _put(pen, partial(draw_bonus, at=(0, 0), bonus="super_shot"), (-10, 8), 0.44)
    _put(pen, partial(draw_bonus, at=(0, 0), bonus="drop_keeper"), (0, 9.5), 0.44)
    _put(pen, partial(draw_bonus, at=(0, 0), bonus="restore_keepers"), (10, 8), 0.44)


def shoot(pen: Pen) -> None:
    with pen.at((0, -9.5), 0.4):
        pen.box((-37, -13, 37, 13), edge=TEAM["away"], width=1.6, radius=2)
        draw_zone(pen, (-24, 0), "left")
        _put(pen, KEEPER, (0, 0), 1)
        _put(pen, KEEPER, (24, 0), 1)
    _put(pen, partial(cards.shot_card, zone="left"), (-8, 6), 0.28)
    _put(pen, _square("shoot"), (7.5, 6), 0.56)


def long_shot(pen: Pen) -> None:
    _put(pen, _square("long_shot"), (-7.5, 0), 0.56)
    _put(pen, partial(draw_zone, at=(0, 0), zone="left"), (9.5, -9.5), 0.48)
    _put(pen, KEEPER, (9.5, 9.5), 0.48)
    symbols.arrow(pen, (-1, -4.5), (4.5, -7.5), INK, 0.9)


def halves(pen: Pen) -> None:
    symbols.stopwatch(pen, (0, -4), 10, RED)
    pen.text((0, 11), "12 + 12", 6, RED)


def winner(pen: Pen) -> None:
    players.footballer(pen, (-5, 1), 27, players.CHEER, TEAM["away"], 2)
    pen.text((9.5, 5), "2-1", 6, GREEN)


def shoot_out(pen: Pen) -> None:
    _put(pen, KEEPER, (0, -5), 0.8)
    for n in range(5):
        symbols.football(pen, (6 * (n - 2), 10), 2.7)


def hand(pen: Pen) -> None:
    _put(pen, _card("pass", "home"), (-5, 0), 0.36, -12)
    _put(pen, _card("dribble", "home"), (5, 0), 0.36, 12)


def keepers(pen: Pen) -> None:
    _put(pen, BLUE_KEEPER, (-6.5, -6), 0.72)
    _put(pen, KEEPER, (6.5, 6), 0.72)


def counters(pen: Pen) -> None:
    _put(pen, chips.time, (0, -7), 0.62)
    _put(pen, chips.home_score, (-7.5, 6), 0.62)
    _put(pen, chips.away_score, (7.5, 6), 0.62)


def star(pen: Pen) -> None:
    with pen.at((5.5, 5.5), 0.82):
        draw_place(pen, (0, 0), TEAM["home"])
        symbols.star(pen, (0, 0), 5.5, tint(TEAM["home"], 0.35))
    _put(pen, chips.star, (-5, -5), 0.82)


def slot(pen: Pen) -> None:
    pen.box((-11.5, -15, 11.5, 15), tint(TEAM["home"], 0.1), TEAM["home"], 0.6, 2)
    _put(pen, _card("pass", "home"), (0, 0), 0.41, 4)


def face_down(pen: Pen) -> None:
    _put(pen, cards.super_shot, (-6, -2), 0.38, -8)
    _put(pen, cards.back, (6, 2), 0.38, 8)


def hands_off(pen: Pen) -> None:
    symbols.glove(pen, (4, -3), 10, tint(ORANGE, 0.5))
    symbols.arrow(pen, (-10, 2), (-10, -12), TEAL, 1.8)
    _put(pen, BLUE_BALL, (-6, 10), 0.45)


def folding(pen: Pen) -> None:
    marks.cut_round(pen, (-14.5, -13, 14.5, 7))
    _put(pen, _card("feint", "home"), (-7.3, -3), 0.29)
    _put(pen, cards.back, (7.3, -3), 0.29)
    marks.fold(pen, (0, -15), (0, 9))
    symbols.arrow(pen, (10, 12), (-8, 12), ORANGE, 1.5)


def cutting(pen: Pen) -> None:
    pen.box((-14, -14, 3, 14), WHITE, GREY, 0.3)
    _put(pen, _card("feint", "home"), (-5.5, -2), 0.33)
    _put(pen, KEEPER, (9.5, -7), 0.48)
    marks.scissors(pen, (6, 8.3), 13, 180)
