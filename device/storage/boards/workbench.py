"""Where a board is taught. Its pictures stay in memory until the user saves it."""

import hashlib
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from device.storage.boards.shelf import BOARD_FILE, Shelf
from device.storage.files import write_atomically
from referee.board import FORMAT, Board, parse_board
from referee.inputs import InputError, Json, read_bytes
from referee.messages import Message
from vision import pictures
from vision.games.sighters import sighter_for
from vision.locating import Locator, View
from vision.reports import Image
from vision.sighting import Sighter, Sighting
from vision.teaching.comparing import Comparison, compare
from vision.teaching.outline import outline_view
from vision.teaching.privacy import only_the_board, only_the_pieces

LONGEST_SIDE_PX = 1920
QUALITY = 92
HELD_BYTES = 64 << 20
"""Past this the oldest pictures are forgotten."""

FORGOTTEN = Message("picture_forgotten", "The box no longer has that picture. Please take it again.")
NOT_THIS_BOARD = Message(
    "not_this_board",
    "That picture does not show this board. Lay the pieces on it, and get the whole board into the picture.",
)


@dataclass(frozen=True)
class _Learnt:
    """A draft, the board that it is stored as, and that board's pictures by name."""

    draft: Json
    board: Board
    files: dict[str, bytes]
    locator: Locator
    sighter: Sighter


class Workbench:
    """A draft is a board file's contents, whose pictures are named as `add` and `draft_of` name them.

    Pictures as they were taken never leave the memory: whatever is learnt, stored or exported has first been
    repainted to show only the board and its pieces.
    """

    def __init__(self, shelf: Shelf, boards_in_play: Callable[[], Iterable[Board]] = tuple) -> None:
        self._shelf, self._boards_in_play = shelf, boards_in_play
        self._lock = threading.RLock()
        self._pictures: dict[str, bytes] = {}
        self._learnt: _Learnt | None = None

    def add(self, pixels: Image) -> str:
        """Holds a new picture, and gives its name."""
        return self._hold(pictures.encode_jpeg(pictures.shrunk(pixels, LONGEST_SIDE_PX), QUALITY))

    def restore(self, data: bytes) -> str:
        """Holds again, under the same name, a picture that a browser has kept over a restart."""
        pictures.decode_picture(data)
        return self._hold(data)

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
            use["file"] = self._hold(data)
        return draft

    def compare(self, draft: Json, name: str) -> Comparison:
        """What lies on the draft's board in a picture. Raises InputError if too little of the board shows."""
        bare = {key: draft.get(key) for key in ("photo", "size_mm")}
        locator = self._learn(check_draft({"format": FORMAT, "name": "bare", **bare})).locator
        pixels = self.picture(name)
        view = locator.locate(pixels, thorough=True)
        if view and (comparison := compare(pixels, view, locator)).shows_the_board:
            return comparison
        raise InputError(NOT_THIS_BOARD)

    def see(self, draft: Json, pixels: Image) -> tuple[Board, View | None, list[Sighting]]:
        """What the camera would make of a picture, if the draft were saved."""
        with self._lock:
            learnt = self._learn(check_draft(draft))
            view = learnt.locator.locate(pixels)
            return learnt.board, view, learnt.sighter.see(pixels, view) if view else []

    def finished(self, draft: Json) -> tuple[Board, dict[str, bytes]]:
        """The board as it is stored, and its pictures, once everything in it can be learnt."""
        board = check_draft(draft)
        if not board.photo:
            pieces = tuple(piece.model_copy(update={"samples": ()}) for piece in board.pieces)
            return board.model_copy(update={"pieces": pieces}), {}
        with self._lock:
            learnt, self._learnt = self._learn(board), None
        return learnt.board, learnt.files

    def save(self, draft: Json, board_id: str | None = None) -> str:
        """Puts the board on the shelf and gives its id. A match that is on it keeps the old pictures."""
        in_play = {use["file"] for board in self._boards_in_play() for use in picture_uses(board.as_json())}
        return self._shelf.save(*self.finished(draft), board_id, keep=in_play)

    def _hold(self, data: bytes) -> str:
        name = _name_of(data)
        with self._lock:
            self._pictures[name] = self._pictures.pop(name, data)
            while sum(map(len, self._pictures.values())) > HELD_BYTES:
                del self._pictures[next(iter(self._pictures))]
        return name

    def _learn(self, board: Board) -> _Learnt:
        with self._lock:
            if not self._learnt or self._learnt.draft != board.as_json():
                with TemporaryDirectory() as folder:
                    try:
                        self._learnt = self._learn_in(Path(folder), board)
                    except InputError as error:
                        raise InputError(error.cause) from None
            return self._learnt

    def _learn_in(self, folder: Path, board: Board) -> _Learnt:
        """Vision reads pictures from files, so the repainted ones are written to a scratch folder."""
        if not board.photo:
            raise InputError(FORGOTTEN)
        data, files = board.as_json(), {}

        def replace(name: str, content: bytes) -> Board:
            files[_name_of(content)] = content
            write_atomically(folder / _name_of(content), content)
            for use in picture_uses(data):
                use["file"] = _name_of(content) if use["file"] == name else use["file"]
            return parse_board(data, folder / BOARD_FILE)

        taken = self.picture(board.photo.file)
        bare = only_the_board(taken, outline_view(board.photo, board.size_mm, taken))
        content = self.file(board.photo.file) if bare is taken else pictures.encode_jpeg(bare, QUALITY)
        stored = replace(board.photo.file, content)
        locator = Locator(stored)
        samples = [(piece, sample) for piece in board.pieces for sample in piece.samples]
        for name in dict.fromkeys(sample.file for _, sample in samples if sample.file != board.photo.file):
            pixels = self.picture(name)
            view = locator.locate(pixels, thorough=True) or locator.unmoved(pixels)
            if not view:
                raise InputError(NOT_THIS_BOARD)
            shown = [(piece, sample.at_px) for piece, sample in samples if sample.file == name]
            stored = replace(
                name, pictures.encode_jpeg(only_the_pieces(pixels, view, locator, shown), QUALITY)
            )
        sighter = sighter_for(stored, locator)
        return _Learnt(board.as_json(), stored, files, locator, sighter)


def _name_of(picture: bytes) -> str:
    return hashlib.sha256(picture).hexdigest()[:12] + (".png" if picture.startswith(b"\x89PNG") else ".jpg")


def check_draft(draft: Json) -> Board:
    """Raises InputError for the first thing that is wrong with it. A draft has no file or keys to name."""
    try:
        return parse_board(draft, Path(BOARD_FILE))
    except InputError as error:
        raise InputError(error.cause) from None


def picture_uses(board: Json) -> list[Json]:
    """The parts of a validated board that name a picture."""
    samples = [sample for piece in board["pieces"] for sample in piece["samples"]]
    return [board["photo"], *samples] if "photo" in board else samples
