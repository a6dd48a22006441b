"""Redraws the kit boards' reference pictures: `python -m tests.web.kit.pictures`."""

import cv2
import numpy as np
import pypdfium2

from referee.board import load_board
from web.kit.designs import DESIGNS, design_of
from web.kit.pen import Pen

POINTS_A_MM = 72 / 25.4
OVERSAMPLING = 2


def rasterise(pdf, page, px_per_mm):
    """One page as a BGR picture of exactly that scale."""
    with pypdfium2.PdfDocument(pdf) as document:
        size_px = [round(points / POINTS_A_MM * px_per_mm) for points in document[page].get_size()]
        # pdfium rounds the size up and stretches the page to it: keep just under the whole number.
        scale = OVERSAMPLING * px_per_mm / POINTS_A_MM * (1 - 1e-6)
        fine = np.array(document[page].render(scale=scale).to_numpy()[..., :3])
    return cv2.resize(fine, size_px, interpolation=cv2.INTER_AREA)


def reference_pictures(game):
    """By file name: the empty board, and the board with each face where the board file has its sample."""
    design = design_of(game)
    board, faces = design.board, design.faces()
    (left, top), (right, _) = board.photo.corners_px[:2]
    px_per_mm = (right - left) / board.size_mm[0]
    drawn = {board.photo.file: []}
    for piece in board.pieces:
        for face, sample in enumerate(piece.samples):
            at_mm = ((sample.at_px[0] - left) / px_per_mm, (sample.at_px[1] - top) / px_per_mm)
            drawn.setdefault(sample.file, []).append((faces[piece.kind][face], at_mm))
    pen = Pen(board.size_mm)
    for pieces in drawn.values():
        with pen.page():
            design.draw_board(pen)
            for draw, at_mm in pieces:
                with pen.at(at_mm):
                    draw(pen)
    pdf = pen.finish()
    return {board.path.parent / file: rasterise(pdf, page, px_per_mm) for page, file in enumerate(drawn)}


def samples(game):
    """Each face as the pieces picture has it: kind, face, pixels."""
    board = load_board(game)
    picture = cv2.imread(str(board.path.parent / "pieces.png"))
    for piece in board.pieces:
        size_px = [round(3 * side) for side in piece.size_mm or [piece.diameter_mm] * 2]
        for face, sample in enumerate(piece.samples):
            yield piece.kind, face, cv2.getRectSubPix(picture, size_px, sample.at_px)


if __name__ == "__main__":
    for game in DESIGNS:
        for path, picture in reference_pictures(game).items():
            cv2.imwrite(str(path), picture, [cv2.IMWRITE_PNG_COMPRESSION, 9])
