"""Billon's pitch, holes and die tray."""

from referee.billon.layout import GOAL_COLOUR, BillonLayout, Hole
from referee.geometry import SIDES, Box, Point, Side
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
RIM_MM = 3.0
TRAY = tint(palette.TEAL, 0.24)
"""Plain, and dark enough for a white die to show on it."""
BANNER_MM = (296, 216)
LEGEND_MM = (295, 243)


def draw_board(pen: Pen, layout: BillonLayout) -> None:
    stadium.grass(pen, layout.pitch_mm, 20)
    _spot(pen, layout.centre_mm)
    for side in SIDES:
        _end(pen, layout, side)
    for hole in layout.holes:
        draw_hole(pen, hole)
    if layout.die_tray_mm:
        _tray(pen, layout.die_tray_mm)
    _banner(pen)
    draw_legend(pen, LEGEND_MM, layout.pips or ())


def draw_hole(pen: Pen, hole: Hole) -> None:
    """The rim's outer edge is the hole's edge. The floor is pale, so that any puck shows on it."""
    colour, symbol = COLOURS[hole.colour]
    floor = {"black": palette.SAND, "yellow": tint(colour, 0.36)}.get(hole.colour, tint(colour))
    radius = hole.diameter_mm / 2
    pen.disc(hole.at_mm, radius, palette.shade(colour, 0.7))
    pen.disc(hole.at_mm, radius - 0.5, colour)
    pen.disc(hole.at_mm, radius - RIM_MM, floor)
    symbol(pen, hole.at_mm, 0.3 * radius, palette.shade(colour, 0.85) if hole.colour == "yellow" else colour)


def draw_face(pen: Pen, at: Point, side_mm: float, colour_name: str) -> None:
    """One face of the die."""
    colour, symbol = COLOURS[colour_name]
    pen.box(around(at, (side_mm, side_mm)), WHITE)
    pen.box(around(at, (0.92 * side_mm, 0.92 * side_mm)), colour, radius=0.1 * side_mm)
    symbol(pen, at, 0.32 * side_mm, legible_on(colour))


def draw_legend(pen: Pen, at: Point, pips: tuple[str, ...]) -> None:
    """Which colour each number of an ordinary die stands for."""
    for number, colour_name in enumerate(pips, 1):
        x = at[0] + 21 * (number - 3.5)
        colour, symbol = COLOURS[colour_name]
        pen.box(around((x, at[1]), (16, 26)), tint(colour, 0.16), colour, 0.5, 8)
        symbols.pip_die(pen, (x, at[1] - 5.2), 3.8, number)
        symbol(pen, (x, at[1] + 5.6), 4.2, colour)


def _end(pen: Pen, layout: BillonLayout, side: Side) -> None:
    end = layout.ends[side]
    goal_line = layout.pitch_mm[0 if side == "home" else 2]
    depth = abs(end.penalty_mm[0] - goal_line) + 9
    with pen.at((goal_line, end.goal_mm[1]), mirror=side == "away"):
        pen.line([(0, -35), (depth, -35), (depth, 35), (0, 35)], PITCH_LINE, stadium.LINE_MM)
        stadium.net(pen, (-20, -30, -1.2, 30), tint(TEAM[side], 0.6), TEAM[side], 1.8)
        for look, (y, pose) in enumerate(((-52, players.CHEER), (50, players.RUN))):
            players.footballer(pen, (-16, y), 27, pose, TEAM[side], (look + SIDES.index(side)) % 3)
    draw_hole(pen, end.goal)
    pen.disc(end.goal_mm, end.goal_diameter_mm / 2 - RIM_MM, tint(COLOURS[GOAL_COLOUR][0], 0.34))
    symbols.ring(pen, end.goal_mm, 6, palette.GREEN)
    for dy, words in ((-11, "GOAL"), (10.5, "ゴール"), (15, "BUT")):
        pen.text((end.goal_mm[0], end.goal_mm[1] + dy), words, 5 if dy < 0 else 3.4, palette.GREEN)
    for at, words in ((end.six_metre_mm, "6 m"), (end.penalty_mm, "PK")):
        _spot(pen, at)
        pen.text((at[0], at[1] + 6), words, 3.4, PITCH_LINE)


def _spot(pen: Pen, at: Point) -> None:
    pen.disc(at, 2.2, WHITE, PITCH_LINE, stadium.LINE_MM)


def _tray(pen: Pen, tray: Box) -> None:
    pen.box(tray, TRAY, palette.TEAL, 1.2, 6)
    names = ("Roll the die here", "サイコロは ここで ふろう", "Lance le dé ici")
    stadium.caption(pen, ((tray[0] + tray[2]) / 2, tray[3] - 4), names, 3.2, palette.TEAL)


def _banner(pen: Pen) -> None:
    with pen.at(BANNER_MM):
        pen.text((-6, -3), "BILL", 17, INK, align=0.78)
        symbols.football(pen, (10.5, -3), 6.8)
        pen.text((18.2, -3), "N", 17, INK, align=0)
        stadium.caption(
            pen, (-3, 7), ("Flick football", "おはじきサッカー", "Foot à pichenettes"), 3.2, palette.GREEN
        )
        players.footballer(pen, (-55, 0), 24, players.KICK, TEAM["home"], 1)
        players.footballer(pen, (52, 0), 24, players.RUN, TEAM["away"], 0, mirror=True)
