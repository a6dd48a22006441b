"""The words of the kit, set beside their pictures: the rule sheet and the assembly instructions."""

from collections.abc import Sequence
from functools import partial

from referee.geometry import Box, Point
from referee.messages import Message
from web.kit import marks, players, stadium, symbols
from web.kit.design import LEAF_MM, Drawing, RuleSheet, SetUp, Step
from web.kit.palette import GRASS, GREEN, GREY, INK, ORANGE, TEAL, TEAM, WHITE, Colour, tint
from web.kit.pen import PLAIN, Pen, around, grown

PICTURE_UNITS = 30
GAP_MM = 2.5
BANNER: Box = (0, 0, LEAF_MM[0], 24)
BODY: Box = (0, 26.5, LEAF_MM[0], 259)
ABOVE_CAMERA: Box = (0, 26.5, LEAF_MM[0], 208)
SET_UP_PICTURE_MM = 104
CAMERA: Box = (0, 210.5, LEAF_MM[0], 259)
ASSEMBLY: Box = (100, 0, LEAF_MM[0], 128)

UNDER_THE_CAMERA = Message("kit_camera", "Playing under the camera")
SET_IT_UP = Message("kit_set_up", "Set the table")
MAKE_IT = Message("kit_make", "Make your game")
CUT = Message("kit_cut", "cut")
FOLD = Message("kit_fold", "fold")


def rule_leaves(sheet: RuleSheet, set_up: SetUp | None) -> list[Drawing]:
    """The advice for the camera shares a leaf with the set-up if there is one, and else with the rules."""
    if not set_up:
        return [partial(_leaf, sheet, partial(_rules, sheet.rules, ABOVE_CAMERA), True)]
    return [
        partial(_leaf, sheet, partial(_set_up, set_up), True),
        partial(_leaf, sheet, partial(_rules, sheet.rules, BODY), False),
    ]


def _leaf(sheet: RuleSheet, body: Drawing, with_camera: bool, pen: Pen) -> None:
    middle = LEAF_MM[0] / 2
    pen.box(BANNER, pen.ink.wash(GRASS), GRASS, radius=5)
    pen.text((middle, 9), sheet.title, 12, fit=120)
    pen.text((middle, 19), sheet.tagline, 3.7, INK, PLAIN, fit=130)
    for look, (side, x) in enumerate((("home", 14), ("away", LEAF_MM[0] - 14))):
        players.footballer(pen, (x, 12.5), 20, players.KICK, TEAM[side], look + 1, mirror=side == "away")
        symbols.football(pen, (x + (13 if side == "home" else -13), 15), 3)
    body(pen)
    if with_camera:
        tips = sheet.under_the_camera
        inside = _panel(pen, CAMERA, UNDER_THE_CAMERA, TEAL)
        for step, cell in zip(tips, _cells(inside, len(tips), 2), strict=True):
            _draw_step(pen, step, cell, TEAL, type_mm=2.9)


def _rules(rules: Sequence[Step], box: Box, pen: Pen) -> None:
    for number, (step, cell) in enumerate(zip(rules, _cells(box, len(rules), 2), strict=True), 1):
        pen.box(cell, WHITE, tint(GREEN, 0.45), 0.4, 3.5)
        _draw_step(pen, step, grown(cell, -2), GREEN, number)


def _set_up(set_up: SetUp, pen: Pen) -> None:
    left, top, right, bottom = _panel(pen, ABOVE_CAMERA, SET_IT_UP, GREEN)
    with pen.at(((left + right) / 2, top + SET_UP_PICTURE_MM / 2)):
        set_up.picture(pen)
    cells = _cells((left, top + SET_UP_PICTURE_MM + GAP_MM, right, bottom), len(set_up.steps), 2)
    for number, (step, cell) in enumerate(zip(set_up.steps, cells, strict=True), 1):
        _draw_step(pen, step, cell, GREEN, number)


def draw_number(pen: Pen, at: Point, number: int, size: float, colour: Colour = GREEN) -> None:
    pen.disc(at, 0.62 * size, colour)
    pen.text(at, str(number), 0.8 * size, WHITE, fit=0.9 * size)


def draw_assembly(pen: Pen, steps: Sequence[Step]) -> None:
    left, top, right, bottom = _panel(pen, ASSEMBLY, MAKE_IT, ORANGE)
    cells = _cells((left, top, right, bottom - 6), len(steps), 1)
    for number, (step, cell) in enumerate(zip(steps, cells, strict=True), 1):
        _draw_step(pen, step, cell, ORANGE, number, 3.1)
    with pen.at(((left + right) / 2, bottom - 2)):
        marks.scissors(pen, (-40, 0))
        marks.cut(pen, [(-36, 0), (-22, 0)])
        pen.text((-20, 0), CUT, 3.1, INK, PLAIN, align=0)
        marks.fold(pen, (6, 0), (20, 0))
        pen.text((22, 0), FOLD, 3.1, INK, PLAIN, align=0)


def _panel(pen: Pen, box: Box, heading: Message, colour: Colour) -> Box:
    """Returns the room under the heading."""
    left, top, right, bottom = box
    with pen.within(box, 3.5):
        pen.box((left, top, right, top + 7), colour)
    pen.box(box, edge=colour, width=0.5, radius=3.5)
    pen.text(((left + right) / 2, top + 3.5), heading, 4.2, WHITE, fit=right - left - 6)
    return left + 2, top + 9, right - 2, bottom - 2


def _cells(box: Box, count: int, columns: int) -> list[Box]:
    left, top, right, bottom = box
    across, down = (right - left + GAP_MM) / columns, (bottom - top + GAP_MM) / (count // columns)
    corners = [(left + across * (n % columns), top + down * (n // columns)) for n in range(count)]
    return [(x, y, x + across - GAP_MM, y + down - GAP_MM) for x, y in corners]


def _draw_step(
    pen: Pen,
    step: Step,
    cell: Box,
    colour: Colour,
    number: int = 0,
    type_mm: float = 3.6,
) -> None:
    left, top, right, bottom = cell
    side = min(bottom - top, 0.35 * (right - left))
    with pen.at((left + side / 2, (top + bottom) / 2), side / PICTURE_UNITS):
        step.picture(pen)
    x = left + side + GAP_MM
    size = 1.2 * type_mm
    indent = 1.5 * size if number else 0
    if number:
        draw_number(pen, (x + 0.6 * size, top + 0.6 * size), number, size, colour)
    pen.text((x + indent, top + 0.6 * size), step.heading, size, colour, align=0, fit=right - x - indent)
    pen.paragraph((x, top + 1.35 * size, right, bottom), step.words, type_mm)


def _printing(pen: Pen) -> None:
    pen.box((-10, -14, 10, 14), WHITE, GREY)
    pen.text((0, -4), "100%", 6.4, ORANGE)
    pen.line([(-7, 6), (7, 6)], INK, 0.4)
    for x in range(-7, 8, 2):
        pen.line([(x, 6), (x, 8.5)], INK, 0.4)


def _joining(pen: Pen) -> None:
    for x in (-8, 8):
        pen.box(around((x, -2), (13, 19)), WHITE, GREY)
        with pen.within(around((x, -2), (13, 19))), pen.at((x * 3 / 16, -2), 0.12):
            stadium.grass(pen, (-92, -62, 92, 62), 24)
    marks.scissors(pen, (1.5, -13), 5, 90)
    symbols.arrow(pen, (11, 11.5), (-2, 11.5), ORANGE, 1.5)


PRINT = Step(
    _printing,
    Message("kit_print", "Print the pages"),
    Message(
        "kit_print_how",
        "Print on one side, at 100% (actual size). Thick matt paper is best. "
        "The ruler at the foot of each page should be 10 cm long.",
    ),
)
JOIN = Step(
    _joining,
    Message("kit_join", "Join the board"),
    Message(
        "kit_join_how",
        "Cut page 2 where the scissors are. Lay each cut edge over a grey flap, so that the triangles meet. "
        "Glue it flat, or tape it from behind: tape on top shines.",
    ),
)
