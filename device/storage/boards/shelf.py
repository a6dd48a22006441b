"""The boards that a box can play on: the kit's, the taught ones, and one lent from the command line."""

import logging
import re
import secrets
import shutil
from collections.abc import Collection, Mapping
from pathlib import Path

from device.storage.files import unwritable, write_atomically
from referee.board import KIT_FOLDER, Board, load_board
from referee.games import GAMES
from referee.inputs import InputError
from referee.messages import Message

log = logging.getLogger(__name__)

FOLDER_NAME = "boards"
BOARD_FILE = "board.toml"
LENT_ID = "lent"
TAUGHT_ID = re.compile(r"[\w-]{1,80}")

NO_SUCH_BOARD = Message("no_such_board", "There is no such board on this box.")


class Shelf:
    """Each taught board is a folder with a `board.toml` and its pictures; the folder's name is its id."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self._paths = {game: KIT_FOLDER / game / BOARD_FILE for game in GAMES}

    def lend(self, name_or_path: str) -> str:
        """The id for what `--board` names: a board on the shelf, or a file that is lent for this run."""
        if name_or_path.lower() in self._paths:
            return name_or_path.lower()
        if not self.is_taught(name_or_path):
            self._paths[LENT_ID] = load_board(name_or_path).path.resolve()
            return LENT_ID
        return name_or_path

    def path(self, board_id: str) -> Path:
        if board_id in self._paths:
            return self._paths[board_id]
        if self._folder is None or not TAUGHT_ID.fullmatch(board_id):
            raise InputError(NO_SUCH_BOARD)
        return self._folder / board_id / BOARD_FILE

    def is_taught(self, board_id: str) -> bool:
        return board_id in self._taught_ids()

    def get(self, board_id: str) -> Board:
        if board_id not in self._paths and not self.is_taught(board_id):
            raise InputError(NO_SUCH_BOARD)
        return load_board(self.path(board_id))

    def boards(self) -> dict[str, Board]:
        """Every board that opens, by id. One that does not is left where it is."""
        boards = {}
        for board_id in [*self._paths, *self._taught_ids()]:
            try:
                boards[board_id] = load_board(self.path(board_id))
            except InputError as error:
                log.warning("%s", error)
        return boards

    def damaged(self) -> list[str]:
        """The ids of the taught boards that do not open."""
        sound = self.boards()
        return [board_id for board_id in self._taught_ids() if board_id not in sound]

    def save(
        self,
        board: Board,
        pictures: Mapping[str, bytes],
        board_id: str | None = None,
        keep: Collection[str] = (),
    ) -> str:
        """Adds a taught board, or replaces the one with this id. A power cut leaves the old or the new.

        Of the old board's pictures, only those named in `keep` stay.
        """
        if board_id and not self.is_taught(board_id):
            raise InputError(NO_SUCH_BOARD)
        board_id = board_id or secrets.token_hex(4)
        folder = self.path(board_id).parent
        try:
            for name, data in {**pictures, BOARD_FILE: board.as_toml().encode()}.items():
                write_atomically(folder / name, data)
            for unused in [
                file for file in folder.iterdir() if file.name not in (*pictures, *keep, BOARD_FILE)
            ]:
                unused.unlink()
        except OSError as error:
            raise unwritable(error, folder) from None
        return board_id

    def delete(self, board_id: str) -> None:
        if not self.is_taught(board_id):
            raise InputError(NO_SUCH_BOARD)
        folder = self.path(board_id).parent
        try:
            # Renamed first, so that a disk that refuses leaves the board whole.
            shutil.rmtree(folder.rename(folder.with_name(f".{board_id}.{secrets.token_hex(4)}")))
        except OSError as error:
            raise unwritable(error, folder) from None

    def _taught_ids(self) -> list[str]:
        names = (
            sorted(file.parent.name for file in self._folder.glob(f"*/{BOARD_FILE}")) if self._folder else []
        )
        return [name for name in names if TAUGHT_ID.fullmatch(name) and name not in self._paths]
