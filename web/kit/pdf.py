"""A game's kit as one PDF: the board, the pieces, and the rule sheet last."""

from dataclasses import dataclass
from functools import partial
from itertools import groupby

from referee.geometry import Box, Point
from referee.inputs import InputError
from referee.messages import Message, Translate
from web.kit import marks, sheets
from web.kit.design import LEAF_MM, Cuttings, Design, Drawing
from web.kit.designs import DESIGNS, design_of
from web.kit.palette import GREY, INK, tint
from web.kit.pen import PLAIN, Pen, around, grown

BOARD_LEAVES = 2
FLAP_MM = 4.0
"""The printed part of the flap. The sheet's blank margin goes under its neighbour too."""
BLEED_MM = 1.2
"""Ink runs this far past an edge, so that a loose join shows no white, and a crooked fold leaves no
white sliver to know a card's back by."""

GLUE_HERE = Message("kit_flap", "Flap: page 2 goes on top")
OUR_OWN = Message("kit_our_own", "Touchline’s own design, not a shop’s board")


@dataclass(frozen=True)
class Paper:
    size_mm: Point
    leaves: int

    def place(self, leaf: int) -> tuple[int, Point]:
        """The page that a leaf is on, and its top left corner there."""
        page, column = divmod(leaf, self.leaves)
        width = self.size_mm[0] / self.leaves
        left = width * column + (width - LEAF_MM[0]) / 2
        if leaf < BOARD_LEAVES and self.leaves == 1:
            left += FLAP_MM / 2 if leaf else -FLAP_MM / 2
        elif leaf < BOARD_LEAVES:
            left = width + (column - 1) * LEAF_MM[0]
        return page, (left, (self.size_mm[1] - LEAF_MM[1]) / 2 - 1.2)


PAPERS = {"a4": Paper((210, 297), 1), "a3": Paper((420, 297), 2), "letter": Paper((215.9, 279.4), 1)}


@dataclass(frozen=True)
class CutOut:
    """Where one face of a piece is printed, upright. Pages count from 0, and faces as samples do."""

    kind: str
    face: int
    page: int
    box_mm: Box
    round: bool


@dataclass(frozen=True)
class BoardSheet:
    """The part `board_box_mm` of the board is printed upright at `box_mm` on the page."""

    page: int
    box_mm: Box
    board_box_mm: Box


def kit_pdf(game: str, paper: str = "a4", translate: Translate = str) -> bytes:
    """Raises InputError for a game or a paper that there is none of."""
    design, sheet = _choose(game, paper)
    steps = [sheets.PRINT, *[sheets.JOIN] * (sheet.leaves == 1), *design.assembly]
    cuttings = design.cuttings()
    drawings: list[tuple[int, Drawing]] = [
        *((leaf, partial(_cuttings, design, pieces)) for leaf, pieces in enumerate(cuttings, BOARD_LEAVES)),
        (BOARD_LEAVES, partial(sheets.draw_assembly, steps=steps, translate=translate)),
        (
            BOARD_LEAVES + len(cuttings),
            partial(sheets.draw_rules, sheet=design.rule_sheet, translate=translate),
        ),
    ]
    if sheet.leaves == 1:
        drawings += [(0, partial(_left_half, design, translate)), (1, partial(_right_half, design))]
    else:
        drawings.append((0, design.draw_board))
    title = design.rule_sheet.title.say(translate)
    pen = Pen(sheet.size_mm, title)
    placed = sorted(((sheet.place(leaf), draw) for leaf, draw in drawings), key=lambda entry: entry[0])
    pages = placed[-1][0][0] + 1
    for page, on_page in groupby(placed, lambda entry: entry[0][0]):
        with pen.page():
            for (_, corner), draw in on_page:
                with pen.at(corner):
                    draw(pen)
            _foot(pen, sheet, page, f"{title} · {OUR_OWN.say(translate)} · {page + 1}/{pages}")
    return pen.finish()


def cut_outs(game: str, paper: str = "a4") -> list[CutOut]:
    design, sheet = _choose(game, paper)
    found = []
    for leaf, cuttings in enumerate(design.cuttings(), BOARD_LEAVES):
        page, (left, top) = sheet.place(leaf)
        for placed in cuttings.pieces:
            size, is_round = design.outline(placed.kind)
            box = around((left + placed.at_mm[0], top + placed.at_mm[1]), size)
            found.append(CutOut(placed.kind, placed.face, page, box, is_round))
    return found


def board_sheets(game: str, paper: str = "a4") -> list[BoardSheet]:
    design, sheet = _choose(game, paper)
    width, height = LEAF_MM[0] * sheet.leaves, design.board.size_mm[1]
    places = [sheet.place(leaf) for leaf in range(0, BOARD_LEAVES, sheet.leaves)]
    return [
        BoardSheet(page, (x, y, x + width, y + height), (page * width, 0, (page + 1) * width, height))
        for page, (x, y) in places
    ]


def _choose(game: str, paper: str) -> tuple[Design, Paper]:
    for key, name, choices in (("game", game, list(DESIGNS)), ("paper", paper, list(PAPERS))):
        if name.lower() not in choices:
            values = {"choices": ", ".join(choices)}
            raise InputError(Message("not_a_choice", "must be one of: %(choices)s", values), key)
    return design_of(game.lower()), PAPERS[paper.lower()]


def _cuttings(design: Design, cuttings: Cuttings, pen: Pen) -> None:
    for placed in cuttings.pieces:
        if placed.bleed:
            size, is_round = design.outline(placed.kind)
            box = grown(around(placed.at_mm, size), BLEED_MM)
            pen.box(box, placed.bleed, radius=is_round * (size[0] / 2 + BLEED_MM))
    faces = design.faces()
    for placed in cuttings.pieces:
        with pen.at(placed.at_mm):
            faces[placed.kind][placed.face](pen)
    cuttings.guides(pen)


def _left_half(design: Design, translate: Translate, pen: Pen) -> None:
    seam, height = LEAF_MM
    with pen.within((0, 0, seam + BLEED_MM, height)):
        design.draw_board(pen)
    pen.box((seam + BLEED_MM, 0, seam + FLAP_MM, height), tint(GREY, 0.25))
    for share in (0.2, 0.5, 0.8):
        with pen.at((seam + (BLEED_MM + FLAP_MM) / 2, share * height), turn=90):
            pen.text((0, 0), GLUE_HERE.say(translate), 2.2, INK, PLAIN)
    _join_marks(pen, seam, -1)


def _right_half(design: Design, pen: Pen) -> None:
    seam, height = LEAF_MM
    with pen.within((0, 0, seam, height)), pen.at((-seam, 0)):
        design.draw_board(pen)
    marks.cut(pen, [(-0.1, -2), (-0.1, height + 2)])
    for share in (0.05, 0.5, 0.95):
        marks.scissors(pen, (-2.2, share * height), turn=90)
    _join_marks(pen, 0, 1)


def _join_marks(pen: Pen, seam: float, toward: int) -> None:
    """Half a triangle above and below the board."""
    for tip, base in ((0, -2), (LEAF_MM[1], LEAF_MM[1] + 2)):
        pen.shape([(seam, tip), (seam, base), (seam + 3 * toward, base)], INK)


def _foot(pen: Pen, paper: Paper, page: int, words: str) -> None:
    width, height = paper.size_mm
    top = paper.place(0)[1][1] + LEAF_MM[1] + 1
    left = width - LEAF_MM[0] - 4
    marks.ruler(pen, (left + 6, top))
    pen.text((left + 183, top + 2), words, 2.3, GREY, PLAIN, align=1, fit=68)
    if page and paper.leaves > 1:
        marks.cut(pen, [(width / 2, 14), (width / 2, height - 8)])
        marks.scissors(pen, (width / 2, 11), turn=90)
