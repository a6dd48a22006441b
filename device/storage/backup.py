"""A backup is a ZIP of the matches, the taught boards and the settings. The PIN stays on the box.

A restore is checked and laid ready while the box runs, and takes the place of the data at the next start.
"""

import json
import logging
import os
import re
import shutil
import sqlite3
import threading
import zipfile
from contextlib import closing
from pathlib import Path, PurePosixPath
from typing import IO, Literal

from device.storage import journal as journals
from device.storage import settings
from device.storage.archives import Limits, open_archive
from device.storage.boards import shelf
from device.storage.files import read_versioned, sync_folder, unwritable
from device.storage.journal import Journal
from referee.board import load_board
from referee.inputs import InputError, Model
from referee.messages import Message

log = logging.getLogger(__name__)

FORMAT = 1
MANIFEST = "backup.json"
READY = "restore"
REPLACED = "before-restore"
"""What the last restore replaced, in case it was the wrong backup."""
PARTS = (journals.FILE_NAME, shelf.FOLDER_NAME, settings.FILE_NAME)
BOARD_FILE = re.compile(rf"{shelf.FOLDER_NAME}/{shelf.TAUGHT_ID.pattern}/\w[\w .-]{{0,79}}")

LIMIT_BYTES = 256 << 20
UNPACKED_LIMIT_BYTES = 1 << 30
LIMIT_FILES = 4000

NOT_A_BACKUP = Message(
    "not_a_backup", "That is not a Touchline backup, or it is damaged. Nothing was changed."
)
TOO_MUCH = Message(
    "backup_too_large",
    "A backup may hold at most %(files)s files and %(mb)s MB. Nothing was changed.",
    {"files": LIMIT_FILES, "mb": UNPACKED_LIMIT_BYTES >> 20},
)

_staging = threading.Lock()


class Manifest(Model):
    format: Literal[1]


def write_backup(data: Path, journal: Journal, out: IO[bytes]) -> None:
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.writestr(MANIFEST, json.dumps({"format": FORMAT}))
        archive.writestr(journals.FILE_NAME, journal.snapshot())
        for file in [data / settings.FILE_NAME, *sorted((data / shelf.FOLDER_NAME).glob("*/*"))]:
            if file.is_file():
                archive.write(file, file.relative_to(data))


def stage_restore(data: Path, backup: IO[bytes]) -> None:
    """Raises InputError, and changes nothing, unless the whole backup can be used."""
    draft = data / f"{READY}.part"
    with _staging:
        try:
            shutil.rmtree(draft, ignore_errors=True)
            (draft / shelf.FOLDER_NAME).mkdir(parents=True)
            _unpack(backup, draft)
            _check(draft)
            # The port stays as it is, or the screen that asked for the restore would lose the box.
            port = {"port": settings.load_settings(data).port}
            settings.save_settings(draft, settings.load_settings(draft).model_copy(update=port))
            for earlier in (READY, REPLACED):
                shutil.rmtree(data / earlier, ignore_errors=True)
            draft.rename(data / READY)
            sync_folder(data)
        except OSError as error:
            raise unwritable(error, data) from None
        except InputError as error:
            raise InputError(error.cause, *(part.removeprefix(f"{draft}/") for part in error.where)) from None
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def finish_restore(data: Path) -> None:
    """Call before anything in the data folder is opened. Cut short, it goes on from there the next time."""
    ready, replaced = data / READY, data / REPLACED
    if not ready.is_dir():
        return
    try:
        replaced.mkdir(exist_ok=True)
        for part in (part for part in PARTS if (ready / part).exists()):
            # SQLite would apply the old database's log to the new one.
            for name in (f"{part}-wal", f"{part}-shm", part):
                if (data / name).exists():
                    (data / name).replace(replaced / name)
            (ready / part).rename(data / part)
        sync_folder(data)
        shutil.rmtree(ready)
    except OSError as error:
        log.warning("%s: the restore could not be finished: %s", data, error)


def _unpack(backup: IO[bytes], folder: Path) -> None:
    with open_archive(backup, Limits(LIMIT_FILES, UNPACKED_LIMIT_BYTES, TOO_MUCH, NOT_A_BACKUP)) as archive:
        # A backup that a browser unpacked and a person packed again lies inside a folder.
        manifest = next((name for name in archive.namelist() if PurePosixPath(name).name == MANIFEST), "")
        for entry in archive.infolist():
            name = entry.filename.removeprefix(manifest.removesuffix(MANIFEST))
            if name in (MANIFEST, journals.FILE_NAME, settings.FILE_NAME) or BOARD_FILE.fullmatch(name):
                _extract(archive, entry, folder / name)


def _extract(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, path: Path) -> None:
    path.parent.mkdir(exist_ok=True)
    with archive.open(entry) as packed, path.open("wb") as file:
        shutil.copyfileobj(packed, file)
        file.flush()
        os.fsync(file.fileno())


def _check(folder: Path) -> None:
    if not (folder / MANIFEST).exists():
        raise InputError(NOT_A_BACKUP)
    read_versioned(folder / MANIFEST, Manifest, FORMAT)
    _check_journal(folder / journals.FILE_NAME)
    for board in folder.glob(f"{shelf.FOLDER_NAME}/*/{shelf.BOARD_FILE}"):
        try:
            load_board(board)
        except InputError as error:  # The shelf passes over a broken board, so one need not cost the rest.
            if error.cause.code == "newer_format":
                raise


def _check_journal(path: Path) -> None:
    try:  # The Journal would take any database with no version for a new one of its own.
        with closing(sqlite3.connect(path)) as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
    except sqlite3.Error:
        version = 0
    if not version:
        raise InputError(NOT_A_BACKUP)
    with Journal(path) as journal:
        try:
            for match in journal.matches():
                journal.entries(match.id)
            journal.undelivered()
        except Exception:  # Whatever is wrong inside a stranger's database, it is no backup.
            raise InputError(NOT_A_BACKUP) from None
        if journal.warning:
            raise InputError(NOT_A_BACKUP)
