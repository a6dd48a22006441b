"""A board as one ZIP file: its board file and its pictures."""

import io
import posixpath
import zipfile
from pathlib import Path

from device.storage.archives import Limits, open_archive
from device.storage.boards.shelf import BOARD_FILE
from device.storage.boards.workbench import Workbench, picture_uses
from referee.board import Board, parse_board
from referee.inputs import InputError, parse_toml
from referee.messages import Message

LIMIT_BYTES = 20 << 20
UNPACKED_LIMIT_BYTES = 40 << 20
LIMIT_FILES = 200

NOT_A_BOARD = Message("not_a_board", "is not a board exported from Touchline, or it is damaged")
TOO_MUCH = Message(
    "board_too_large",
    "holds more than %(files)s files or %(mb)s MB",
    {"files": LIMIT_FILES, "mb": UNPACKED_LIMIT_BYTES >> 20},
)


def export_board(board: Board, bench: Workbench) -> bytes:
    draft, packed = bench.draft_of(board), io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(BOARD_FILE, parse_board(draft, board.path).as_toml())
        for name in {use["file"] for use in picture_uses(draft)}:
            archive.writestr(name, bench.file(name))
    return packed.getvalue()


def import_board(data: bytes, file_name: str, bench: Workbench) -> str:
    """Gives the new board's id. Nothing is written under a name that the archive chose."""
    limits = Limits(LIMIT_FILES, UNPACKED_LIMIT_BYTES, TOO_MUCH, NOT_A_BOARD)
    with open_archive(io.BytesIO(data), limits, file_name) as archive:
        files = {entry.filename.lower(): archive.read(entry) for entry in archive.infolist()}
    # Packed again by hand, the files lie inside a folder.
    where = next((name for name in files if posixpath.basename(name) == BOARD_FILE), None)
    if where is None:
        raise InputError(NOT_A_BOARD, file_name)

    def picture(name: str) -> bytes:
        if data := files.get(posixpath.normpath(posixpath.join(posixpath.dirname(where), name.lower()))):
            return data
        raise InputError(Message("missing", "is missing"), file_name, name)

    path = Path(file_name, BOARD_FILE)
    return bench.save(bench.draft_of(parse_board(parse_toml(files[where], path), path), picture))
