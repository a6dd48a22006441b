"""The kit as a family would make it: its PDF printed, cut out, taped together and laid out for play."""

from functools import cache
from math import dist

import cv2
import numpy as np

from referee.board import load_board
from tests.vision.snapshots import Laid, plain
from tests.web.kit.pictures import rasterise
from web.kit.pdf import board_sheets, cut_outs, kit_pdf

PX_PER_MM = 4
PUCK_COLOURS = [(60, 110, 170), (150, 150, 150), (70, 160, 200), (40, 40, 200), (35, 30, 30), (240, 240, 240)]
"""Blue, green, red: copper, steel, brass, and three plastics."""


@cache
def _page(game, paper, page):
    return rasterise(kit_pdf(game, paper), page, PX_PER_MM)


def _cut(game, paper, page, box_mm):
    left, top, right, bottom = (round(edge * PX_PER_MM) for edge in box_mm)
    return _page(game, paper, page)[top:bottom, left:right]


def taped_board(game, paper, askew_mm=(0, 0)):
    """The board's picture. The second sheet's top and bottom lie `askew_mm` to the right, and as far down."""
    first, *rest = (_cut(game, paper, sheet.page, sheet.box_mm) for sheet in board_sheets(game, paper))
    for n, sheet in enumerate(rest):
        top, bottom = np.multiply(askew_mm, PX_PER_MM)
        turn = (bottom - top) / len(sheet)
        moved = np.array([[1, turn, top], [-turn, 1, (top + bottom) / 2]])
        rest[n] = cv2.warpAffine(sheet, moved, sheet.shape[1::-1], borderValue=(255, 255, 255))
    return np.hstack([first, *rest])


def as_printed(at_mm, size_mm, askew_mm):
    """A place on the taped board, in the millimetres of the sheet that it lies on."""
    (x, y), (top, bottom) = at_mm, askew_mm
    turn, past_seam = (bottom - top) / size_mm[1], x - size_mm[0] / 2
    return (x - top - turn * y, y - (top + bottom) / 2 + turn * past_seam) if past_seam > 0 else (x, y)


def lay_out(game, paper, rng, most=14):
    """Some of each kind of piece at random places and angles, none on another. One die goes in its tray."""
    board = load_board(game)
    pieces = {piece.kind: piece for piece in board.pieces}
    cuts = {(cut.kind, cut.face): cut for cut in cut_outs(game, paper)}.values()
    laid = []

    def lay(kind, face, size_mm, is_disc, box_mm):
        reach = size_mm[0] / 2 if is_disc else np.hypot(*size_mm) / 2
        for _ in range(100):
            at_mm = tuple(rng.uniform(np.add(box_mm[:2], reach), np.subtract(box_mm[2:], reach)).round(1))
            if all(dist(at_mm, other.at_mm) > reach + np.hypot(*other.size_mm) / 2 for other in laid):
                height_mm = pieces[kind].height_mm
                return laid.append(Laid(kind, face, size_mm, is_disc, height_mm, at_mm, rng.uniform(0, 360)))
        return None

    tray = getattr(board.layout, "die_tray_mm", None)
    for cut in rng.permutation(list(cuts))[: 1 if tray else most]:
        size_mm = tuple(np.subtract(cut.box_mm[2:], cut.box_mm[:2]))
        lay(
            cut.kind,
            _cut(game, paper, cut.page, cut.box_mm),
            size_mm,
            cut.round,
            tray or (0, 0, *board.size_mm),
        )
    for piece in board.pieces:
        for colour in () if piece.samples else rng.permutation(PUCK_COLOURS)[:4]:
            diameter = rng.uniform(16, 28)
            lay(piece.kind, plain(colour), (diameter, diameter), True, board.layout.pitch_mm)
    return laid


def score(laid, sightings, within_mm=4):
    """The pieces that were missed, and the sightings that were invented."""
    missed, spare = [], list(sightings)
    for kind, at_mm in laid:
        hit = next(
            (seen for seen in spare if seen.kind == kind and dist(seen.at_mm, at_mm) <= within_mm), None
        )
        spare.remove(hit) if hit else missed.append((kind, at_mm))
    return missed, spare
