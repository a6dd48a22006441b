"""A backup is a ZIP of the matches, the taught boards and the settings. It has no PIN or join code.

A restore is checked and laid ready while the box runs, and takes the place of the data at the next start.
"""

import json
import logging
import os
import re
import shutil
import threading
import zipfile
from collections.abc import Callable, Collection
from pathlib import Path, PurePosixPath
from typing import IO, Literal

from device.storage import journal as journals
from device.storage import settings
from device.storage.archives import ArchiveWriter, Limits, open_archive
from device.storage.boards import shelf
from device.storage.files import (
    PRIVATE_FOLDER,
    keep_private,
    read_versioned,
    sync_folder,
    unwritable,
    write_private,
)
from device.storage.journal import Journal
from device.storage.opening import delete_damaged_copies, with_log
from referee.board import load_board
from referee.inputs import InputError, Model
from referee.messages import Message

log = logging.getLogger(__name__)

FORMAT = 1
MANIFEST = "backup.json"
READY, DRAFT = "restore", "restore.part"
REPLACED = "before-restore"
"""What the first restore replaced, in case it was the wrong backup. Later ones add `-2`, `-3` and so on."""
REPLACED_NUMBER = "replaced-number"
"""In the folder that lies ready, so that a restore that was cut short goes on into the same copy."""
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
    """Writes nothing but `out`, so it works on a full disk, and holds the matches that the disk refused."""
    with ArchiveWriter(out) as archive:
        archive.writestr(MANIFEST, json.dumps({"format": FORMAT}))
        archive.writestr(journals.FILE_NAME, journal.snapshot())
        archive.writestr(settings.FILE_NAME, settings.load_settings(data).with_join_code("").as_toml())
        for file in sorted((data / shelf.FOLDER_NAME).glob("*/*")):
            if file.is_file() and BOARD_FILE.fullmatch(name := file.relative_to(data).as_posix()):
                archive.write(file, name)


def stage_restore(data: Path, backup: IO[bytes]) -> None:
    """Raises InputError, and changes nothing, unless the backup can be used."""
    draft = data / DRAFT
    with _staging:
        try:
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir(PRIVATE_FOLDER, parents=True)
            (draft / shelf.FOLDER_NAME).mkdir()
            _unpack(backup, draft)
            _check(draft)
            settings.save_settings(
                draft, _restored(settings.load_settings(draft), settings.load_settings(data))
            )
            last = max(replaced_copies(data), default=0)
            write_private(draft / REPLACED_NUMBER, b"%d" % (last + 1))
            shutil.rmtree(data / READY, ignore_errors=True)
            draft.rename(data / READY)
            sync_folder(data)
        except OSError as error:
            raise unwritable(error, data) from None
        except InputError as error:
            inside = (part.removeprefix(f"{draft}{os.sep}") for part in error.where)
            raise InputError(error.cause, *inside) from None
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def finish_restore(data: Path) -> None:
    """Call before anything in the data folder is opened. Cut short, it goes on from there the next time."""
    ready = data / READY
    if not ready.is_dir():
        return
    try:
        for part in (part for part in PARTS if (ready / part).exists()):
            number = (ready / REPLACED_NUMBER).read_text() if (ready / REPLACED_NUMBER).exists() else "1"
            replaced = data / (REPLACED if number == "1" else f"{REPLACED}-{number}")
            replaced.mkdir(PRIVATE_FOLDER, exist_ok=True)
            for file in with_log(data / part):
                if file.exists():
                    file.replace(replaced / file.name)
            (ready / part).rename(data / part)
        sync_folder(data)
        shutil.rmtree(ready)
    except OSError as error:
        log.warning("%s: the restore could not be finished: %s", data, error)


def replaced_copies(data: Path) -> dict[int, Path]:
    """The folder that holds what each restore replaced, by the restore's number, oldest first."""
    names = (re.fullmatch(rf"{REPLACED}(?:-(\d+))?", folder.name) for folder in data.glob(f"{REPLACED}*"))
    return dict(sorted((int(name[1] or 1), data / name[0]) for name in names if name))


def erase_from_copies(data: Path, text: str) -> bool:
    """Erases the matches that mention `text` from every journal in the data folder but the live one.

    A damaged copy that has the text is deleted whole. False if the disk refuses.
    """
    return change_copies(data, lambda journal: journal.erase(journal.ids_mentioning(text)), [text])


def change_copies(
    data: Path, change: Callable[[Journal], bool], holding: Collection[str] | None = None
) -> bool:
    """Changes every journal in the data folder but the live one. False if any could not be changed.

    A damaged copy cannot be changed, so each is deleted, or each that is `holding` one of these texts.
    """
    done = True
    with _staging:
        for folder in [data, data / DRAFT, data / READY, *replaced_copies(data).values()]:
            path = folder / journals.FILE_NAME
            if folder != data and path.exists():
                try:
                    with Journal(path) as journal:
                        done &= change(journal)
                except InputError as error:
                    log.warning("%s", error)
                    done = False
            done &= delete_damaged_copies(path, holding)
    return done


def _restored(saved: settings.BoxSettings, own: settings.BoxSettings) -> settings.BoxSettings:
    """The port stays as it is, or the screen that asked for the restore would lose the box."""
    if saved.hub and own.hub and not saved.hub.join_code:
        saved = saved.with_join_code(own.hub.join_code)
    return saved.model_copy(update={"port": own.port})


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
        keep_private(path)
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
    """A damaged one will do if a match can be saved from it. The next start mends it and says so."""
    if not path.exists():
        raise InputError(NOT_A_BACKUP)
    trial = path.with_name(f"trial-{path.name}")
    shutil.copyfile(path, trial)
    try:
        journal = Journal(trial)
    except InputError as error:
        raise InputError(error.cause, path) from None
    usable = not journal.warning or journal.matches(1)
    journal.delete_files()
    if not usable:
        raise InputError(NOT_A_BACKUP)
