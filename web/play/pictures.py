"""Everything that shows the camera's picture. Only a screen in control sees it, and none of it is stored."""

import base64
import threading
import time
from collections.abc import Callable
from weakref import WeakKeyDictionary

import cv2
import numpy as np
from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue

from device.box import Box
from device.watching.frame_loop import FrameLoop
from device.watching.phone_tables import PhoneTable
from device.watching.replays import Replay
from referee.board import Board
from referee.messages import Message
from vision.advice import advise
from vision.locating import Locator, View
from vision.locating.editions import EditionSpotter
from vision.pictures import encode_jpeg
from vision.reports import Frame, Image
from web.common.app import under_table_prefix
from web.common.guard import PIN_NEEDED, Denied, public, unlocked
from web.common.languages import say

PREVIEW_WIDTH_PX = 640
PREVIEW_QUALITY = 75
SEARCH_EVERY_S = 2.0
"""However many screens show the set-up page, searching for a board leaves the Pi time to referee."""

NO_PICTURE = Message("no_picture", "No camera picture. You can still play by tapping.")
NO_PHOTO = Message("no_photo", "The camera has not been taught this board. You can play it by tapping.")
NO_REPLAY = Message("no_replay", "There is no replay of that play.")


class BoardPreview:
    """Looks for the board that is chosen on the set-up page, before any match is played on it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._board: Board | None = None
        self._edition: Board | None = None
        self._view: View | None = None
        self._search_at = 0.0

    def find(self, board: Board, frame: Frame) -> View | None:
        with self._lock:
            if board != self._board:
                self._board, self._spotter, self._edition = board, EditionSpotter(board), None
            if (edition := self._spotter.edition(frame, self._view is not None)) is not self._edition:
                self._locator = Locator(edition)
                self._edition, self._view, self._search_at = edition, None, 0.0
            if self._view:
                self._view = self._locator.refine(frame.pixels, self._view)
            if not self._view and time.monotonic() >= self._search_at:
                self._view = self._locator.locate(frame.pixels)
                self._search_at = 0.0 if self._view else time.monotonic() + SEARCH_EVERY_S
            return self._view


def picture_pages(box: Box) -> Blueprint:
    return table_picture_pages(lambda: box, unlocked)


def table_picture_pages(watched: Callable[[], Box | PhoneTable], may_see: Callable[[], bool]) -> Blueprint:
    """The views are public only as far as the PIN goes: `check_access` stands before each."""
    pages = Blueprint("pictures", __name__)
    under_table_prefix(pages, own_variables=["replay_id"])
    previews: WeakKeyDictionary[FrameLoop, BoardPreview] = WeakKeyDictionary()

    @pages.before_request
    def check_access() -> None:
        if not may_see():
            raise Denied(401, PIN_NEEDED)

    def replay_of(replay_id: str) -> Replay:
        if replay := watched().replays.get(replay_id):
            return replay
        raise Denied(404, NO_REPLAY)

    @pages.get("/api/camera.jpg")
    @public
    def camera() -> ResponseReturnValue:
        return Response(preview(latest_frame(watched()).pixels), mimetype="image/jpeg")

    @pages.get("/api/camera/check")
    @public
    def check() -> ResponseReturnValue:
        box = watched()
        board_preview = previews.setdefault(box.frame_loop, BoardPreview())
        board, frame = box.shelf.get(request.args.get("board", "")), latest_frame(box)
        view = board_preview.find(board, frame) if board.photo else None
        advice = advise(frame.pixels, view, board) if board.photo else [NO_PHOTO]
        return {
            "picture": data_uri(preview(frame.pixels)),
            "size_px": frame.pixels.shape[1::-1],
            "outline_px": np.round(view.outline_px()).tolist() if view else None,
            "advice": [say(message) for message in advice],
        }

    @pages.get("/api/replays/<replay_id>")
    @public
    def replay(replay_id: str) -> ResponseReturnValue:
        found = replay_of(replay_id)
        return {
            "times_s": found.times_s,
            "pictures": [data_uri(jpeg) for jpeg in found.jpegs],
            "path_mm": found.evidence.path_mm,
            "at_mm": found.evidence.at_mm,
        }

    @pages.get("/api/replays/<replay_id>/still.jpg")
    @public
    def still(replay_id: str) -> ResponseReturnValue:
        return Response(replay_of(replay_id).still, mimetype="image/jpeg")

    return pages


def latest_frame(box: Box | PhoneTable) -> Frame:
    if seen := box.frame_loop.latest:
        return seen.frame
    raise Denied(404, box.table.snapshot.sight.trouble or NO_PICTURE)


def preview(pixels: Image) -> bytes:
    scale = min(1.0, PREVIEW_WIDTH_PX / pixels.shape[1])
    small = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return encode_jpeg(np.asarray(small, np.uint8), PREVIEW_QUALITY)


def data_uri(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
