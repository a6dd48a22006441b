"""Card Striker's pitch: its squares, lines and goals."""

from math import dist

from referee.geometry import SIDES, Point, Side
from referee.messages import Message
from referee.striker.layout import Goal, Role, Square, StrikerLayout, Zone
from web.kit import palette, stadium, symbols
from web.kit.palette import PITCH_LINE, TEAM, TEAM_LINE, WHITE, Colour, shade, tint
from web.kit.pen import Pen, around
from web.kit.striker.cards import KINDS, SUPER, ZONES

PITCH_MM = (84, 59, 308, 201)
PLACE_RADIUS_MM = 11.2
"""A chip's place is only just wider than the chip."""
DOT_SPACING_MM = 4.4
ROLES = {
    "centre": Message("kit_role_centre", "KICK-OFF"),
    "shoot": Message("kit_role_shoot", "SHOOT!"),
    "long_shot": Message("kit_role_long", "LONG"),
    "super_point": SUPER,
}


def draw_pitch(pen: Pen, layout: StrikerLayout) -> None:
    stadium.grass(pen, PITCH_MM, 37)
    for side in SIDES:
        with pen.at(
            (PITCH_MM[0 if side == "home" else 2], layout.goals_mm[side].centre[1]), mirror=side == "away"
        ):
            pen.line([(0, -62), (66, -62), (66, 62), (0, 62)], PITCH_LINE, stadium.LINE_MM)
        _goal(pen, layout.goals_mm[side], side)
    for first, second in layout.dribble_lines:
        dribble_line(pen, layout.square(first).at_mm, layout.square(second).at_mm)
    for first, second in layout.pass_lines:
        pass_line(pen, layout.square(first).at_mm, layout.square(second).at_mm)
    for square in layout.squares:
        draw_square(pen, square, layout.square_diameter_mm / 2)


def dribble_line(pen: Pen, start: Point, end: Point) -> None:
    pen.line([start, end], WHITE, 4.6)
    pen.line([start, end], KINDS["dribble"][0], 3.2)


def pass_line(pen: Pen, start: Point, end: Point) -> None:
    length = dist(start, end)
    for colour, width in ((WHITE, 3.6), (KINDS["pass"][0], 2.6)):
        with pen.dashed(0.01, length / round(length / DOT_SPACING_MM) - 0.011):
            pen.line([start, end], colour, width)


def draw_square(pen: Pen, square: Square, radius: float) -> None:
    """What a square does is shown in the colour, and with the badge, of the side that it does it for."""
    roles = [(side, role) for side in SIDES if (role := square.role(side))]
    roles.sort(key=lambda entry: entry[1] != "centre")
    with pen.at(square.at_mm, radius / 13):
        pen.disc((0, 0), 12.4, WHITE)
        for n, (side, role) in enumerate(roles):
            with pen.within((-13, -13 + 13 * n, 13, 13)):
                pen.disc((0, 0), 12.4, pen.ink.wash(tint(TEAM[side], 0.16)), _team_colour(side), 1.2)
            words = shade(TEAM_LINE[side], 0.8)
            if len(roles) == 1:
                _role_symbol(pen, (0, -5), 5, role, side)
                pen.text((0, 2.8), ROLES[role], 3, words, fit=19)
                stadium.badge(pen, (0, 8), 2.6, side)
            else:
                y = 14.8 * n - 7.4
                stadium.badge(pen, (-4.4 * n, y), 2.6, side)
                _role_symbol(pen, (2.4, y), 2.2, role, side)
                pen.text((0, 4.4 * n - 2.2), ROLES[role], 2.8, words, fit=20)


def _team_colour(side: Side) -> Colour:
    return palette.mix(TEAM[side], TEAM_LINE[side], 0.6)


def _role_symbol(pen: Pen, at: Point, radius: float, role: Role, side: Side) -> None:
    """A kick-off square has only its side's badge."""
    colour = _team_colour(side)
    if role == "super_point":
        symbols.star(pen, at, radius, colour)
    elif role == "shoot":
        pen.disc(at, 0.85 * radius, WHITE, colour, 0.22 * radius)
        pen.disc(at, 0.4 * radius, colour)
    elif role == "long_shot":
        with pen.at(at, radius, mirror=side == "away"):
            symbols.arrow(pen, (-1.6, 0), (1.8, 0), colour, 0.5)


def _goal(pen: Pen, goal: Goal, side: Side) -> None:
    mesh = tint(TEAM[side], 0.45)
    stadium.net(pen, around(goal.centre, (25.5, 77.5)), mesh, TEAM[side])
    for zone, at in goal.zones(long=False).items():
        draw_zone(pen, at, zone)
    for zone, at in goal.zones(long=True).items():
        with pen.dashed(2, 2):
            pen.box(around(at, (25.5, 26.5)), edge=TEAM[side], width=1, radius=2)
        draw_zone(pen, at, zone)
        pen.text((at[0], at[1] - 7.6), ROLES["long_shot"], 2.6, tint(ZONES[zone][0], 0.85), fit=12)


def draw_zone(pen: Pen, at: Point, zone: Zone) -> None:
    colour, symbol, name = ZONES[zone]
    draw_place(pen, at, colour)
    symbol(pen, (at[0], at[1] - 2), 3.4, tint(colour, 0.6))
    pen.text((at[0], at[1] + 5.4), name, 2.8, tint(colour, 0.85), fit=14)


def draw_place(pen: Pen, at: Point, colour: Colour) -> None:
    """Pale, so that the camera never takes it for the chip that goes on it."""
    pen.disc(at, PLACE_RADIUS_MM - 0.3, pen.ink.wash(tint(colour, 0.07)), tint(colour, 0.6), 0.6)
