"""A board as one ZIP file: its board file and its pictures."""

import io
import posixpath
from pathlib import Path

from device.storage.archives import ArchiveWriter, Limits, open_archive
from device.storage.boards.shelf import BOARD_FILE, Shelf
from device.storage.boards.workbench import Workbench, picture_uses
from referee.board import Board, parse_board
from referee.inputs import InputError, Json, parse_toml
from referee.messages import Message

LIMIT_BYTES = 20 << 20
UNPACKED_LIMIT_BYTES = 40 << 20
LIMIT_FILES = 200
BACKUP_MANIFEST = "backup.json"

NOT_A_BOARD = Message("not_a_board", "is not a board exported from Touchline, or it is damaged")
A_BACKUP = Message("backup_as_board", "is a backup of a whole box, not a board: restore it in Settings")
TOO_MUCH = Message(
    "board_too_large",
    "holds more than %(files)s files or %(mb)s MB",
    {"files": LIMIT_FILES, "mb": UNPACKED_LIMIT_BYTES >> 20},
)


def export_board(board: Board, bench: Workbench) -> bytes:
    """The pictures are repainted again, since an earlier release may have stored the room with them."""
    (board, files), packed = bench.finished(bench.draft_of(board)), io.BytesIO()
    with ArchiveWriter(packed) as archive:
        for name, data in {BOARD_FILE: board.as_toml().encode(), **files}.items():
            archive.writestr(name, data)
    return packed.getvalue()


def import_board(data: bytes, file_name: str, bench: Workbench, shelf: Shelf) -> str:
    """Gives the board's id, which is the old one if it is there already.

    Nothing is written under a name that the archive chose.
    """
    limits = Limits(LIMIT_FILES, UNPACKED_LIMIT_BYTES, TOO_MUCH, NOT_A_BOARD)
    with open_archive(io.BytesIO(data), limits, file_name) as archive:
        files = {entry.filename.lower(): archive.read(entry) for entry in archive.infolist()}
    if any(posixpath.basename(name) == BACKUP_MANIFEST for name in files):
        raise InputError(A_BACKUP, file_name)
    # Packed again by hand, the files lie inside a folder.
    where = min((name for name in files if posixpath.basename(name) == BOARD_FILE), key=len, default=None)
    if where is None:
        raise InputError(NOT_A_BOARD, file_name)

    def picture(name: str) -> bytes:
        if data := files.get(posixpath.normpath(posixpath.join(posixpath.dirname(where), name.lower()))):
            return data
        raise InputError(Message("missing", "is missing"), file_name, name)

    path = Path(file_name, BOARD_FILE)
    board = parse_board(parse_toml(files[where], path), path)
    taught = ((board_id, other) for board_id, other in shelf.boards().items() if shelf.is_taught(board_id))
    same_id = next((board_id for board_id, other in taught if _identity(other) == _identity(board)), None)
    draft = bench.draft_of(board, picture)
    try:
        return bench.save(draft, same_id)
    except InputError as error:
        raise InputError(error.cause, *error.where or [file_name]) from None


def _identity(board: Board) -> Json:
    """All but the pictures' names, which change each time that they are repainted."""
    data = board.as_json()
    for use in picture_uses(data):
        del use["file"]
    return data
