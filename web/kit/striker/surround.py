"""What lies around Card Striker's pitch: the tracks, and a place for every card and chip."""

from collections.abc import Sequence

from referee.geometry import SIDES, Point, Side, other
from referee.messages import Message
from referee.striker.layout import Bonus, StrikerLayout
from web.kit import palette, players, stadium, symbols
from web.kit.palette import GREEN, GREY, PURPLE, RED, TEAM, TEAM_LINE, Colour, tint
from web.kit.pen import Pen, around, grown
from web.kit.striker import cards
from web.kit.striker.board import draw_place, dribble_line, pass_line

BENCH_MM = {"home": ((44, 245), (68, 245)), "away": ((324, 245), (348, 245))}
"""Where keepers wait, well away from the goals."""
STAR_REST_MM = (350, 187)
KEY_MM = (363, 138)
TITLE_MM = (97, 13)
BONUSES: dict[Bonus, Message] = {
    "super_shot": cards.SUPER_SHOT,
    "drop_keeper": Message("kit_drop_keeper", "Rival: 1 keeper"),
    "restore_keepers": Message("kit_restore_keepers", "My 2 keepers"),
}
TITLE = Message("kit_striker", "Card Striker")
TIME = Message("kit_time", "TIME")
FIRST_SPACE = Message("kit_first_space", "START")
YOUR_CARD = Message("kit_your_card", "YOUR CARD")
KEEPERS = Message("kit_keepers", "KEEPERS")
WE_START = Message("kit_we_start", "WE START")
STAR_WAITS = Message("kit_star_waits", "Star waits here")


def draw_surround(pen: Pen, layout: StrikerLayout) -> None:
    _title(pen)
    _time_track(pen, layout.time_track_mm)
    _key(pen)
    for side in SIDES:
        _card_slot(pen, layout.card_slots_mm[side], side)
        _bench(pen, side)
        if layout.score_track_mm:
            _score_track(pen, layout.score_track_mm[side], side)
        if layout.toss_mm:
            _toss(pen, layout.toss_mm[side], side)
    if layout.super_shot_slot_mm:
        x, y = layout.super_shot_slot_mm
        _slot(pen, (x, y), palette.ORANGE)
        symbols.bolt(pen, (x, y - 9), 12, tint(palette.ORANGE, 0.35))
        pen.text((x, y + 15), cards.SUPER_SHOT, 3.6, tint(palette.ORANGE, 0.7), fit=40)
    for bonus, name in BONUSES.items() if layout.bonus_mm else ():
        at = getattr(layout.bonus_mm, bonus)
        draw_bonus(pen, at, bonus)
        pen.text((at[0] + 12, at[1]), name, 2.5, PURPLE, fit=19, align=0)


def _title(pen: Pen) -> None:
    with pen.at(TITLE_MM):
        pen.text((0, 2), TITLE, 8, tint(GREEN, 0.6), fit=80)
        players.footballer(pen, (-57.5, 3), 24, players.KICK, TEAM["home"], 2)
        players.footballer(pen, (56, 3), 24, players.RUN, TEAM["away"], 1, mirror=True)


def _track(pen: Pen, spaces: Sequence[Point], colour: Colour, figures: Colour) -> None:
    pen.line([spaces[0], spaces[-1]], tint(colour, 0.35), 4)
    for number, at in enumerate(spaces):
        draw_place(pen, at, colour)
        pen.text(at, str(number), 10, figures)


def _time_track(pen: Pen, spaces: Sequence[Point]) -> None:
    _track(pen, spaces, RED, tint(RED, 0.7))
    x, y = spaces[-1]
    symbols.stopwatch(pen, (x + 21, y), 6, RED)
    pen.text((x + 28.5, y), TIME, 3.6, RED, fit=19, align=0)
    pen.text((spaces[0][0], y + 6.6), FIRST_SPACE, 2.4, tint(RED, 0.7), fit=13)


def _score_track(pen: Pen, spaces: Sequence[Point], side: Side) -> None:
    _track(pen, spaces, TEAM_LINE[side], tint(TEAM_LINE[side], 0.75))
    for x, y in spaces:
        stadium.badge(pen, (x, y + 7.2), 2.1, side, tint(TEAM_LINE[side], 0.75))


def _slot(pen: Pen, at: Point, colour: Colour) -> None:
    pen.box(
        grown(around(at, cards.SIZE_MM), 2.5), pen.ink.wash(tint(colour, 0.08)), tint(colour, 0.7), 0.8, 4
    )


def _card_slot(pen: Pen, at: Point, side: Side) -> None:
    x, y = at
    _slot(pen, at, TEAM[side])
    stadium.badge(pen, (x, y - 15), 9, side, tint(TEAM_LINE[side], 0.4))
    pen.text((x, y + 5), YOUR_CARD, 3.6, tint(TEAM_LINE[side], 0.7))
    toward = 1 if side == "home" else -1
    symbols.arrow(pen, (x - 12 * toward, y + 21), (x + 14 * toward, y + 21), tint(TEAM[side], 0.4), 3.4)


def _bench(pen: Pen, side: Side) -> None:
    for at in BENCH_MM[side]:
        draw_place(pen, at, TEAM_LINE[side])
        symbols.glove(pen, at, 5.5, tint(TEAM_LINE[side], 0.35))
    inner = BENCH_MM[side][SIDES.index(other(side))]
    at = (inner[0] + (13 if side == "home" else -13), inner[1])
    pen.text(at, KEEPERS, 3.2, TEAM_LINE[side], align=SIDES.index(side))


def _toss(pen: Pen, at: Point, side: Side) -> None:
    draw_place(pen, at, TEAM_LINE[side])
    symbols.star(pen, (at[0], at[1] - 2), 5.5, tint(TEAM_LINE[side], 0.35))
    stadium.badge(pen, (at[0], at[1] + 7), 2.1, side, tint(TEAM_LINE[side], 0.75))
    beside = (at[0] + (-13 if side == "home" else 13), at[1])
    pen.text(beside, WE_START, 3.2, TEAM_LINE[side], align=SIDES.index(other(side)))


def draw_bonus(pen: Pen, at: Point, bonus: Bonus) -> None:
    pale = tint(PURPLE, 0.45)
    draw_place(pen, at, PURPLE)
    with pen.at(at):
        symbols.star(pen, (0, -7), 2.2, pale)
        if bonus == "super_shot":
            symbols.bolt(pen, (0, 2), 6, pale)
            return
        for x in (-4.2, 4.4):
            symbols.glove(pen, (x, 1.5), 4.6, pale)
        if bonus == "drop_keeper":
            for y in (-2, 5.5):
                pen.line([(1.4, y), (7.6, 3.5 - y)], tint(RED, 0.8), 1)


def _key(pen: Pen) -> None:
    x, y = KEY_MM
    for row, (kind, line) in enumerate((("dribble", dribble_line), ("pass", pass_line))):
        colour, name = cards.KINDS[kind]
        line(pen, (x - 21, y + 18 * row), (x - 1, y + 18 * row))
        pen.text((x + 5, y + 18 * row), name, 3.4, colour, fit=20, align=0)
    draw_place(pen, STAR_REST_MM, GREY)
    symbols.star(pen, STAR_REST_MM, 5.5, tint(GREY, 0.4))
    beside = (STAR_REST_MM[0] + 13, STAR_REST_MM[1])
    pen.text(beside, STAR_WAITS, 3.2, GREY, fit=25, align=0)
