"""What the teaching page asks of the box. The draft itself stays in the browser."""

from dataclasses import asdict

import numpy as np
from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from device.box import Box
from device.storage.boards.workbench import Workbench, check_draft
from referee.board import Photo
from referee.geometry import Length
from referee.inputs import InputError, Json, Model
from referee.messages import Message
from vision import pictures
from vision.advice import advise
from vision.locating import View, view_of_photo
from vision.locating.aligning import is_plausible
from vision.teaching.outline import suggest_corners, suggest_pitch
from vision.teaching.spots import find_spots, likely_holes
from web.common.downloads import download
from web.common.guard import accepts, read_body
from web.common.languages import say
from web.play.pictures import data_uri, latest_frame, preview

FLAT_SIDE_PX = 1100
DRAFT_LIMIT_BYTES = 256 << 10

CROSSED_CORNERS = Message("crossed_corners", "Put the corners 1, 2, 3 and 4 clockwise round the board.")


class Outline(Model):
    photo: Photo
    size_mm: tuple[Length, Length]


class Draft(Model):
    board: Json
    id: str | None = None
    """The taught board that it replaces."""
    picture: str | None = None
    """The picture to check it on, if not the camera's."""


def teach_api(box: Box, bench: Workbench) -> Blueprint:
    api = Blueprint("api", __name__, url_prefix="/api/teach")

    @api.post("/pictures")
    @accepts(pictures.LIMIT_BYTES)
    def take() -> ResponseReturnValue:
        if upload := request.files.get("picture"):
            name = bench.add(pictures.decode_picture(upload.read(), upload.filename))
        else:
            name = bench.add(latest_frame(box).pixels)
        return {"file": name, "corners_px": suggest_corners(bench.picture(name))}

    @api.get("/pictures/<name>")
    def picture(name: str) -> ResponseReturnValue:
        return download(bench.file(name), name)

    @api.post("/flatten")
    def flatten() -> ResponseReturnValue:
        outline = read_body(Outline)
        pixels, corners_px = bench.picture(outline.photo.file), outline.photo.corners_px
        if not is_plausible(
            View.from_corners(corners_px, outline.size_mm, (pixels.shape[1], pixels.shape[0]))
        ):
            raise InputError(CROSSED_CORNERS)
        px_per_mm = FLAT_SIDE_PX / max(outline.size_mm)
        flat = view_of_photo(pixels, corners_px, outline.size_mm).rectify(pixels, px_per_mm)
        spots = find_spots(flat, px_per_mm)
        return {
            "picture": data_uri(pictures.encode_jpeg(flat)),
            "spots": [asdict(spot) for spot in spots],
            "pitch_mm": suggest_pitch(flat, px_per_mm, likely_holes(spots)),
        }

    @api.post("/validate")
    @accepts(DRAFT_LIMIT_BYTES)
    def validate() -> ResponseReturnValue:
        return {"name": check_draft(read_body(Draft).board).name}

    @api.post("/check")
    @accepts(DRAFT_LIMIT_BYTES)
    def check() -> ResponseReturnValue:
        draft = read_body(Draft)
        pixels = bench.picture(draft.picture) if draft.picture else latest_frame(box).pixels
        board, view, sightings = bench.see(draft.board, pixels)
        return {
            "picture": data_uri(preview(pixels)),
            "size_px": pixels.shape[1::-1],
            "outline_px": np.round(view.outline_px()).tolist() if view else None,
            "pieces": [{"kind": s.kind, "at_px": [round(v) for v in s.at_px]} for s in sightings],
            "advice": [say(message) for message in advise(pixels, view, board)],
        }

    @api.post("/save")
    @accepts(DRAFT_LIMIT_BYTES)
    def save() -> ResponseReturnValue:
        draft = read_body(Draft)
        return {"id": bench.save(draft.board, draft.id)}

    return api
