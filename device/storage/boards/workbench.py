"""Where a board is taught. Its pictures stay in memory until the user saves it."""

import hashlib
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from device.storage.boards.shelf import BOARD_FILE, Shelf
from device.storage.files import write_atomically
from referee.board import Board, parse_board
from referee.inputs import InputError, Json, read_bytes
from referee.messages import Message
from vision import pictures
from vision.locating import Locator, View
from vision.reports import Image
from vision.sighting import Sighter, Sighting
from vision.teaching.outline import without_surroundings

LONGEST_SIDE_PX = 1920
QUALITY = 92
HELD_BYTES = 64 << 20
"""Past this the oldest pictures are forgotten."""

FORGOTTEN = Message("picture_forgotten", "The box no longer has that picture. Please take it again.")


@dataclass(frozen=True)
class _Learnt:
    board: Board
    locator: Locator
    sighter: Sighter


class Workbench:
    """A draft is a board file's contents, whose pictures are named as `add` and `draft_of` name them."""

    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self._lock = threading.RLock()
        self._pictures: dict[str, bytes] = {}
        self._showing_the_room: set[str] = set()
        self._learnt: _Learnt | None = None

    def add(self, pixels: Image) -> str:
        """Holds a new picture, and gives its name."""
        scale = LONGEST_SIDE_PX / max(pixels.shape)
        if scale < 1:
            pixels = np.asarray(
                cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), np.uint8
            )
        name = self._hold(pictures.encode_jpeg(pixels, QUALITY), ".jpg")
        self._showing_the_room.add(name)
        return name

    def file(self, name: str) -> bytes:
        if data := self._pictures.get(name):
            return data
        raise InputError(FORGOTTEN)

    def picture(self, name: str) -> Image:
        return pictures.decode_picture(self.file(name), name)

    def draft_of(self, board: Board, read: Callable[[str], bytes] | None = None) -> Json:
        """A finished board as a draft. `read` gives its pictures, if they are not beside its file."""
        draft = board.as_json()
        for use in picture_uses(draft):
            name = use["file"]
            data = read(name) if read else read_bytes(board.path.parent / name, pictures.LIMIT_BYTES)
            use["file"] = self._hold(data, ".png" if name.lower().endswith(".png") else ".jpg")
        return draft

    def see(self, draft: Json, pixels: Image) -> tuple[Board, View | None, list[Sighting]]:
        """What the camera would make of a picture, if the draft were saved."""
        with self._lock:
            learnt = self._learn(check_draft(draft))
            view = learnt.locator.locate(pixels)
            return learnt.board, view, learnt.sighter.see(pixels, view) if view else []

    def save(self, draft: Json, board_id: str | None = None) -> str:
        """Puts the board on the shelf, once everything in it can be learnt, and gives its id."""
        board = check_draft(draft)
        with self._lock:
            files = self._files(board)
            locator = self._learn(board).locator if board.photo else None
            for name in self._showing_the_room.intersection(files):
                pixels = self.picture(name)
                if locator and (view := locator.locate(pixels)):
                    files[name] = pictures.encode_jpeg(without_surroundings(pixels, view), QUALITY)
            self._learnt = None
            return self._shelf.save(board, files, board_id)

    def _hold(self, data: bytes, suffix: str) -> str:
        name = hashlib.sha256(data).hexdigest()[:12] + suffix
        with self._lock:
            self._pictures[name] = self._pictures.pop(name, data)
            while sum(map(len, self._pictures.values())) > HELD_BYTES:
                oldest = next(iter(self._pictures))
                del self._pictures[oldest]
                self._showing_the_room.discard(oldest)
        return name

    def _files(self, board: Board) -> dict[str, bytes]:
        return {use["file"]: self.file(use["file"]) for use in picture_uses(board.as_json())}

    def _learn(self, board: Board) -> _Learnt:
        if not self._learnt or self._learnt.board.as_json() != board.as_json():
            with TemporaryDirectory() as folder:
                for name, data in self._files(board).items():
                    write_atomically(Path(folder, name), data)
                board = parse_board(board.as_json(), Path(folder, BOARD_FILE))
                try:
                    locator = Locator(board)
                    self._learnt = _Learnt(board, locator, Sighter(board, locator))
                except InputError as error:
                    raise InputError(
                        error.cause, *(part for part in error.where if folder not in part)
                    ) from None
        return self._learnt


def check_draft(draft: Json) -> Board:
    """Raises InputError for the first thing that is wrong with it. A draft has no file to name."""
    try:
        return parse_board(draft, Path(BOARD_FILE))
    except InputError as error:
        raise InputError(
            error.cause, *(part for part in error.where[1:] if not part.startswith("["))
        ) from None


def picture_uses(board: Json) -> list[Json]:
    """The parts of a validated board that name a picture."""
    samples = [sample for piece in board["pieces"] for sample in piece["samples"]]
    return [board["photo"], *samples] if "photo" in board else samples
