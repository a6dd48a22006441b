"""A game's kit as one PDF: the board, the pieces, and the rule sheet last."""

from dataclasses import dataclass
from functools import partial
from itertools import groupby, pairwise

from referee.geometry import Box, Point
from referee.inputs import InputError
from referee.messages import Message, Translate
from web.kit import marks, sheets
from web.kit.design import LEAF_MM, Cuttings, Design, Drawing
from web.kit.designs import DESIGNS, design_of
from web.kit.palette import DEFAULT_INK, GREY, INK, INKS, tint
from web.kit.pen import PLAIN, Pen, around, grown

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

    @property
    def top_mm(self) -> float:
        """Above a leaf or the board, leaving room for the ruler below."""
        return (self.size_mm[1] - LEAF_MM[1]) / 2 - 1.2

    def place(self, leaf: int, first_page: int) -> tuple[int, Point]:
        """The page that a leaf is on, and its top left corner there."""
        page, column = divmod(leaf, self.leaves)
        width = self.size_mm[0] / self.leaves
        return first_page + page, (width * column + (width - LEAF_MM[0]) / 2, self.top_mm)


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


def kit_pdf(game: str, paper: str = "a4", translate: Translate = str, ink: str = DEFAULT_INK) -> bytes:
    """Raises InputError for a game, a paper or an ink that there is none of."""
    design, sheet = _choose(game, paper, ink)
    parts = _board_sheets(design, sheet)
    leaves: list[Drawing] = [partial(_cuttings, design, cuttings) for cuttings in design.cuttings()]
    leaves += sheets.rule_leaves(design.rule_sheet, design.set_up())
    steps = [sheets.PRINT, *[sheets.JOIN] * (len(parts) > 1), *design.assembly]
    placed: list[tuple[tuple[int, Point], Drawing]] = [
        *(((part.page, part.box_mm[:2]), partial(_board_part, design, part)) for part in parts),
        (sheet.place(0, len(parts)), partial(sheets.draw_assembly, steps=steps)),
        *((sheet.place(leaf, len(parts)), draw) for leaf, draw in enumerate(leaves)),
    ]
    title = design.rule_sheet.title.say(translate)
    pen = Pen(sheet.size_mm, title, INKS[ink.lower()], translate)
    pages = placed[-1][0][0] + 1
    for page, on_page in groupby(placed, lambda entry: entry[0][0]):
        with pen.page():
            for (_, corner), draw in on_page:
                with pen.at(corner):
                    draw(pen)
            _foot(pen, sheet, page, f"{title} · {pen.say(OUR_OWN)} · {page + 1}/{pages}")
    return pen.finish()


def rules_pdf(game: str, paper: str = "a4", translate: Translate = str, ink: str = DEFAULT_INK) -> bytes:
    """The kit's page of rules alone, to hand round a class."""
    design, sheet = _choose(game, paper, ink)
    pen = Pen(sheet.size_mm, design.rule_sheet.title.say(translate), INKS[ink.lower()], translate)
    with pen.page():
        for leaf in range(sheet.leaves):
            with pen.at(sheet.place(leaf, 0)[1]):
                sheets.rule_leaves(design.rule_sheet, design.set_up())[-1](pen)
    return pen.finish()


def cut_outs(game: str, paper: str = "a4") -> list[CutOut]:
    design, sheet = _choose(game, paper)
    found = []
    for leaf, cuttings in enumerate(design.cuttings()):
        page, (left, top) = sheet.place(leaf, len(_board_sheets(design, sheet)))
        for placed in cuttings.pieces:
            size, is_round = design.outline(placed.kind)
            box = around((left + placed.at_mm[0], top + placed.at_mm[1]), size)
            found.append(CutOut(placed.kind, placed.face, page, box, is_round))
    return found


def board_sheets(game: str, paper: str = "a4") -> list[BoardSheet]:
    return _board_sheets(*_choose(game, paper))


def _board_sheets(design: Design, paper: Paper) -> list[BoardSheet]:
    """A part lies against the side of its page that has a seam, so that the join is clear of the foot."""
    width, height = design.board.size_mm
    seams = design.seams_mm if paper.leaves == 1 else ()
    margin = (paper.size_mm[0] - LEAF_MM[0] + FLAP_MM) / 2
    parts = []
    for page, (start, end) in enumerate(pairwise([0, *seams, width])):
        spare = paper.size_mm[0] - (end - start)
        left = spare / 2 if (start in seams) == (end in seams) else margin if start else spare - margin
        box = (left, paper.top_mm, left + end - start, paper.top_mm + height)
        parts.append(BoardSheet(page, box, (start, 0, end, height)))
    return parts


def _choose(game: str, paper: str, ink: str = DEFAULT_INK) -> tuple[Design, Paper]:
    asked = (("game", game, list(DESIGNS)), ("paper", paper, list(PAPERS)), ("ink", ink, list(INKS)))
    for key, name, choices in asked:
        if name.lower() not in choices:
            values = {"choices": ", ".join(choices)}
            raise InputError(Message("not_a_choice", "must be one of: %(choices)s", values), key)
    return design_of(game.lower(), ink.lower()), PAPERS[paper.lower()]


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


def _board_part(design: Design, part: BoardSheet, pen: Pen) -> None:
    """Page 2 is cut along its seams and lies on top. The pages beside it have flaps."""
    start, _, end, height = part.board_box_mm
    is_on_top = part.page == 1
    with pen.at((-start, 0)):
        with pen.within(grown(part.board_box_mm, 0 if is_on_top else BLEED_MM)):
            design.draw_board(pen)
        for seam, outward in ((start, -1), (end, 1)):
            if seam in design.seams_mm:
                with pen.at((seam, 0)):
                    (_cutting_line if is_on_top else _flap)(pen, outward, height)
                _join_marks(pen, seam, -outward)


def _flap(pen: Pen, outward: int, height: float) -> None:
    left, right = sorted((outward * BLEED_MM, outward * FLAP_MM))
    pen.box((left, 0, right, height), tint(GREY, 0.25))
    for share in (0.2, 0.5, 0.8):
        with pen.at(((left + right) / 2, share * height), turn=90):
            pen.text((0, 0), GLUE_HERE, 2.2, INK, PLAIN)


def _cutting_line(pen: Pen, outward: int, height: float) -> None:
    marks.cut(pen, [(0.1 * outward, -2), (0.1 * outward, height + 2)])
    for share in (0.05, 0.5, 0.95):
        marks.scissors(pen, (2.2 * outward, share * height), turn=90)


def _join_marks(pen: Pen, seam: float, toward: int) -> None:
    """Half a triangle above and below the board."""
    for tip, base in ((0, -2), (LEAF_MM[1], LEAF_MM[1] + 2)):
        pen.shape([(seam, tip), (seam, base), (seam + 3 * toward, base)], INK)


def _foot(pen: Pen, paper: Paper, page: int, words: str) -> None:
    width, height = paper.size_mm
    top = paper.top_mm + LEAF_MM[1] + 1
    left = width - LEAF_MM[0] - 4
    marks.ruler(pen, (left + 6, top))
    pen.text((left + 183, top + 2), words, 2.3, GREY, PLAIN, align=1, fit=68)
    if page and paper.leaves > 1:
        marks.cut(pen, [(width / 2, 14), (width / 2, height - 8)])
        marks.scissors(pen, (width / 2, 11), turn=90)
