"""Cards and chips as fold-over strips: folded, glued and then cut, they need no two-sided printer."""

from functools import partial

from referee.geometry import SIDES, Box
from referee.striker.layout import StrikerLayout
from web.kit import marks
from web.kit.design import LEAF_MM, Cuttings, Placed
from web.kit.palette import INK
from web.kit.pen import Pen
from web.kit.striker import cards

Face = tuple[str, int]

FOLDS_MM = (48.0, 148.0)
"""The middle of the left and the right strip."""
HALF_STRIP_MM = 48.0
GUTTER_MM = 2.4
"""The fold itself is trimmed away, or a card's colour would show along that edge of its back."""
CARDS_A_STRIP = 4
CARD_ROWS_MM = [36 + (cards.SIZE_MM[1] + 0.8) * row for row in range(CARDS_A_STRIP)]
CHIP_ROWS_MM = [148 + 24.4 * row for row in range(5)]
CHIP_COLUMNS_MM = (12.4, 35.4)
"""From the fold."""
CHIPS = (
    *[("ball", 0, 1)] * 2,
    *((kind, 0, 0) for kind in ("time", "star", "score:home", "score:away")),
    *[("keeper", 0, 1)] * 2,
    *[("keeper", 2, 3)] * 2,
)
"""Each chip's kind, and the faces on its front and its back. The second ball is a spare."""


def cuttings(layout: StrikerLayout) -> list[Cuttings]:
    shots = [(f"card:{name}", 0) for name in (*cards.ZONES, "super_shot")]
    leaves = [_together(_card_strip(shots, FOLDS_MM[0]), _chip_strip(FOLDS_MM[1]))]
    for face in range(len(SIDES)):
        hand = [(f"card:{card}", face) for card in layout.full_hand()]
        strips = zip((hand[:CARDS_A_STRIP], hand[CARDS_A_STRIP:]), FOLDS_MM, strict=True)
        leaves.append(_together(*(_card_strip(strip, fold) for strip, fold in strips)))
    return leaves


def _together(*strips: Cuttings) -> Cuttings:
    def guides(pen: Pen) -> None:
        for strip in strips:
            strip.guides(pen)

    return Cuttings([piece for strip in strips for piece in strip.pieces], guides)


def _card_strip(faces: list[Face], fold: float) -> Cuttings:
    offset = GUTTER_MM + cards.SIZE_MM[0] / 2
    fronts = [Placed(*face, (fold - offset, y)) for face, y in zip(faces, CARD_ROWS_MM, strict=True)]
    backs = [Placed("card:back", 0, (fold + offset, y), cards.BACK_FRAME) for y in CARD_ROWS_MM]
    strip = (fold - HALF_STRIP_MM, 1, fold + HALF_STRIP_MM, LEAF_MM[1] - 1)
    return Cuttings([*fronts, *backs], partial(_guides, strip=strip))


def _chip_strip(fold: float) -> Cuttings:
    places = list(zip(CHIPS, ((dx, y) for y in CHIP_ROWS_MM for dx in CHIP_COLUMNS_MM), strict=True))
    fronts = [Placed(kind, face, (fold - dx, y)) for (kind, face, _), (dx, y) in places]
    backs = [Placed(kind, face, (fold + dx, y), INK) for (kind, _, face), (dx, y) in places]
    strip = (fold - HALF_STRIP_MM, 133, fold + HALF_STRIP_MM, LEAF_MM[1] - 1)
    return Cuttings([*fronts, *backs], partial(_guides, strip=strip))


def _guides(pen: Pen, strip: Box) -> None:
    left, top, right, bottom = strip
    marks.cut_round(pen, strip)
    marks.scissors(pen, (left + 8, top), 4)
    marks.fold(pen, ((left + right) / 2, top), ((left + right) / 2, bottom))
