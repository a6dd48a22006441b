"""What the teaching page asks of the box. The draft itself stays in the browser."""

import base64
from collections.abc import Callable
from dataclasses import asdict
from typing import Annotated

import cv2
import numpy as np
from flask import Blueprint, request
from flask.typing import ResponseReturnValue
from pydantic import Field

from device.storage.boards.workbench import LONGEST_SIDE_PX, Workbench, check_draft
from referee.board import Photo
from referee.geometry import Length, Point
from referee.inputs import Json, Model
from vision import large_photos, pictures
from vision.advice import advise
from vision.locating import View
from vision.reports import Image
from vision.teaching.lines import find_lines
from vision.teaching.outline import outline_view, suggest_corners, suggest_pitch
from vision.teaching.rephotographing import THUMBNAIL_PX, lies_as_before, thumbnail
from vision.teaching.spots import find_spots, likely_holes
from web.common.downloads import download
from web.common.guard import accepts, read_body
from web.common.languages import say
from web.play.pictures import data_uri, preview

FLAT_SIDE_PX = 1100
DRAFT_LIMIT_BYTES = 256 << 10
CELL_PX = 8
"""The grid on which the page is told where pieces lie."""
PIECE_REACH_MM = 10
"""The middle of a white card on white paper is about this far from its print."""
THUMBNAIL_HEX = 2 * 3 * THUMBNAIL_PX[0] * THUMBNAIL_PX[1]


class MarkedPhoto(Model):
    photo: Photo
    size_mm: tuple[Length, Length]


class Flattening(MarkedPhoto):
    before: MarkedPhoto | None = None
    """What the draft's layout was made on."""
    thumbnail: (
        Annotated[str, Field(pattern="^[0-9a-f]*$", min_length=THUMBNAIL_HEX, max_length=THUMBNAIL_HEX)]
        | None
    ) = None
    """Of the board then."""


class Joining(MarkedPhoto):
    discs: Annotated[tuple[tuple[Point, Annotated[float, Field(ge=1, le=200)]], ...], Field(max_length=200)]


class Draft(Model):
    board: Json
    id: str | None = None
    """The taught board that it replaces."""
    picture: str | None = None
    """A picture of the pieces. Without it, a check is made on the camera's."""


def picture_api(bench: Workbench, camera: Callable[[], Image]) -> Blueprint:
    api = Blueprint("pictures", __name__, url_prefix="/api/teach")

    @api.post("/pictures")
    @accepts(large_photos.LIMIT_BYTES)
    def take() -> ResponseReturnValue:
        upload = request.files.get("picture")
        pixels = (
            large_photos.read_shrunk(upload.stream, LONGEST_SIDE_PX, upload.filename)[0]
            if upload
            else camera()
        )
        name = bench.add(pixels)
        return {"file": name, "corners_px": suggest_corners(bench.picture(name))}

    @api.post("/restore")
    @accepts(pictures.LIMIT_BYTES)
    def restore() -> ResponseReturnValue:
        return {"file": bench.restore(request.get_data())}

    @api.get("/pictures/<name>")
    def picture(name: str) -> ResponseReturnValue:
        return download(bench.file(name), name)

    @api.post("/pieces")
    @accepts(DRAFT_LIMIT_BYTES)
    def pieces() -> ResponseReturnValue:
        """Where something lies on the board in a picture: rows of cells, as bits."""
        draft = read_body(Draft)
        comparison = bench.compare(draft.board, draft.picture or "")
        specks_gone = cv2.morphologyEx(comparison.covered.astype(np.uint8), cv2.MORPH_OPEN, np.ones((2, 2)))
        side = 2 * round(PIECE_REACH_MM * comparison.px_per_mm) + 1
        near = cv2.dilate(specks_gone, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side)))
        near[[0, -1]] = near[:, [0, -1]] = 0  # The edge is repeated beyond the board.
        cells = comparison.in_picture(near, CELL_PX) > 0
        bits = base64.b64encode(np.packbits(cells).tobytes()).decode()
        return {
            "cell_px": CELL_PX,
            "columns": cells.shape[1],
            "bits": bits,
            "px_per_mm": comparison.view.px_per_mm,
        }

    @api.post("/check")
    @accepts(DRAFT_LIMIT_BYTES)
    def check() -> ResponseReturnValue:
        draft = read_body(Draft)
        pixels = bench.picture(draft.picture) if draft.picture else camera()
        board, view, sightings = bench.see(draft.board, pixels)
        return {
            "picture": data_uri(preview(pixels)),
            "size_px": pixels.shape[1::-1],
            "outline_px": np.round(view.outline_px()).tolist() if view else None,
            "pieces": [{"kind": s.kind, "at_px": [round(v) for v in s.at_px]} for s in sightings],
            "advice": [say(message) for message in advise(pixels, view, board)],
        }

    return api


def layout_api(bench: Workbench) -> Blueprint:
    api = Blueprint("layout", __name__, url_prefix="/api/teach")

    def from_above(marked: MarkedPhoto) -> tuple[Image, float]:
        pixels, px_per_mm = bench.picture(marked.photo.file), FLAT_SIDE_PX / max(marked.size_mm)
        return outline_view(marked.photo, marked.size_mm, pixels).rectify(pixels, px_per_mm), px_per_mm

    @api.post("/flatten")
    def flatten() -> ResponseReturnValue:
        asked = read_body(Flattening)
        flat, px_per_mm = from_above(asked)
        spots, small = find_spots(flat, px_per_mm), thumbnail(flat)
        known = (
            np.frombuffer(bytes.fromhex(asked.thumbnail), np.uint8).reshape(small.shape)
            if asked.thumbnail
            else None
        )
        holds = asked.before and (known is None or lies_as_before(known, small))
        return {
            "picture": data_uri(pictures.encode_jpeg(flat)),
            "spots": [asdict(spot) for spot in spots],
            "pitch_mm": suggest_pitch(flat, px_per_mm, likely_holes(spots)),
            "thumbnail": small.tobytes().hex(),
            "moved": _moved(asked.before, asked) if asked.before and holds else None,
        }

    @api.post("/lines")
    def lines() -> ResponseReturnValue:
        asked = read_body(Joining)
        return {"lines": [asdict(line) for line in find_lines(*from_above(asked), asked.discs)]}

    @api.post("/validate")
    @accepts(DRAFT_LIMIT_BYTES)
    def validate() -> ResponseReturnValue:
        return {"name": check_draft(read_body(Draft).board).name}

    @api.post("/save")
    @accepts(DRAFT_LIMIT_BYTES)
    def save() -> ResponseReturnValue:
        draft = read_body(Draft)
        return {"id": bench.save(draft.board, draft.id)}

    return api


def _moved(before: MarkedPhoto, now: MarkedPhoto) -> list[list[float]]:
    """The homography from the old millimetres to the new. On one photo, marks stay on what they mark."""
    corners_px = before.photo.corners_px if before.photo.file == now.photo.file else now.photo.corners_px
    old = View.from_corners(corners_px, before.size_mm, (1, 1)).homography
    new = View.from_corners(now.photo.corners_px, now.size_mm, (1, 1)).homography
    return [list(row) for row in np.linalg.solve(new, old).tolist()]
