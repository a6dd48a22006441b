"""Billon's fold-up dice and its pucks."""

from collections.abc import Sequence

from web.kit import marks, palette, symbols
from web.kit.design import Cuttings, Placed
from web.kit.palette import GREY, INK, Colour, tint
from web.kit.pen import Pen

DIE_MM = 20.0
PUCK_RADIUS_MM = 11.0
PUCK_COLOURS = (palette.RED, palette.BLUE, palette.ORANGE)
NET = ((0, 0), (-1, 1), (0, 1), (1, 1), (0, 2), (0, 3))
"""The cube unfolded into a cross, in faces from the top one."""
TABS = {(-1, 1): (0, 180, 270), (1, 1): (0, 90, 180), (0, 0): (0,)}
"""For each of the cube's seven open edges, the face that carries its tab and which way the tab points."""
TAB = [(-10, -10), (-5.5, -16), (5.5, -16), (10, -10)]
DICE_MM = ((48, 36), (48, 160))
"""One to play with, and one to spare."""
PUCKS_MM = [(118 + 30 * column, 170 + 34 * row) for row in range(2) for column in range(3)]


def draw_puck(pen: Pen, colour: Colour) -> None:
    pen.disc((0, 0), PUCK_RADIUS_MM, INK)
    pen.disc((0, 0), PUCK_RADIUS_MM - 1.2, colour)
    # Without colour, a large white ball on a dark disc passes for a face of the die.
    symbols.football(pen, (0, 0), 3 if pen.ink.is_grey else 7)


def cuttings(die: Sequence[str]) -> Cuttings:
    faces = [
        Placed(f"die:{colour}", 0, (x + DIE_MM * column, y + DIE_MM * row))
        for x, y in DICE_MM
        for colour, (column, row) in zip(die, NET, strict=True)
    ]
    pucks = [Placed("puck", n % len(PUCK_COLOURS), at) for n, at in enumerate(PUCKS_MM)]
    return Cuttings([*faces, *pucks], _guides)


def _guides(pen: Pen) -> None:
    for at in DICE_MM:
        with pen.at(at):
            draw_net(pen)
            marks.scissors(pen, (-17, -8))
    marks.scissors(pen, (PUCKS_MM[0][0] - 8, PUCKS_MM[0][1] - 14))


def draw_net(pen: Pen) -> None:
    """The cross's outline, tabs and folds, about its top face."""
    for column, row in NET:
        for turn, (dx, dy) in zip((0, 90, 180, 270), ((0, -1), (1, 0), (0, 1), (-1, 0)), strict=True):
            has_tab = turn in TABS.get((column, row), ())
            with pen.at((DIE_MM * column, DIE_MM * row), turn=turn):
                if has_tab:
                    pen.shape(TAB, tint(GREY, 0.2))
                    marks.cut(pen, TAB)
                if not has_tab and (column + dx, row + dy) not in NET:
                    marks.cut(pen, [TAB[0], TAB[-1]])
                elif has_tab or turn < 180:
                    marks.fold(pen, TAB[0], TAB[-1])
