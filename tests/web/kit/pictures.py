"""Redraws the kit's reference pictures and its inks' board files: `python -m tests.web.kit.pictures`."""

import cv2
import numpy as np
import pypdfium2
import tomli_w

from referee.board import EDITIONS_FOLDER, load_board
from web.kit.designs import DESIGNS, design_of
from web.kit.palette import DEFAULT_INK, INKS
from web.kit.pen import Pen

POINTS_A_MM = 72 / 25.4
OVERSAMPLING = 2
MARKER_IDS = {
    ("billon", "low"): (0, 1, 2, 3, 24, 25, 26, 27),
    ("billon", "mono"): (0, 1, 2, 3, 28, 29, 30, 31),
    ("striker", "low"): (10, 36, 38, 13, 14, 39, 44, 19),
    ("striker", "mono"): (10, 40, 41, 13, 14, 42, 43, 19),
}
"""A game's editions share the corners' ids. Printed kits are known by the rest: never reuse those."""


def rasterise(pdf, page, px_per_mm):
    """One page as a BGR picture of exactly that scale."""
    with pypdfium2.PdfDocument(pdf) as document:
        size_px = [round(points / POINTS_A_MM * px_per_mm) for points in document[page].get_size()]
        # pdfium rounds the size up and stretches the page to it: keep just under the whole number.
        scale = OVERSAMPLING * px_per_mm / POINTS_A_MM * (1 - 1e-6)
        fine = np.array(document[page].render(scale=scale).to_numpy()[..., :3])
    return cv2.resize(fine, size_px, interpolation=cv2.INTER_AREA)


def edition_file(game, ink):
    """The path and text of an ink's board file: the game's own, with other marker ids and no geometry."""
    board = load_board(game)
    data = {key: value for key, value in board.as_json().items() if key not in ("game", game)}
    for marker, number in zip(data["markers"], MARKER_IDS[game, ink], strict=True):
        marker["id"] = number
    heading = "# Written by python -m tests.web.kit.pictures\n"
    return board.path.parent / EDITIONS_FOLDER / ink / "board.toml", heading + tomli_w.dumps(data)


def reference_pictures(game, ink):
    """By file name: the empty board, and the board with each face where the board file has its sample."""
    design = design_of(game, ink)
    board, faces = design.board, design.faces()
    (left, top), (right, _) = board.photo.corners_px[:2]
    px_per_mm = (right - left) / board.size_mm[0]
    drawn = {board.photo.file: []}
    for piece in board.pieces:
        for face, sample in enumerate(piece.samples):
            at_mm = ((sample.at_px[0] - left) / px_per_mm, (sample.at_px[1] - top) / px_per_mm)
            drawn.setdefault(sample.file, []).append((faces[piece.kind][face], at_mm))
    pen = Pen(board.size_mm, ink=INKS[ink])
    for pieces in drawn.values():
        with pen.page():
            design.draw_board(pen)
            for draw, at_mm in pieces:
                with pen.at(at_mm):
                    draw(pen)
    pdf = pen.finish()
    return {board.path.parent / file: rasterise(pdf, page, px_per_mm) for page, file in enumerate(drawn)}


def samples(game, ink=DEFAULT_INK):
    """Each face as the pieces picture has it: kind, face, pixels."""
    board = design_of(game, ink).board
    picture = cv2.imread(str(board.path.parent / "pieces.png"))
    for piece in board.pieces:
        size_px = [round(3 * side) for side in piece.size_mm or [piece.diameter_mm] * 2]
        for face, sample in enumerate(piece.samples):
            yield piece.kind, face, cv2.getRectSubPix(picture, size_px, sample.at_px)


if __name__ == "__main__":
    for game, ink in MARKER_IDS:
        path, text = edition_file(game, ink)
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, "utf-8")
    for game in DESIGNS:
        for ink in INKS:
            for path, picture in reference_pictures(game, ink).items():
                cv2.imwrite(str(path), picture, [cv2.IMWRITE_PNG_COMPRESSION, 9])
