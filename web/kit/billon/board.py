"""Billon's pitch, holes and the key to its die."""

from referee.billon.layout import GOAL_COLOUR, BillonLayout, Hole
from referee.geometry import SIDES, Point, Side
from referee.messages import Message
from web.kit import palette, players, stadium, symbols
from web.kit.palette import INK, PITCH_LINE, TEAM, WHITE, legible_on, tint
from web.kit.pen import Pen, around

COLOURS = {
    "red": (palette.RED, symbols.heart),
    "blue": (palette.BLUE, symbols.square),
    "yellow": (palette.YELLOW, symbols.star),
    "purple": (palette.PURPLE, symbols.triangle),
    "black": (INK, symbols.cross),
    "green": (palette.GREEN, symbols.ring),
}
NAMES = {
    "red": Message("kit_red", "RED"),
    "blue": Message("kit_blue", "BLUE"),
    "yellow": Message("kit_yellow", "YELLOW"),
    "purple": Message("kit_purple", "PURPLE"),
    "black": Message("kit_black", "BLACK"),
    "green": Message("kit_green", "GREEN"),
}
DARK_ON_LIGHT = ("red", "yellow", "black")
"""In black and white, half the die's faces are negatives, which the camera tells apart more surely."""
GREY_SYMBOL_SHARES = {"blue": 0.45, "purple": 0.33}
"""Of a face's side. The square and the triangle are both white on black, so they differ in size too."""
TITLE = Message("kit_billon", "Billon")
RIM_MM = 3.0
TITLE_MM = (66, 230)
LEGEND_MM = (289, 230)


def draw_board(pen: Pen, layout: BillonLayout) -> None:
    stadium.grass(pen, layout.pitch_mm, 20)
    _spot(pen, layout.centre_mm)
    for side in SIDES:
        _end(pen, layout, side)
    for hole in layout.holes:
        draw_hole(pen, hole)
    _banner(pen)
    draw_legend(pen, LEGEND_MM, layout.pips or ())


def draw_hole(pen: Pen, hole: Hole) -> None:
    """The rim's outer edge is the hole's edge. The floor is pale, so that any puck shows on it."""
    colour, symbol = COLOURS[hole.colour]
    floor = {"black": palette.SAND, "yellow": tint(colour, 0.36)}.get(hole.colour, tint(colour))
    radius = hole.diameter_mm / 2
    pen.disc(hole.at_mm, radius, palette.shade(colour, 0.7))
    pen.disc(hole.at_mm, radius - 0.5, colour)
    pen.disc(hole.at_mm, radius - RIM_MM, pen.ink.wash(floor))
    if hole.colour == GOAL_COLOUR:
        floor_mm = radius - RIM_MM
        stadium.mesh(pen, around(hole.at_mm, (2 * floor_mm, 2 * floor_mm)), tint(colour, 0.5), floor_mm)
    symbol(pen, hole.at_mm, 0.3 * radius, _symbol_colour(pen, hole.colour))


def _symbol_colour(pen: Pen, colour_name: str) -> palette.Colour:
    colour = COLOURS[colour_name][0]
    return palette.shade(colour, 0.5 if pen.ink.is_grey else 0.85) if colour_name == "yellow" else colour


def draw_face(pen: Pen, at: Point, side_mm: float, colour_name: str) -> None:
    """One face of the die."""
    colour, symbol = COLOURS[colour_name]
    face = around(at, (0.92 * side_mm, 0.92 * side_mm))
    pen.box(around(at, (side_mm, side_mm)), WHITE)
    if pen.ink.is_grey:
        colour = WHITE if colour_name in DARK_ON_LIGHT else INK
        pen.box(face, colour, INK, 0.05 * side_mm, 0.1 * side_mm)
    else:
        pen.box(face, colour, radius=0.1 * side_mm)
    symbol(
        pen,
        at,
        (GREY_SYMBOL_SHARES.get(colour_name, 0.36) if pen.ink.is_grey else 0.32) * side_mm,
        legible_on(colour),
    )


def draw_legend(pen: Pen, at: Point, pips: tuple[str, ...]) -> None:
    """Each colour's number on an ordinary die, its shape and its name."""
    for number, colour_name in enumerate(pips, 1):
        x = at[0] + 21 * (number - 3.5)
        colour, symbol = COLOURS[colour_name]
        pen.box(around((x, at[1]), (16, 36)), pen.ink.wash(tint(colour, 0.16)), colour, 0.5, 5)
        symbols.pip_die(pen, (x, at[1] - 10), 3.8, number)
        symbol(pen, (x, at[1] + 2), 4.2, _symbol_colour(pen, colour_name))
        pen.text((x, at[1] + 11.5), NAMES[colour_name], 3, palette.shade(colour), fit=13)


def _end(pen: Pen, layout: BillonLayout, side: Side) -> None:
    end = layout.ends[side]
    goal_line = layout.pitch_mm[0 if side == "home" else 2]
    depth = abs(end.penalty_mm[0] - goal_line) + 9
    with pen.at((goal_line, end.goal_mm[1]), mirror=side == "away"):
        pen.line([(0, -35), (depth, -35), (depth, 35), (0, 35)], PITCH_LINE, stadium.LINE_MM)
        for look, (y, posture) in enumerate(((-52, players.CHEER), (50, players.RUN))):
            players.footballer(pen, (-16, y), 27, posture, TEAM[side], (look + SIDES.index(side)) % 3)
        stadium.badge(pen, (-16, 0), 7, side, tint(palette.TEAM_LINE[side], 0.6))
    draw_hole(pen, end.goal)
    _spot(pen, end.six_metre_mm)
    pen.text((end.six_metre_mm[0], end.six_metre_mm[1] + 6), "6 m", 3.4, PITCH_LINE)
    symbols.football(pen, end.penalty_mm, 3, PITCH_LINE)


def _spot(pen: Pen, at: Point) -> None:
    pen.disc(at, 2.2, WHITE, PITCH_LINE, stadium.LINE_MM)


def _banner(pen: Pen) -> None:
    x, y = TITLE_MM
    pen.text((x, y), TITLE, 9, tint(palette.GREEN, 0.6), fit=60)
    players.footballer(pen, (x + 52, y), 24, players.KICK, TEAM["home"], 1)
    players.footballer(pen, (x + 82, y), 24, players.RUN, TEAM["away"], 0, mirror=True)
