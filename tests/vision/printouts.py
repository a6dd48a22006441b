"""The kit as a family would make it: its PDF printed, cut out, taped together and laid out for play."""

from functools import cache, lru_cache
from math import dist

import cv2
import numpy as np

from referee.board import load_board
from tests.vision.snapshots import Laid, plain
from tests.web.kit.pictures import rasterise
from web.common.languages import translator
from web.kit.designs import DESIGNS
from web.kit.pdf import board_sheets, cut_outs, kit_pdf

PX_PER_MM = 4
PUCK_COLOURS = [(60, 110, 170), (150, 150, 150), (70, 160, 200), (40, 40, 200), (35, 30, 30), (240, 240, 240)]
"""Blue, green, red: copper, steel, brass, and three plastics."""


@cache
def _pdf(game, paper, ink, language):
    return kit_pdf(game, paper, translator(language), ink)


@lru_cache(8)
def _page(kit, page):
    return rasterise(_pdf(*kit), page, PX_PER_MM)


def _cut(kit, page, box_mm):
    left, top, right, bottom = np.multiply(box_mm, PX_PER_MM)
    middle = ((left + right - 1) / 2, (top + bottom - 1) / 2)
    return cv2.getRectSubPix(_page(kit, page), (round(right - left), round(bottom - top)), middle)


def taped_board(game, paper, askew_mm=(0, 0), ink="colour", language="en"):
    """The board's picture. The last sheet's top and bottom lie `askew_mm` to the right, and as far down."""
    kit = (game, paper, ink, language)
    sheets = [_cut(kit, sheet.page, sheet.box_mm) for sheet in board_sheets(game, paper)]
    if len(sheets) > 1:
        sheet = sheets[-1]
        top, bottom = np.multiply(askew_mm, PX_PER_MM)
        turn = (bottom - top) / len(sheet)
        moved = np.array([[1, turn, top], [-turn, 1, (top + bottom) / 2]])
        sheets[-1] = cv2.warpAffine(sheet, moved, sheet.shape[1::-1], borderValue=(255, 255, 255))
    return np.hstack(sheets)


def as_printed(at_mm, size_mm, askew_mm, game="striker"):
    """A place on the taped board, in the millimetres of the sheet that it lies on."""
    (x, y), (top, bottom) = at_mm, askew_mm
    turn, past_seam = (bottom - top) / size_mm[1], x - DESIGNS[game].seams_mm[-1]
    return (x - top - turn * y, y - (top + bottom) / 2 + turn * past_seam) if past_seam > 0 else (x, y)


def lay_out(game, paper, rng, most=14, ink="colour", language="en"):
    """Some of each kind of piece at random places and angles, none on another."""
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

    has_die = any(kind.startswith("die:") for kind in pieces)
    for cut in rng.permutation(list(cuts))[:most]:
        size_mm = tuple(np.subtract(cut.box_mm[2:], cut.box_mm[:2]))
        face = _cut((game, paper, ink, language), cut.page, cut.box_mm)
        lay(cut.kind, face, size_mm, cut.round, board.layout.pitch_mm if has_die else (0, 0, *board.size_mm))
    colours = PUCK_COLOURS if ink == "colour" else PUCK_COLOURS[:-1]  # No white puck on a white pitch.
    for piece in board.pieces:
        for colour in () if piece.samples else rng.permutation(colours)[:4]:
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
